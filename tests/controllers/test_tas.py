"""Real TAS and prometheus-adapter, with our charts' arguments, certificates, files and RBAC."""

import pytest

from gitops_gen.review.rig import ApiError
from support.controllers.binaries import controller
from support.controllers.telemetry import HEAT, Stack
from support.existing import ExistingCluster
from support.repo import run
from support.scheduling import pod, tas_pod

pytestmark = [pytest.mark.controllers, pytest.mark.isolated("prometheus")]

CLUSTER = r"""
kubernetesVersion: v1.34.3
nodes:
  - role: control-plane
  - {name: general, role: worker}
telemetry:
  metrics:
    health: {query: node_health_metric, default: 0}
    temperature: {preset: temperature}
    Odd-Name: {query: odd, labels: {text: "<<.Series>> \"a\" # \\ \n>>"}, scale: 10}
    noted: {query: "odd{text!=\"<<\"} # a remark with << in it", aggregate: sum}
  policies:
    cool:
      namespace: [default, ml]
      scheduleonmetric: lowest temperature
      dontschedule: [health > 0, temperature > 80]
      deschedule:
        allOf: [temperature > 90, Odd-Name == 15]
      labeling:
        - {when: temperature > 70, labels: {heat: warm}}
        - {when: temperature > 90, labels: {heat: hot}}
cells:
  general: {pools: [general], policy: cool}
addons:
  prometheus: {values: {scrapeIntervalSeconds: 1}}
  prometheus-adapter: {values: {relistInterval: 1s}}
  tas: {values: {syncPeriodSeconds: 1}}
"""
EXISTING = """
kubernetesVersion: v1.34.3
provider: {name: existing}
telemetry:
  whenUnavailable: wait
  metrics: {heat: {query: heat}}
  policies: {cool: {namespace: default, scheduleonmetric: lowest heat, dontschedule: [heat > 80]}}
addons:
  prometheus: {values: {scrapeIntervalSeconds: 1}}
  prometheus-adapter: {values: {relistInterval: 1s}}
  tas: {values: {syncPeriodSeconds: 1}}
"""
IN_CELL = {"gitops-gen/cell": "general"}


def report(temperature, more=""):
    return (
        f'node_hwmon_temp_celsius{{sensor="1"}} {temperature}\nnode_hwmon_temp_celsius{{sensor="2"}} 20\n'
        'odd{text="<<.Series>> \\"a\\" # \\\\ \\n>>"} 1.5\nodd{text="other"} 7\n' + more
    )


def three_nodes(rig, repo):
    """`b` is the coolest."""
    stack = Stack(rig, repo, {"a": report(50), "b": report(40), "c": report(60)})
    rig.wait_for("the metrics", lambda: stack.values("temperature") == {"a": "50", "b": "40", "c": "60"})
    return stack


def test_a_metric_decides_where_pods_land_and_how_nodes_are_labelled(new, rig):
    stack = three_nodes(rig, new(CLUSTER))
    cluster, exporters = stack.cluster, stack.exporters
    rig.wait_for("every metric", lambda: stack.values("Odd-Name") == dict.fromkeys("abc", "15"))
    assert stack.values("noted") == dict.fromkeys("abc", "8500m")
    assert stack.values("health") == dict.fromkeys("abc", "0")
    with pytest.raises(ApiError, match="forbidden"):
        path = "/apis/custom.metrics.k8s.io/v1beta2/nodes/*/scrape_up"
        cluster.client_of("system:serviceaccount:telemetry-aware-scheduling:tas").request("GET", path)

    stack.pods_go_to("b")
    stack.pods_go_to("b", lambda: tas_pod("cool", amount="1"))
    stack.pods_go_to("b", lambda: pod("ml", IN_CELL))

    exporters["b"].text = report(40, "node_health_metric 1\n")
    stack.pods_go_to("a")
    exporters["b"].text = report(40)  # the metric vanishes, and its default takes over
    stack.pods_go_to("b")

    exporters["b"].text = report(75)
    stack.labels_become("b", {HEAT: "warm"})
    exporters["b"].text = report(95)
    stack.labels_become("b", {HEAT: "hot", "cool": "violating"})
    exporters["a"].text = exporters["c"].text = report(85)
    stack.pods_go_to("Pending: 0/3 nodes are available: 3 Node violates")
    assert cluster.place(pod()) in "abc"
    exporters["b"].text = report(30)
    stack.labels_become("b", {})
    stack.pods_go_to("b")

    for process in (stack.tas, stack.adapter):
        assert "is forbidden" not in rig.log_of(process)


def test_tas_needs_a_restart_when_a_policy_loses_a_namespace_or_a_strategy(new, rig):
    """The limits that docs/reference/telemetry.md gives."""
    stack = three_nodes(rig, new(CLUSTER))
    api = stack.cluster.api
    stack.exporters["c"].text = report(95)
    stack.labels_become("c", {HEAT: "hot", "cool": "violating"})

    api.request("DELETE", api.path("telemetry.intel.com/v1alpha1", "TASPolicy", "ml", "cool"))
    stack.labels_become("c", {})
    stack.restart_tas()
    stack.labels_become("c", {HEAT: "hot", "cool": "violating"})

    policy = api.get("telemetry.intel.com/v1alpha1", "TASPolicy", "default", "cool")
    stack.cluster.patch(policy, {"spec": {"strategies": {"deschedule": None}}})
    stack.exporters["a"].text = report(95)
    stack.labels_become("a", {HEAT: "hot", "cool": "violating"})
    stack.restart_tas()
    stack.exporters["b"].text = report(95)
    stack.labels_become("b", {HEAT: "hot"})


@pytest.mark.isolated("prometheus", "kubectl")
def test_on_an_existing_cluster_the_second_scheduler_asks_tas(new, rig):
    repo = new(EXISTING)
    stack = Stack(rig, repo, {"a": "heat 50\n", "b": "heat 40\n", "c": "heat 90\n"}, ExistingCluster)
    cluster = stack.cluster

    def asking():
        wanted = tas_pod("cool", amount="1")
        return wanted | {"spec": wanted["spec"] | {"schedulerName": "tas-scheduler"}}

    stack.pods_go_to("b", asking)
    stack.exporters["b"].text = "heat 85\n"
    stack.pods_go_to("a", asking)
    assert "forbidden" not in rig.log_of(stack.scheduler)
    cluster.api.create(forgetful := tas_pod("cool"))
    said = run("explain", f"default/{forgetful['metadata']['name']}", "--kubeconfig", cluster.kubeconfig()).stdout
    assert "Set its schedulerName to tas-scheduler" in said

    # A server with a certificate of another authority is not asked.
    rig.stop(stack.tas)
    cluster.issue(repo.one("Certificate", "tas-server"), issuer="prometheus-adapter-ca")
    stack.tas = cluster.start_addon("tas", controller("tas"))
    rig.wait_for("the refusal", lambda: "unknown authority" in cluster.place(asking()), 60)
