"""Clusters that real Cluster API runs are imported, handed over and upgraded."""

import re
import shlex
import time

import pytest

from gitops_gen.support import yamlio
from gitops_gen.support.kube.objects import dig, with_metadata
from support import definitions
from support.controllers.argocd import ArgoCd
from support.controllers.flux import Flux
from support.controllers.life import log_in, readme
from support.controllers.server import is_true, name_of
from support.imports import definition, edit, named
from support.programs import program
from support.repo import Repo, git, run

pytestmark = [pytest.mark.controllers, pytest.mark.isolated("kubectl", "flux")]

ETCD = {
    "endpoints": ["https://etcd.example.com:2379"],
    "caFile": "/etc/kubernetes/pki/etcd/ca.crt",
    "certFile": "/etc/kubernetes/pki/apiserver-etcd-client.crt",
    "keyFile": "/etc/kubernetes/pki/apiserver-etcd-client.key",
}


def with_external_etcd(objects):
    """The one change to a definition. There is no etcd here, and without one no control plane becomes ready."""
    for obj in objects:
        if obj["kind"].startswith("KubeadmControlPlane"):
            spec = dig(obj, "spec", "template", "spec") or obj["spec"]
            spec["kubeadmConfigSpec"].setdefault("clusterConfiguration", {})["etcd"] = {"external": ETCD}
    return [with_metadata(obj, namespace="fleet") for obj in objects]


def start(api, name, provider):
    api.start(provider).collect_garbage()
    api.infrastructure.needs_cni = False
    api.trust(name, "fleet")
    api.bring_etcd(name, "fleet")


def settle(api):
    def complaints():
        clusters = api.management.all("Cluster", "fleet")
        wanted = [f"{part}Machines{state}" for part in ("ControlPlane", "Worker") for state in ("Ready", "UpToDate")]
        owners = [obj for kind in ("KubeadmControlPlane", "MachineDeployment") for obj in api.management.all(kind)]
        unmet = [(name, obj.get("status")) for obj in clusters for name in wanted if not is_true(obj, name)][:1]
        is_whole = len(owners) == 2 and all(
            dig(obj, "status", "readyReplicas") == obj["spec"]["replicas"] for obj in owners
        )
        return unmet or ([] if is_whole else ["not all machines are ready"])

    api.eventually("the machines", complaints)


def everything(api):
    """The UID and the spec of each object of Cluster API and of the provider."""
    kinds = [kind for kind, version in api.management.versions.items() if "cluster.x-k8s.io/" in version]
    objects = (obj for kind in kinds for obj in api.management.all(kind, "fleet"))
    return {(obj["kind"], name_of(obj)): (obj["metadata"]["uid"], obj.get("spec")) for obj in objects}


def import_live(api, folder, name, *flags):
    where = ["--cluster", name, "--namespace", "fleet", "--kubeconfig", api.management.kubeconfig]
    return Repo(folder), run("import", "--live", *where, "--output", folder, *flags).stdout


def live_plan(api, repo):
    plan = repo.json("plan", "--live", "--kubeconfig", api.management.kubeconfig)
    return [(change["subject"], change["machines"]) for change in plan["changes"] if change["level"] != "safe"]


def wait_until_in_sync(api, repo):
    repo.run("status", "--wait", "--timeout", "300", "--kubeconfig", api.management.kubeconfig)


def assert_nothing_changes(api, before):
    time.sleep(10)  # Cluster API reacts to an edit within a second or two
    assert everything(api) == before


@pytest.mark.parametrize(("folder", "provider"), [("capd-quickstart", "Dev"), ("capv-default", "VSphere")])
def test_upstreams_cluster_is_imported_unchanged_and_then_upgraded(api, tmp_path, folder, provider):
    if not (found := [one for one in definitions.folders() if one.name == folder]):
        pytest.skip(f"set {definitions.SETTING}")
    files = definitions.filled(found[0], tmp_path, KUBERNETES_VERSION="v1.33.4", CONTROL_PLANE_MACHINE_COUNT="1")
    objects = with_external_etcd([obj for file in files for obj in yamlio.load_all(file.read_bytes()) if obj])
    start(api, "prod", provider)
    if provider == "Dev":
        api.management.install([without_schema(api.crds["infrastructure.cluster.x-k8s.io", "DevMachineTemplate"])])
    (tmp_path / "all.yaml").write_text(yamlio.dump_all(sorted(objects, key=lambda obj: obj["kind"] == "Cluster")))
    api.management.shell("kubectl apply --filename all.yaml", tmp_path)
    settle(api)
    before, machines = everything(api), api.machines("fleet")

    repo, _ = import_live(api, tmp_path / "prod", "prod", "--engine", "none")
    assert live_plan(api, repo) == []
    apply = readme(repo, "Bootstrap").splitlines()[0]
    api.management.shell(f"{apply}\n{readme(repo, 'After the first sync')}", repo.root)
    assert_nothing_changes(api, before)
    wait_until_in_sync(api, repo)
    assert repo.json("plan", "--live", "--kubeconfig", api.management.kubeconfig)["changes"] == []

    repo.set("kubernetesVersion=v1.34.3")
    predicted = sorted(count for _, count in live_plan(api, repo))
    assert predicted == sorted(one["machines"] for one in repo.json("plan")["changes"]) == [1, 2]
    api.management.shell(apply, repo.render().commit().root)
    wait_until_in_sync(api, repo)
    now = api.management.all("Machine", "fleet")
    assert {obj["spec"]["version"] for obj in now} == {"v1.34.3"}
    assert not {name_of(obj) for obj in now} & set().union(*machines.values())
    assert len(now) == sum(predicted)


def without_schema(crd):
    """The class has a machine pool, whose experimental template has no CRD among ours."""
    names = {"kind": "DevMachinePoolTemplate", "plural": "devmachinepooltemplates"}
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    versions = [{"name": "v1beta2", "served": True, "storage": True, "schema": schema}]
    spec = {"group": crd["spec"]["group"], "scope": "Namespaced", "names": names, "versions": versions}
    return crd | {"metadata": {"name": f"{names['plural']}.{spec['group']}"}, "spec": spec}


def old_repository(tmp_path):
    """It is a folder of manifests, and also a chart."""
    old = Repo(tmp_path / "old").write("templates/all.yaml", yamlio.dump_all(with_external_etcd(definition())))
    old.write("Chart.yaml", "{apiVersion: v2, name: old, version: 1.0.0}")
    git(old.root, "init", "--quiet", "--initial-branch=main")
    return old.commit()


def owned_by_argocd(api, host):
    source = {"repoURL": f"{host.url}/old", "path": "templates", "targetRevision": "main"}
    here = {"server": "https://kubernetes.default.svc", "namespace": "fleet"}
    login = {"url": source["repoURL"], "username": host.login["GIT_USER"], "password": host.login["GIT_TOKEN"]}
    api.management.put("Secret", "argocd", "old", {"argocd.argoproj.io/secret-type": "repository"}, stringData=login)
    api.management.put("AppProject", "argocd", "old", spec={"sourceRepos": ["*"], "destinations": [here]})
    spec = {"project": "old", "source": source, "destination": here, "syncPolicy": {"automated": {"prune": True}}}
    application = api.management.put("Application", "argocd", "old", spec=spec)
    api.management.merge(application, metadata={"finalizers": ["resources-finalizer.argocd.argoproj.io"]})


def flux_source(api, host):
    login = {"username": host.login["GIT_USER"], "password": host.login["GIT_TOKEN"]}
    api.management.put("Secret", "flux-system", "old", stringData=login)
    spec = {"url": f"{host.url}/old", "ref": {"branch": "main"}, "interval": "1m", "secretRef": {"name": "old"}}
    api.management.put("GitRepository", "flux-system", "old", spec=spec)
    return {"kind": "GitRepository", "name": "old"}


def owned_by_flux(api, host):
    spec = {"sourceRef": flux_source(api, host), "path": "templates", "interval": "1m", "prune": True}
    api.management.put("Kustomization", "flux-system", "old", spec=spec)


def owned_by_a_helm_release(api, host):
    chart = {"spec": {"chart": ".", "sourceRef": flux_source(api, host)}}
    spec = {"chart": chart, "interval": "1m", "install": {"disableWait": True}}
    api.management.put("HelmRelease", "flux-system", "old", spec=spec)


def owned_by_helm(api, _host):
    helm = shlex.quote(str(program("helm")))
    api.management.shell(f"{helm} install old ./old --namespace fleet", api.old.root.parent)


@pytest.mark.parametrize(
    ("own", "engine_type"),
    [(owned_by_argocd, ArgoCd), (owned_by_flux, Flux), (owned_by_a_helm_release, Flux), (owned_by_helm, None)],
    ids=["argocd", "flux", "helm-release", "helm"],
)
def test_the_hand_over_changes_no_uid_and_no_spec(api, tmp_path, git_host, own, engine_type):
    start(api, "shop", "Dev")
    engine, api.old = engine_type and engine_type(api), old_repository(tmp_path)
    own(api, git_host)
    settle(api)
    before = everything(api)

    flags = ["--engine", engine.name if engine else "none", "--repo-url", f"{git_host.url}/shop"]
    flags += ["--set", "gitops.secretRef=shop-git"] * (engine_type is Flux)
    repo, printed = import_live(api, tmp_path / "shop", "shop", *flags)
    (steps,) = re.findall(
        r"```sh\n(.*?)```", re.search("## Hand-over.*?\n## ", repo.read("README.md"), re.DOTALL)[0], re.DOTALL
    )
    assert steps in printed
    assert live_plan(api, repo) == []
    api.management.shell(steps, repo.root)
    if engine:
        log_in(engine, git_host, repo)
    apply = readme(repo, "Bootstrap").splitlines()[0]
    api.management.shell(apply, repo.root)
    wait_until_in_sync(api, repo)
    api.management.shell(readme(repo, "After the first sync"), repo.root)
    assert_nothing_changes(api, before)
    assert not [name_of(obj) for obj in api.management.all("Secret") if "helm.release" in name_of(obj)]

    # The new owner is now the only one, so it can change a field and remove one.
    edit(repo, "machinedeployment-shop-web", "      deletion:\n        nodeDrainTimeoutSeconds: 90\n", "")
    edit(repo, "devmachinetemplate-shop-web", "node:small", "node:medium")
    assert live_plan(api, repo) == [("pool shop-web", 2)]
    old_machines = api.machines("fleet")
    repo.render().commit()
    engine.notify() if engine else api.management.shell(apply, repo.root)
    wait_until_in_sync(api, repo)
    deployment = named(api.management.all("MachineDeployment"), "MachineDeployment")
    assert not dig(deployment, "spec", "template", "spec", "deletion", "nodeDrainTimeoutSeconds")
    names = {name_of(obj) for obj in api.management.all("Machine")}
    assert [name.startswith("shop-masters") for name in names & set().union(*old_machines.values())] == [True]
    (left,) = repo.json("status", "--kubeconfig", api.management.kubeconfig)["leftBehind"]
    assert "devmachinetemplate.infrastructure.cluster.x-k8s.io/shop-web " in left["command"]
