"""The API server of each supported minor version, which the ordinary tests cannot install."""

import subprocess

import pytest

from gitops_gen.review.rig.client import UnknownKindError
from gitops_gen.support import yamlio
from gitops_gen.support.programs.pins import PINS
from support.controllers.binaries import controller
from support.existing import ExistingCluster
from support.programs import program
from support.scheduling import LiveCluster, pod
from support.update_trials import both_ways, complaint, predicted, start_server, store
from support.updates import DEPENDS

pytestmark = [pytest.mark.controllers, pytest.mark.isolated]

MINORS = (31, 32, 33, 35, 36)
CLUSTER = """
telemetry:
  metrics: {heat: {query: heat}}
  policies: {cool: {namespace: default, deschedule: [heat > 90]}}
cells:
  fast: {features: {cpu: [AVX2]}, policy: cool, dedicated: true, namespaces: [default]}
"""
GENERATED = "overlays: [hardened]\nnodes: [{role: control-plane}, {name: general, role: worker}]"
# `plan` blocks these on every minor. An older server drops the field, or leaves the refusal to the pod's creation.
BLOCKED_BUT_PASSED = {
    "Job: manager, back": (31,),
    "PersistentVolume: attributes, back": (31, 32, 33),
    "StatefulSet: a source for a bare volume": (31, 32, 33),
    "StorageClass: empty parameters": (36,),
}
IN_CELL = {"gitops-gen/cell": "fast"}


@pytest.fixture(params=MINORS)
def minor(request, monkeypatch):
    monkeypatch.setenv(PINS["kube-apiserver"].setting, str(controller(f"kube-apiserver-1.{request.param}")))
    return request.param


def through_the_component(repo, wanted):
    folder = repo.root.parent
    (folder / "pod.yaml").write_text(yamlio.dump(wanted))
    (folder / "kustomization.yaml").write_text("resources: [pod.yaml]\ncomponents: [demo/rendered/cells/fast]\n")
    return yamlio.load(subprocess.check_output([program("kustomize"), "build", folder]))


def placement(api, wanted):
    spec = api.create(wanted, dry_run=True)["spec"]
    tolerations = sorted(spec["tolerations"], key=str)
    return spec.get("nodeSelector"), tolerations, spec.get("affinity"), spec["schedulerName"], spec["containers"]


def assert_a_pod_gets_into_its_cell(cluster, minor, mutates_from):
    api, rig = cluster.api, cluster.rig
    assert api.request("GET", "/version")["minor"] == str(minor)
    cluster.apply("cells")
    rig.wait_for("validation", lambda: cluster.refusal(pod(labels={"gitops-gen/cell": "unknown"})))
    wanted = placement(api, through_the_component(cluster.repo, pod()))
    assert wanted[0] == {"cell.node.cluster.x-k8s.io/fast": "true"}
    cluster.add_namespaces("other")
    assert "may tolerate" in cluster.refusal(pod("other", tolerations=[{"operator": "Exists"}]))
    if minor >= mutates_from:
        assert rig.wait_for("mutation", lambda: placement(api, pod(labels=IN_CELL))) == wanted
    else:
        assert cluster.refusal(pod(labels=IN_CELL)).endswith("use the Kustomize component rendered/cells/fast")


def test_a_generated_cluster_is_accepted_and_has_cells(new, rig, minor, crds):
    repo = new(f"kubernetesVersion: v1.{minor}.1\n{GENERATED}{CLUSTER}")
    report = repo.json("verify")
    assert (report["problems"], report["warnings"], report["checked"]) == ([], [], len(repo.objects()))
    assert_a_pod_gets_into_its_cell(LiveCluster(rig, repo.set("overlays=[]").render()), minor, mutates_from=34)


def test_an_existing_cluster_has_cells(new, rig, minor):
    repo = new(f"kubernetesVersion: v1.{minor}.1\nprovider: {{name: existing}}{CLUSTER}")
    assert_a_pod_gets_into_its_cell(ExistingCluster(rig, repo, aggregation=True), minor, mutates_from=36)


def test_plan_blocks_the_updates_that_this_server_refuses(rig, minor):
    server, differences = start_server(rig), {}
    for name, old, new in both_ways():
        try:
            store(server, old)
        except UnknownKindError:
            assert minor < 34, name  # the table's kinds are those of 1.34
            continue
        said = complaint(server.apply, new)
        if predicted(old, new, minor=minor) not in (DEPENDS, bool(said)):
            differences[name] = said or "passes"
    assert differences == {name: "passes" for name, minors in BLOCKED_BUT_PASSED.items() if minor in minors}
