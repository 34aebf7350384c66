"""Objects that must outlive their files: those of kubeadm and the API server, and those marked keep."""

import pytest

from gitops_gen.support import yamlio
from gitops_gen.support.kube.objects import annotations_of, with_metadata
from gitops_gen.support.kube.stock_objects import maker_of

ARGO_CD, FLUX = "argocd.argoproj.io/sync-options", "kustomize.toolkit.fluxcd.io/prune"
BARE = "network: {cni: none}\naddons: {tas: {enabled: false}, prometheus: {enabled: false}, node-exporter: {enabled: false}}\n"
COREFILE = "{apiVersion: v1, kind: ConfigMap, metadata: {name: coredns, namespace: kube-system}}"
KEPT = "{apiVersion: v1, kind: ConfigMap, metadata: {name: orders, annotations: {helm.sh/resource-policy: keep}}}"
PLAIN = "{apiVersion: v1, kind: ConfigMap, metadata: {name: coredns}}"
SYSTEM = "{apiVersion: v1, kind: Namespace, metadata: {name: kube-system}}"
FILE = "resources/workload/mine.yaml"
WAYS = {
    "argocd": "{engine: argocd}",
    "flux": "{engine: flux}",
    "crs": "{delivery: crs}",
    "helm": "{delivery: helm}",
    "none": "{engine: none}",
}


def with_chart(new, way, *manifests):
    repo = new(f"{BARE}gitops: {WAYS[way]}", commit=True).set("addons.app={chart: ./app, namespace: default}")
    repo.write("app/Chart.yaml", "{apiVersion: v2, name: app, version: 1.0.0}")
    repo.write("app/templates/stays.yaml", PLAIN)
    return repo.write("app/templates/goes.yaml", "\n---\n".join(manifests)).render().commit()


def plan_without(repo, name):
    (repo.root / name).unlink()
    return repo.json("plan")


def test_both_engines_marks_are_on_these_objects_and_not_on_a_namesake(new):
    repo = new(BARE).write(FILE, "\n---\n".join([COREFILE, KEPT, PLAIN])).render()
    marks = {
        (obj["metadata"]["namespace"], obj["metadata"]["name"]): [
            annotations_of(obj).get(key) for key in (ARGO_CD, FLUX)
        ]
        for obj in repo.objects("workload/resources")
    }
    both = ["Prune=false,Delete=false", "disabled"]
    assert marks == {("kube-system", "coredns"): both, ("default", "orders"): both, ("default", "coredns"): [None] * 2}


@pytest.mark.parametrize(
    ("api_version", "kind", "name", "spec", "maker"),
    [
        ("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "kubeadm:cluster-admins", {}, "kubeadm"),
        ("rbac.authorization.k8s.io/v1", "ClusterRole", "system:metrics-server", {}, None),
        ("example.com/v1", "ClusterRole", "kubeadm:get-nodes", {}, None),
        ("apiregistration.k8s.io/v1", "APIService", "v1beta1.metrics.k8s.io", {"service": {"name": "a"}}, None),
    ],
)
def test_who_made_an_object(api_version, kind, name, spec, maker):
    found = maker_of({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec})
    assert (found and found.name) == maker


@pytest.mark.parametrize("way", WAYS)
def test_a_stock_object_stays_with_a_note_and_no_command(new, way):
    repo = new(f"{BARE}gitops: {WAYS[way]}", commit=True).write(FILE, f"{COREFILE}\n---\n{SYSTEM}").render().commit()
    plan = plan_without(repo, FILE)
    assert [one for one in plan["leftBehind"] if "demo.kubeconfig" in one["command"]] == []
    assert not any(change["effect"].startswith("deletes") for change in plan["changes"])
    corefile, namespace = (note for note in plan["notes"] if "as it was last applied" in note)
    assert corefile.startswith("ConfigMap kube-system/coredns is no longer in git. It stays on the workload cluster")
    assert "kubeadm init phase addon coredns --print-manifest" in corefile
    assert namespace.startswith("Namespace kube-system") and "the API server made it" in namespace


@pytest.mark.parametrize("way", WAYS)
def test_an_object_marked_keep_is_left_behind(new, way):
    plan = plan_without(with_chart(new, way, KEPT), "app/templates/goes.yaml")
    (leftover,) = plan["leftBehind"]
    assert "helm.sh/resource-policy: keep" in leftover["what"]
    assert leftover["command"].endswith(" delete --namespace default configmap/orders --ignore-not-found")
    assert plan["level"] == "safe"


@pytest.mark.parametrize(
    ("way", "marks", "is_pruned"),
    [
        ("argocd", {}, True),
        ("argocd", {FLUX: "disabled"}, True),
        ("argocd", {ARGO_CD: "Validate=false, Prune=false"}, False),
        ("flux", {ARGO_CD: "Prune=false"}, True),
        ("flux", {FLUX: "disabled"}, False),
        ("crs", {}, False),
    ],
)
def test_a_base_without_the_engines_mark_makes_the_removal_destructive(new, way, marks, is_pruned):
    repo = with_chart(new, way, COREFILE, KEPT)
    for name in ("configmap-kube-system-coredns", "configmap-orders"):  # as gitops-gen 0.1.0 wrote them
        obj = repo.load(path := f"rendered/workload/app/{name}.yaml")
        own = {key: value for key, value in annotations_of(obj).items() if key.startswith("helm.sh/")}
        repo.write(path, yamlio.dump(with_metadata(obj, annotations=own | marks)))
    plan = plan_without(repo.commit(), "app/templates/goes.yaml")
    deletions = [
        "deletes ConfigMap default/orders, which is marked helm.sh/resource-policy: keep",
        "deletes ConfigMap kube-system/coredns, which kubeadm made",
    ]
    assert [one["effect"] for one in plan["changes"] if one["level"] == "destructive"] == deletions * is_pruned
    assert bool(plan["leftBehind"]) == any("as it was last applied" in note for note in plan["notes"]) != is_pruned


def test_helm_deletes_an_object_of_kubeadms_that_a_chart_took_over(new):
    (change, *_) = plan_without(with_chart(new, "helm", COREFILE), "app/templates/goes.yaml")["changes"]
    assert (change["level"], change["subject"]) == ("destructive", "add-on app")
    assert change["causes"][0].startswith("Helm deletes the object")


@pytest.mark.parametrize(("delivery", "is_left"), [("helm", False), ("sync", True)])
def test_only_helm_deletes_what_leaves_a_release(new, delivery, is_left):
    repo = with_chart(new, "helm", PLAIN.replace("coredns", "old")).set(f"addons.app.delivery={delivery}")
    commands = [one["command"] for one in plan_without(repo, "app/templates/goes.yaml")["leftBehind"]]
    assert any("configmap/old" in command for command in commands) == is_left
