"""`status` and `plan --live` through a cluster's life under each engine. The states are recorded for the ordinary tests."""

import pytest

from gitops_gen.support.kube.objects import dig
from support import recorded
from support.controllers.argocd import ArgoCd
from support.controllers.flux import Flux
from support.controllers.infrastructure import CNI
from support.controllers.life import log_in, readme
from support.repo import URL

pytestmark = [pytest.mark.controllers, pytest.mark.isolated("kubectl", "flux")]

KINDS = ["Cluster", "ClusterClass", "KubeadmControlPlane", "MachineDeployment", "MachineSet", "Machine"]
TEMPLATES = ["DevClusterTemplate", "DevMachineTemplate", "KubeadmConfigTemplate", "KubeadmControlPlaneTemplate"]


class Watched:
    def __init__(self, api, engine_type, new, host):
        self.api, self.engine, self.url = api.start("Dev"), engine_type(api), f"{host.url}/demo"
        flags = ["--set", "gitops.secretRef=demo-git"] * (engine_type is Flux)
        self.repo = new(recorded.CLUSTER.format(engine=self.engine.name, url=self.url), *flags, commit=True)
        self.access = ["--kubeconfig", api.management.kubeconfig]
        api.collect_garbage()
        api.trust("demo")
        api.bring_etcd("demo")
        log_in(self.engine, host, self.repo)

    def status(self):
        self.engine.behind("")  # it lets time pass for Argo CD
        if cni := self.api.workload.find(*CNI):  # no controller here runs its pods
            self.api.workload.merge(cni, "status", status={"observedGeneration": cni["metadata"]["generation"]})
        return self.repo.json("status", *self.access, code=None)

    def reach(self, state, words=""):
        def complaints():
            self.last = self.status()
            return [] if self.last["state"] == state and words in str(self.last["problems"]) else [self.last]

        self.api.eventually(state, complaints, 400)
        return self.last

    def save(self, name):
        kinds = [*KINDS, self.engine.root_kind, *["GitRepository"] * (self.engine.name == "flux")]
        kinds += TEMPLATES * (name == "in-sync")  # they are most of the bytes, and the same in every state
        objects = [obj for kind in kinds for obj in self.api.management.all(kind)]
        for obj in objects:
            obj["metadata"].pop("managedFields")
            for holder in (dig(obj, "spec", "source"), obj["spec"]):
                holder and holder.update({key: URL for key in ("repoURL", "url") if key in holder})
        recorded.record(f"{self.engine.name}-{name}", objects)

    def merge(self, *settings):
        self.repo.set(*settings).render().commit()
        self.engine.notify()


@pytest.mark.parametrize("engine_type", [Flux, ArgoCd], ids=lambda engine: engine.name)
def test_status_reports_each_state(api, new, git_host, engine_type):
    watched = Watched(api, engine_type, new, git_host)
    repo, management, is_flux = watched.repo, api.management, engine_type is Flux
    assert watched.status()["state"] == "absent"

    with api.infrastructure.booting:
        management.shell(readme(repo, "Bootstrap").splitlines()[0], repo.root)
        watched.reach("progressing", "waits for the provider")
        is_flux and watched.save("progressing")
    status = watched.reach("in-sync")
    watched.save("in-sync")
    assert [(pool["name"], pool["ready"]) for pool in status["pools"]] == [("control plane", 1), ("general", 1)]
    assert status["addons"] == [{"name": "kindnet", "state": "in-sync"}]
    assert repo.json("plan", "--live", *watched.access)["changes"] == []
    repo.run("status", "--wait", *watched.access)

    if is_flux:  # Argo CD heals this at once
        management.merge(api.cluster("demo"), metadata={"labels": {"gitops-gen/cluster": "other"}})
        watched.reach("drifted", "gitops-gen/cluster")
        assert repo.json("plan", "--live", *watched.access)["changes"]
        watched.engine.notify(watched.engine.deliverers())
        watched.reach("in-sync")

    repo.patch(recorded.HOLD)
    watched.merge("kubernetesVersion=v1.35.0")
    status = watched.reach("held", "The machines stay at v1.34.3")
    is_flux and watched.save("held")
    assert [(pool["version"], pool["held"]) for pool in status["pools"]] == [("v1.35.0", False), ("v1.34.3", True)]

    watched.merge("kubernetesVersion=v1.33.1")
    watched.reach("failing", "version cannot be decreased")
    watched.save("failing")
    repo.run("status", "--wait", "--timeout", "0", *watched.access, code=1)
