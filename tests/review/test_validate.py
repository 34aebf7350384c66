"""For each check of `validate`, a repository that fails it."""

import functools
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from gitops_gen.errors import HostError
from gitops_gen.review import schemas
from gitops_gen.support import programs, yamlio
from support import charts
from support.repo import Repo, git, run


@pytest.fixture(scope="module")
def base(tmp_path_factory, crds):
    return Repo.create(tmp_path_factory.mktemp("base"), None, "--set", "addons.kindnet.delivery=crs")


@pytest.fixture
def repo(base, tmp_path):
    return Repo(shutil.copytree(base.root, tmp_path / "demo"))


def messages(repo):
    return [
        f"{problem['key']}: {problem['message']}".removeprefix(": ")
        for problem in repo.json("validate", code=1)["problems"]
    ]


def test_a_sound_repository_passes_with_every_object_checked(repo):
    assert repo.json("validate") == {"problems": [], "unchecked": [], "warnings": [], "checked": len(repo.objects())}


def test_stale_output(repo):
    assert "the output is not up to date" in messages(repo.set("nodes.general.replicas=4"))


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (
            "management/class/clusterclass-demo",
            "name: pool-general-",
            "name: pool-gone-",
            "ClusterClass demo/demo: this ClusterClass refers to KubeadmConfigTemplate pool-gone-",
        ),
        (
            "management/cluster/cluster-demo",
            "class: general",
            "class: gone",
            "Cluster demo/demo: this Cluster's ClusterClass has no pool gone",
        ),
        (
            "management/cluster/cluster-demo",
            "replicas: 1",
            "replicas: 2",
            "Cluster demo/demo: 2 control-plane nodes cannot keep etcd's quorum",
        ),
        (
            "management/cluster/cluster-demo",
            "gitops-gen/cluster: demo",
            "a: b",
            "ClusterResourceSet demo/addons: the clusterSelector of this ClusterResourceSet does not match",
        ),
        (
            "management/cluster/cluster-demo",
            "serviceDomain",
            "domain",
            "Cluster demo/demo: spec.clusterNetwork.domain: this field is unknown",
        ),
        (
            "management/cluster/cluster-demo",
            "v1beta2",
            "v1alpha3",
            "Cluster demo/demo: apiVersion: the CRD of this kind does not serve cluster.x-k8s.io/v1alpha3",
        ),
        (
            "management/crs/clusterresourceset-addons",
            "addon-kindnet",
            "addon-gone",
            "ClusterResourceSet demo/addons: this ClusterResourceSet refers to the ConfigMap addon-gone",
        ),
        (
            "management/crs/configmap-addon-kindnet",
            "hostNetwork",
            "hostnetwork",
            "DaemonSet kube-system/kindnet: spec.template.spec.hostnetwork: this field is unknown",
        ),
        (
            "management/crs/configmap-addon-kindnet",
            "objects.yaml: |\n",
            "objects.yaml: |\n    {apiVersion: v1, kind: Secret, metadata: {name: a, namespace: b}, data: {a: Yg==}}\n    ---\n",
            "Secret b/a: this Secret would put its plain data in git",
        ),
        (
            "management/crs/configmap-addon-kindnet",
            "objects.yaml: |\n",
            "a: ''\n  objects.yaml: |\n",
            "ConfigMap demo/addon-kindnet: the key a holds under 32 bytes",
        ),
        (
            "management/templates/kubeadmcontrolplanetemplate-control-plane",
            "- name: config\n",
            "- name: v\n",
            "KubeadmControlPlaneTemplate demo/control-plane",
        ),
        (
            "gitops/application-demo-tas",
            "workload/tas",
            "workload/gone",
            "Application argocd/demo-tas: this object syncs rendered/workload/gone, where there is no kustomization",
        ),
        (
            "gitops/application-demo-tas",
            "project: demo-addons",
            "project: gone",
            "Application argocd/demo-tas: this object refers to the AppProject argocd/gone",
        ),
        (
            "workload/tas/kustomization",
            "service-tas",
            "gone-tas",
            "this file lists gone-tas-service.yaml, which does not exist",
        ),
        (
            "workload/tas/deployment-tas",
            "replicas: 1",
            "replicas: one",
            'Deployment telemetry-aware-scheduling/tas: spec.replicas: the value must be of type integer, but is "one"',
        ),
        ("workload/tas/deployment-tas", "replicas: 1", "replicas: [", "this text is not valid YAML"),
        (
            "workload/tas-policies/taspolicy-healthy",
            "dontschedule",
            "dontshedule",
            "TASPolicy default/healthy: spec.strategies.dontshedule: this field is unknown",
        ),
    ],
    ids=lambda value: value[-24:],
)
def test_what_is_on_disk_is_checked(repo, name, old, new, message):
    name = f"rendered/{name}.yaml"
    assert old in repo.read(name)
    found = messages(repo.write(name, repo.read(name).replace(old, new)))
    assert "this file was edited by hand" in found
    assert any(line.startswith(message) for line in found), found


@pytest.mark.parametrize(
    ("resource", "message", "hint"),
    [
        (
            "{apiVersion: policy/v1beta1, kind: PodDisruptionBudget}",
            "Kubernetes 1.36 no longer serves PodDisruptionBudget in policy/v1beta1",
            "Use policy/v1.",
        ),
        (
            "{apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: FlowSchema}",
            "Kubernetes 1.36 no longer serves FlowSchema in flowcontrol.apiserver.k8s.io/v1beta3",
            "Use flowcontrol.apiserver.k8s.io/v1.",
        ),
        (
            "{apiVersion: apps/v1, kind: Deploymnet}",
            "Kubernetes has no Deploymnet in apps/v1",
            "Did you mean Deployment?",
        ),
        ("{apiVersion: v1, kind: ConfigMap, date: {}}", "this field is unknown", "Did you mean data?"),
        (
            "{apiVersion: v1, kind: ConfigMap, data: {'80': 0644}}",
            "the value must be of type string, but is 420",
            "Put the value in quotes.",
        ),
        ("{apiVersion: example.com/v1, kind: Widget, sise: 1}", "this field is unknown", "Did you mean size?"),
    ],
)
def test_a_fault_in_the_users_manifest_names_its_source(repo, resource, message, hint):
    repo.write("resources/workload/a.yaml", yamlio.dump(yamlio.load(resource) | {"metadata": {"name": "a"}})).write(
        "resources/workload/crd.yaml", charts.CRD
    ).render()
    (problem,) = repo.json("validate", code=1)["problems"]
    assert (problem["message"], problem["hint"]) == (
        message,
        f"{hint}\nThe object comes from resources/workload/a.yaml:1:1.",
    )
    assert problem["file"].startswith("rendered/workload/resources/") and problem["line"]


def test_an_unknown_kind_is_unchecked_and_never_passed(repo):
    before = repo.json("validate")["checked"]
    report = (
        repo.write("resources/workload/a.yaml", "{apiVersion: example.com/v1, kind: Thing, metadata: {name: a}}")
        .render()
        .json("validate")
    )
    assert report["unchecked"] == ["Thing (example.com/v1): there is no schema for this kind"]
    assert report["checked"] == before + 1  # the Application of the resources


def test_github_annotations(repo, tmp_path):
    git(tmp_path, "init", "--quiet")
    output = repo.set("nodes.general.replicas='50%'").run("validate", "--format", "github", code=2).stdout
    assert output.startswith("::error file=demo/cluster.yaml,line=")
    assert "::nodes[1].replicas: 50%25 is not a whole number" in output
    assert (
        "%0A  Did you mean"
        in repo.set("nodes.general.replicas=1", "gitop.a=b").run("validate", "--format", "github", code=2).stdout
    )


def test_without_schemas_until_they_are_pulled(repo, tmp_path, monkeypatch, crds):
    monkeypatch.setenv("GITOPS_GEN_HELM", str(programs.find("helm")))
    monkeypatch.setenv("GITOPS_GEN_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("GITOPS_GEN_CRDS", raising=False)
    note = "Cluster (cluster.x-k8s.io/v1beta2): there is no schema for this kind"
    report = repo.json("validate")
    assert (note in report["unchecked"], report["warnings"][0]["hint"]) == (True, "Run: gitops-gen schemas pull")
    assert "there is no CRD file in" in run("schemas", "pull", "--from", repo.root / "patches", code=2).stderr
    Repo(tmp_path).write("crds/deep/all.yaml", yamlio.dump(crds["cluster.x-k8s.io", "Cluster"]))
    assert run("schemas", "pull", "--from", tmp_path / "crds").stdout.startswith("Cached 1 CRD in ")
    assert note not in repo.json("validate")["unchecked"]


def test_pulling_from_a_release(tmp_path, monkeypatch):
    monkeypatch.setenv("GITOPS_GEN_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("GITOPS_GEN_CRDS", raising=False)
    Repo(tmp_path).write(
        "components.yaml", f"{{apiVersion: v1, kind: Namespace, metadata: {{name: '${{NAMESPACE}}'}}}}\n---{charts.CRD}"
    )
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        schemas.pull(urls=[f"http://127.0.0.1:{server.server_port}/components.yaml"])
        with pytest.raises(HostError, match="cannot download"):
            schemas.pull(urls=[f"http://127.0.0.1:{server.server_port}/missing.yaml"])
        server.shutdown()
    assert list(schemas.available_crds()) == [("example.com", "Widget")]


@pytest.mark.parametrize(
    "resource",
    [
        "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: a}, rules: [{verbs: 1, resources: {a: b}, apiGroups: 2}]}",
        "{apiVersion: v1, kind: Namespace, metadata: {name: a, labels: {pod-security.kubernetes.io/enforce: []}}}",
        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a, namespace: monitoring}, spec: {template: {metadata: {annotations: [a]}, spec: {containers: 1}}}}",
        charts.CRD.replace("{type: integer}", "{type: [], enum: 1}")
        + "---\n{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}}",
    ],
    ids=["role", "namespace", "pod", "CRD"],
)
def test_an_object_of_the_wrong_shape_is_reported_and_breaks_no_plan(repo, resource):
    git(repo.root, "init", "--quiet")
    repo.commit().write("resources/workload/a.yaml", resource).render()
    assert repo.json("plan")["level"] == "safe"
    assert messages(repo)
