"""Charts that an engine fetches itself: what a move or a hand-over leaves, and the clean-up that `plan` gives."""

import subprocess

import pytest

from gitops_gen.support import programs
from gitops_gen.support.kube.objects import dig
from support.controllers.argocd import ArgoCd
from support.controllers.flux import Flux
from support.controllers.life import Life, tear_down
from support.controllers.server import name_of
from support.repo import Repo, git

pytestmark = [pytest.mark.controllers, pytest.mark.isolated("kubectl", "flux")]

# Like Calico's, this chart has a hook that takes the network down before an uninstall.
NET = {
    "templates/settings.yaml": """
apiVersion: v1
kind: ConfigMap
metadata: {name: net, namespace: kube-system}
data: {mtu: "{{ .Values.mtu }}"}
""",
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
APP = {"templates/settings.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}"}
# A hook that is no Job leaves a trace, and needs no pod to end.
SHOP = APP | {
    "templates/farewell.yaml": """
apiVersion: v1
kind: ConfigMap
metadata: {name: "farewell-{{ .Release.Namespace }}", namespace: default, annotations: {helm.sh/hook: pre-delete}}
""",
    "templates/role.yaml": "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: shop}}",
    "templates/crd.yaml": """
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: orders.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Order, plural: orders}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
""",
}
# It stands in for the autoscaler's, which Flux installs on the management cluster.
SCALER = {
    "templates/role.yaml": "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: scaler}}"
}


@pytest.fixture
def charts(tmp_path, git_host):
    """Publishes the charts, and gives an add-on's settings for one of them."""
    folder, helm = tmp_path / "charts", programs.find("helm")
    for name, templates in {"net": NET, "app": APP, "shop": SHOP, "scaler": SCALER}.items():
        source = Repo(folder / name).write("Chart.yaml", f"{{apiVersion: v2, name: {name}, version: 1.0.0}}")
        for path, text in templates.items():
            source.write(path, text)
        subprocess.run([helm, "package", name], cwd=folder, check=True, capture_output=True)
    subprocess.run([helm, "repo", "index", folder], check=True, capture_output=True)
    return lambda name: f"{{chart: {name}, repo: '{git_host.url}/charts', version: 1.0.0}}"


def merge(life, *settings):
    """The commands that clean up after this change, which is merged and may not converge without them."""
    leftovers = life.repo.set(*settings).json("plan")["leftBehind"]
    life.repo.render().commit()
    life.engine.notify()
    return "\n".join(leftover["command"] for leftover in leftovers)


def namespaces(api):
    """Those that have the ConfigMap of the chart `app` or `shop`."""
    return {obj["metadata"]["namespace"] for obj in api.workload.all("ConfigMap") if name_of(obj) == "settings"}


def test_argocd_keeps_a_moved_charts_objects_until_the_clean_up(api, new, ssh_host, charts):
    life = Life(api, ArgoCd, new, ssh_host)
    life.repo.set(f"addons.app={charts('app')}", "addons.app.namespace=default").render().commit()
    life.bootstrap()
    clean_up = merge(life, "addons.app.namespace=apps")
    api.eventually("the move", lambda: "apps" not in namespaces(api))
    api.eventually("the sync's end", lambda: "operation" in api.management.find("Application", "argocd", "demo-app"))
    assert namespaces(api) == {"default", "apps"}
    life.shell(clean_up)
    life.converge("the clean-up")
    assert namespaces(api) == {"apps"}


def test_argocd_never_runs_a_referenced_charts_uninstall_hook(api, new, git_host, charts):
    life = Life(api, ArgoCd, new, git_host)
    life.repo.set(f"addons.kindnet={charts('net')}").render().commit()
    life.bootstrap()
    application = api.management.find("Application", "argocd", "demo-kindnet")
    assert "pre-delete-finalizer.argocd.argoproj.io" in application["metadata"]["finalizers"]

    clean_up = merge(life, "addons.kindnet.delivery=helm")
    commit = git(life.repo.root, "rev-parse", "HEAD")

    def root_has_synced():
        state = api.management.find("Application", "argocd", "demo-root")["status"]["operationState"]
        return state.get("syncResult", {}).get("revision") == commit and state["phase"] == "Succeeded"

    api.eventually("the root", lambda: api.workload.all("Job") == [] and not root_has_synced())
    assert api.workload.all("Job") == []
    assert "deletionTimestamp" not in api.management.live(application)["metadata"]
    life.shell(clean_up)
    life.engine.notify()
    life.converge("the clean-up")

    life.merge("the way back", "addons.kindnet.delivery=sync")
    tear_down(life)
    assert api.workload.all("Job") == []


def uid_of(server, kind, name):
    group = {"ClusterRole": "rbac.authorization.k8s.io", "CustomResourceDefinition": "apiextensions.k8s.io"}[kind]
    return dig(server.live({"apiVersion": f"{group}/v1", "kind": kind, "metadata": {"name": name}}), "metadata", "uid")


def releases(server):
    """Where Helm has its record of each."""
    labelled = ((one["metadata"].get("labels", {}), one["metadata"]["namespace"]) for one in server.all("Secret"))
    return {labels["name"]: namespace for labels, namespace in labelled if labels.get("owner") == "helm"}


def farewells(api):
    return [name_of(obj) for obj in api.workload.all("ConfigMap", "default")]


def kinds_that_install(api, addon):
    kinds = ("HelmRelease", "HelmChart", "HelmRepository")
    return [kind for kind in kinds for obj in api.management.all(kind) if addon in name_of(obj)]


def repair_drift_unless_critical(life):
    api, workload = life.api, life.api.workload
    workload.delete(workload.find("ConfigMap", "one", "settings"))
    workload.merge(workload.find("ConfigMap", "kube-system", "net"), data={"mtu": "1"})
    life.engine.notify(api.management.all("HelmRelease"))

    def unhandled():
        return [
            name_of(obj)
            for obj in api.management.all("HelmRelease")
            if obj["metadata"]["annotations"]["reconcile.fluxcd.io/requestedAt"]
            != obj["status"].get("lastHandledReconcileAt")
        ]

    api.eventually("a look for drift", unhandled)
    api.eventually("the repair", lambda: namespaces(api) != {"one"})
    assert workload.find("ConfigMap", "kube-system", "net")["data"] == {"mtu": "1"}


def give_up_cross_namespace_refs(life):
    """From the layout that every release has written, as the manual says."""
    management, before = life.api.management, life.rendered()

    def uids():
        return [server.live(obj)["metadata"]["uid"] for server, obj in before.values()]

    first = uids()
    notes = life.repo.set("gitops.crossNamespaceRefs=false").json("plan")["notes"]
    assert [note for note in notes if "create the Secret demo/demo-git" in note]
    management.put("Secret", "demo", "demo-git", data=management.find("Secret", "flux-system", "demo-git")["data"])
    life.merge("a source in the cluster's namespace")
    life.engine.refuse_cross_namespace_refs()
    assert uids() == first


def move_a_release(life):
    api = life.api
    crd = uid_of(api.workload, "CustomResourceDefinition", "orders.example.com")
    effects = [change["effect"] for change in life.repo.set("addons.shop.namespace=two").json("plan")["changes"]]
    assert "is uninstalled by Flux, which runs the chart's delete hooks, and installed again" in effects
    clean_up = merge(life)
    life.converge("the move")
    assert namespaces(api) == {"one", "two"}
    life.shell(clean_up)
    assert (namespaces(api), releases(api.workload)["shop"], farewells(api)) == ({"two"}, "two", ["farewell-one"])
    assert uid_of(api.workload, "CustomResourceDefinition", "orders.example.com") == crd


def hand_a_release_to_helm_and_back(life):
    api = life.api
    clean_up = merge(life, "addons.kindnet.delivery=helm", "addons.kindnet.values.mtu=1400")
    life.converge("delivery helm")
    assert kinds_that_install(api, "kindnet") == ["HelmRelease", "HelmChart", "HelmRepository"]
    life.shell(f"KUBECONFIG=demo.kubeconfig rendered/helm/install.sh --yes\n{clean_up}")
    assert kinds_that_install(api, "kindnet") == []
    assert api.workload.find("ConfigMap", "kube-system", "net")["data"] == {"mtu": "1400"}

    life.merge("delivery sync", "addons.kindnet.delivery=sync", "addons.kindnet.values.mtu=1300")
    assert api.workload.find("ConfigMap", "kube-system", "net")["data"] == {"mtu": "1300"}
    assert api.workload.all("Job") == []


def remove_a_release(life):
    api, workload = life.api, life.api.workload
    clean_up = merge(life, "addons.shop.enabled=false")
    life.converge("the removal")
    assert (namespaces(api), farewells(api)) == ({"two"}, ["farewell-one"])
    life.shell(clean_up)
    assert (namespaces(api), farewells(api)) == (set(), ["farewell-one", "farewell-two"])
    assert not uid_of(workload, "ClusterRole", "shop")
    assert not uid_of(workload, "CustomResourceDefinition", "orders.example.com")
    assert "deletionTimestamp" in workload.find("Namespace", "", "two")["metadata"]
    assert kinds_that_install(api, "shop") == []


def test_flux_does_to_a_release_what_the_plan_says(api, new, ssh_host, charts):
    addons = {"kindnet": "net", "shop": "shop", "cluster-autoscaler": "scaler"}
    settings = [f"addons.{addon}={charts(chart)}" for addon, chart in addons.items()]
    life = Life(api, Flux, new, ssh_host)
    life.repo.set(*settings, "addons.shop.namespace=one", "addons.kindnet.values.mtu=1500")
    life.repo.set("nodes.general.replicas=null", "nodes.general.autoscale={min: 1, max: 2}").render().commit()
    life.bootstrap()
    assert releases(api.workload) == {"kindnet": "kube-system", "shop": "one"}
    assert releases(api.management) == {"cluster-autoscaler": "demo"}
    assert uid_of(api.management, "ClusterRole", "scaler")

    repair_drift_unless_critical(life)
    give_up_cross_namespace_refs(life)
    move_a_release(life)
    hand_a_release_to_helm_and_back(life)
    remove_a_release(life)
    tear_down(life)
    assert api.workload.all("Job") == []
    assert not uid_of(api.management, "ClusterRole", "scaler")
    assert life.mispredicted == {}
