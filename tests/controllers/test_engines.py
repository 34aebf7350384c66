"""A cluster's life under Flux and under Argo CD, from one apply to the teardown in its README."""

import re
import subprocess

import pytest

from gitops_gen import programs
from gitops_gen.kube.objects import identity
from gitops_gen.snapshot.machines import CONTROL_PLANE
from support.controllers.argocd import ArgoCd
from support.controllers.cluster_api import PROVIDERS
from support.controllers.flux import Flux
from support.controllers.infrastructure import CNI
from support.controllers.server import is_true, name_of
from support.repo import EXAMPLES, git

pytestmark = [pytest.mark.controllers, pytest.mark.isolated("kubectl")]
ENGINES = pytest.mark.parametrize("engine_type", [Flux, ArgoCd], ids=lambda engine: engine.name)

CONFIG = """
gitops: {{engine: {engine}, repoURL: "{url}/demo"}}
nodes:
  - {{role: control-plane, replicas: 1}}
  - {{role: worker, name: general, replicas: 1}}
telemetry:
  metrics:
    health: {{query: node_health_metric}}
  policies:
    healthy: {{namespace: ml, dontschedule: [health > 0], scheduleonmetric: lowest health}}
"""
# Like Calico's, this chart has a hook that takes the network down before an uninstall.
CHART = {
    "Chart.yaml": "{apiVersion: v2, name: net, version: 1.0.0}",
    "templates/agent.yaml": """
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: kindnet, namespace: kube-system}
spec:
  selector: {matchLabels: {app: net}}
  template:
    metadata: {labels: {app: net}}
    spec: {containers: [{name: agent, image: example.com/net:1}]}
""",
    "templates/uninstall.yaml": """
apiVersion: batch/v1
kind: Job
metadata: {name: uninstall, namespace: kube-system, annotations: {helm.sh/hook: pre-delete}}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: job, image: example.com/net:1}]}}}
""",
}
BORROWED = {("namespace", "ml")}  # it stays, and plan does not suggest deleting the workloads in it


def _short(obj):
    return obj["kind"].lower(), name_of(obj)


def _stays(server, obj):
    """It is live, and neither being deleted nor waiting for the garbage collector."""
    if not (live := server.live(obj)) or "deletionTimestamp" in live["metadata"]:
        return False
    owners = live["metadata"].get("ownerReferences", [])
    return not owners or any(server.follow(owner, live["metadata"]["namespace"]) for owner in owners)


class Life:
    def __init__(self, api, engine_type, new, url):
        self.api, self.engine = api.start("Dev"), engine_type(api)
        api.collect_garbage()
        self.repo = new(CONFIG.format(engine=self.engine.name, url=url), commit=True)
        self.vital, self.mispredicted = None, {}

    def readme(self, heading):
        """The first block of commands below a heading of the generated README."""
        return re.search(rf"## {heading}\n.*?```sh\n(.*?)```", self.repo.read("README.md"), re.DOTALL)[1]

    def bootstrap(self):
        self.api.trust("demo")
        self.api.management.shell(self.readme("Bootstrap").splitlines()[0], self.repo.root)
        self.converge("the bootstrap")
        self.vital = self.vital or self.vital_uids()

    def merge(self, what, *settings, flags=()):
        before = self.rendered()
        self.repo.set(*settings).render(*flags)
        commands = " ".join(leftover["command"] for leftover in self.repo.json("plan", code=None)["leftBehind"])
        self.repo.commit(what)
        self.engine.notify()
        self.converge(what)
        assert self.vital_uids() == self.vital

        after = self.rendered()
        left = {_short(obj) for key, (server, obj) in before.items() if key not in after and _stays(server, obj)}
        predicted = set(re.findall(r"\b([a-z]+)[-.a-z0-9]*/(\S+)", commands))
        if left - BORROWED != predicted:
            self.mispredicted[what] = {"left, and not in the plan": left - predicted, "not left": predicted - left}
            print(self.mispredicted[what], flush=True)

    def rendered(self):
        """Each object, with the server that it is for."""
        sides = dict.fromkeys(("bootstrap", "gitops", "management"), self.api.management)
        return {
            (folder, identity(obj)): (server, obj)
            for folder, server in (sides | {"workload": self.api.workload}).items()
            for obj in self.repo.objects(folder)
        }

    def converge(self, what):
        print(f"waiting for {what}", flush=True)
        commit = git(self.repo.root, "rev-parse", "HEAD")
        self.api.eventually(
            what, lambda: self.engine.behind(commit) or self.differences() or self.api.unsettled("demo")
        )

    def differences(self):
        """What is rendered and not live, and what is still delivering although it is no longer rendered."""
        objects = self.rendered().values()
        missing = [f"no {obj['kind']} {name_of(obj)}" for server, obj in objects if not server.live(obj)]
        kinds = (self.engine.root_kind, "ClusterResourceSet", "CronJob")
        rendered = {(obj["kind"], name_of(obj)) for _, obj in objects}
        live = {(kind, name_of(obj)) for kind in kinds for obj in self.api.management.all(kind)}
        return missing + [f"{kind} {name} is left behind" for kind, name in sorted(live - rendered)]

    def vital_uids(self):
        management, workload = self.api.management, self.api.workload
        found = [
            self.api.cluster("demo"),
            management.find("ClusterClass", "demo", "demo"),
            management.find("Namespace", "", "demo"),
            workload.find(*CNI),
            workload.find("Namespace", "", "monitoring"),
        ]
        assert not any("deletionTimestamp" in obj["metadata"] for obj in found)
        return [obj["metadata"]["uid"] for obj in found], self.api.machines("demo")[CONTROL_PLANE]

    def classes(self):
        cluster_class = self.api.management.find("ClusterClass", "demo", "demo")
        return [entry["class"] for entry in cluster_class["spec"]["workers"]["machineDeployments"]]


def change_the_pools(life):
    first = life.api.machines("demo")
    life.merge("a new pool", "nodes.batch={role: worker, replicas: 1}")
    second = life.api.machines("demo")
    assert (second["general"], len(second["batch"])) == (first["general"], 1)

    life.merge("a rotated template", "nodes.batch.kubeletArgs.max-pods=50")
    life.api.eventually("the rollout", lambda: life.api.machines("demo")["batch"] & second["batch"])
    assert life.api.machines("demo")["general"] == first["general"]

    life.repo.write("cluster.yaml", life.repo.read("cluster.yaml").replace("batch", "night"))
    life.merge("a renamed pool")
    assert set(life.api.machines("demo")) == {CONTROL_PLANE, "general", "night"}

    life.merge("a removed pool", "nodes.night.enabled=false")
    assert (life.api.machines("demo"), life.classes()) == (first, ["batch", "general", "night"])

    life.merge("dropping the retired classes", flags=["--drop-retired"])
    assert (life.api.machines("demo"), life.classes()) == (first, ["general"])


def revert_a_refused_commit(life):
    version = life.repo.machines.version
    life.repo.set("kubernetesVersion=v1.33.1").render().commit()
    life.engine.notify()
    commit = git(life.repo.root, "rev-parse", "HEAD")
    life.api.eventually("the refusal", lambda: "version cannot be decreased" not in str(life.engine.behind(commit)))
    life.merge("the revert", f"kubernetesVersion={version}", "nodes.general.replicas=2")
    assert len(life.api.machines("demo")["general"]) == 2


def change_the_addons(life):
    workload = life.api.workload
    assert [name_of(policy) for policy in workload.all("TASPolicy")] == ["healthy"]
    life.merge("removing the last policy", "telemetry.policies={}")
    assert workload.all("TASPolicy") == []

    for delivery, replicas in (("crs", 2), ("sync", 1)):
        life.merge(
            f"delivery {delivery}", f"gitops.delivery={delivery}", f"addons.prometheus.values.replicas={replicas}"
        )
        life.api.eventually(
            f"an edit through {delivery}",
            lambda replicas=replicas: (
                workload.find("Deployment", "monitoring", "prometheus")["spec"]["replicas"] != replicas
            ),
        )
        secrets = [name_of(secret) for secret in life.api.management.all("Secret", life.engine.namespace)]
        assert ("cluster-demo" in secrets) == (life.engine.name == "argocd" and delivery == "sync")


def delete_the_root(life):
    kind, namespace = life.engine.root_kind.lower(), life.engine.namespace
    life.api.management.shell(f"kubectl delete --namespace {namespace} {kind} demo-root", life.repo.root)
    assert life.differences() == [f"no {life.engine.root_kind} demo-root"]
    life.bootstrap()
    assert life.vital_uids() == life.vital


def tear_down(life):
    management = life.api.management
    management.shell(life.readme("Teardown"), life.repo.root)
    assert not management.find("Namespace", "", "demo")
    assert (management.all("Machine"), life.engine.deliverers()) == ([], [])
    assert [name_of(secret) for secret in management.all("Secret") if "demo" in name_of(secret)] == []


@ENGINES
def test_a_clusters_life(api, new, git_url, engine_type):
    life = Life(api, engine_type, new, git_url)
    life.bootstrap()
    change_the_pools(life)
    revert_a_refused_commit(life)
    change_the_addons(life)
    delete_the_root(life)
    tear_down(life)
    assert life.mispredicted == {}


def publish_chart(folder):
    for name, text in CHART.items():
        (folder / "net" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "net" / name).write_text(text)
    for arguments in (["package", "net"], ["repo", "index", "."]):
        subprocess.run([programs.find("helm"), *arguments], cwd=folder, check=True, capture_output=True)


def test_argocd_never_runs_a_referenced_charts_uninstall_hook(api, new, git_url, tmp_path):
    publish_chart(tmp_path / "charts")
    life = Life(api, ArgoCd, new, git_url)
    chart = f"{{chart: net, repo: '{git_url}/charts', version: 1.0.0}}"
    life.repo.set(f"addons.kindnet={chart}").render().commit()
    life.bootstrap()
    application = api.management.find("Application", "argocd", "demo-kindnet")
    assert "pre-delete-finalizer.argocd.argoproj.io" in application["metadata"]["finalizers"]

    life.repo.set("addons.kindnet.delivery=helm")
    leftovers = life.repo.json("plan")["leftBehind"]
    life.repo.render().commit()
    life.engine.notify()
    commit = git(life.repo.root, "rev-parse", "HEAD")

    def root_has_synced():
        state = api.management.find("Application", "argocd", "demo-root")["status"]["operationState"]
        return state.get("syncResult", {}).get("revision") == commit and state["phase"] == "Succeeded"

    api.eventually("the root", lambda: api.workload.all("Job") == [] and not root_has_synced())
    assert api.workload.all("Job") == []
    assert "deletionTimestamp" not in api.management.live(application)["metadata"]
    for leftover in leftovers:
        api.management.shell(leftover["command"], life.repo.root)
    life.engine.notify()
    life.converge("the clean-up")

    life.merge("the way back", "addons.kindnet.delivery=sync")
    tear_down(life)
    assert api.workload.all("Job") == []


def test_argocd_sees_no_drift_in_what_cluster_api_fills_in(api, new, git_url):
    """For every provider. Its add-ons' charts are out of reach, so this is about the cluster's Application."""
    api.start(*PROVIDERS.values())
    engine, commits = ArgoCd(api), {}
    for provider in PROVIDERS:
        settings = ["gitops.engine=argocd", "gitops.delivery=helm", "gitops.secretRef=null", f"name=on-{provider}"]
        flags = [word for setting in settings for word in ("--set", setting)]
        url = f"{git_url}/{provider}"
        repo = new(EXAMPLES / f"{provider}.yaml", *flags, "--repo-url", url, folder=provider, commit=True)
        api.withhold_workers(f"on-{provider}")
        api.management.shell("kubectl apply --server-side -k rendered/bootstrap", repo.root)
        commits[f"on-{provider}"] = git(repo.root, "rev-parse", "HEAD")

    def unsynced():
        return [line for name, commit in commits.items() for line in engine.behind(commit, f"{name}-cluster")]

    def reconciled():
        return {name_of(obj) for obj in api.management.all("Cluster") if is_true(obj, "TopologyReconciled")}

    def last_syncs():
        applications = (api.management.find("Application", "argocd", f"{name}-cluster") for name in commits)
        return [application["status"]["operationState"]["startedAt"] for application in applications]

    def look_again():
        engine.notify()
        api.eventually("a refresh", engine.unrefreshed)

    api.eventually("the topologies", lambda: commits.keys() - reconciled(), 400)
    look_again()
    api.eventually("the Applications", unsynced)  # a first sync is sometimes followed by one self-heal
    settled = last_syncs()
    look_again()
    assert (unsynced(), last_syncs()) == ([], settled)
