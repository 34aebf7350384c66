"""Upstream's cluster autoscaler, from its chart with our values, on what Cluster API makes of our pools."""

import pytest

from gitops_gen.support.kube.objects import identity
from gitops_gen.support.kube.order import apply_order
from support.controllers.binaries import controller, use_chart
from support.controllers.pods import launcher_of
from support.programs import program
from support.scheduling import pod

pytestmark = [pytest.mark.controllers, pytest.mark.isolated("kubectl")]

CLUSTER = """
kubernetesVersion: v1.34.3
provider: {name: aws, region: eu-west-1}
gitops: {engine: flux}
nodeDefaults:
  machine: {instanceType: m6i.large}
nodes:
  - {role: control-plane, replicas: 1}
  - {role: worker, name: general, autoscale: {min: 1, max: 3}}
  - role: worker
    name: gpu
    autoscale: {min: 0, max: 4}
    zones: [eu-west-1a, eu-west-1b]
    taints: [example.com/gpu=true:NoSchedule]
telemetry:
  metrics:
    heat: {preset: temperature}
  policies:
    cool: {namespace: default, dontschedule: [heat > 80], deschedule: [heat > 90]}
cells:
  inference: {pools: [gpu], policy: cool, dedicated: true}
"""
QUICKLY = ("scan-interval=1s", "address='127.0.0.1:8085'")


def apply(server, objects):
    for obj in sorted(objects, key=lambda obj: apply_order(identity(obj))):
        server.client.apply(obj)


def start_autoscaler(api, repo):
    """With its pod's arguments, kubeconfig and service account."""
    apply(api.management, repo.objects("management/cluster-autoscaler"))
    command, env = launcher_of(api.management, repo.one("Deployment", "cluster-autoscaler"))
    command[command.index("./cluster-autoscaler")] = controller("cluster-autoscaler")
    return api.rig.start(command, env)


def sizes(api):
    return {name: obj["spec"]["replicas"] for name, obj in api.deployments("demo").items()}


def start(api, repo, *arguments):
    """The cluster, its scheduler and its autoscaler, which is returned."""
    use_chart(repo, "cluster-autoscaler")
    repo.set(*(f"addons.cluster-autoscaler.values.extraArgs.{one}" for one in (*QUICKLY, *arguments))).render()
    api.start("AWS").infrastructure.needs_cni = False
    api.trust("demo")
    assert api.apply(repo) == []
    apply(api.workload, repo.objects("workload/cells"))
    api.eventually("the machines", lambda: api.unsettled("demo"))
    for template in api.management.all("AWSMachineTemplate", "demo"):  # as the provider does
        api.management.merge(template, "status", status={"capacity": {"cpu": "2", "memory": "8Gi"}})
    flags = ["--secure-port=0", "--leader-elect=false"]
    api.rig.start([program("kube-scheduler"), f"--kubeconfig={api.workload.kubeconfig}", *flags])
    return start_autoscaler(api, repo)


def test_pools_grow_from_zero_for_a_cells_pod_and_to_a_raised_minimum(api, new):
    repo = new(CLUSTER)
    autoscaler = start(api, repo, "scale-down-enabled=false")
    assert sizes(api) == {"general": 1, "gpu-eu-west-1a": 0, "gpu-eu-west-1b": 0}

    zone = {"topology.kubernetes.io/zone": "eu-west-1b"}
    created = api.workload.client.create(pod(labels={"gitops-gen/cell": "inference"}, nodeSelector=zone))
    assert "telemetry/scheduling" in created["spec"]["containers"][0]["resources"]["limits"]
    api.eventually("a machine for the pod", lambda: "gpu-eu-west-1b" not in api.machines("demo"), 90)
    api.workload.delete(created)
    grown = sizes(api)
    assert (grown["general"], grown["gpu-eu-west-1a"]) == (1, 0)

    assert api.apply(repo.set("nodes.general.autoscale.min=2").render()) == []
    api.eventually("the new minimum", lambda: sizes(api)["general"] != 2 or api.unsettled("demo"), 90)
    assert sizes(api) == grown | {"general": 2}  # the Cluster's change has reset nothing
    assert "is forbidden" not in api.rig.log_of(autoscaler)


def test_an_idle_pool_shrinks_to_a_lowered_minimum_and_stays_there(api, new):
    repo = new(CLUSTER).set("nodes.general.autoscale.min=3")
    waits = ("scale-down-unneeded-time", "scale-down-delay-after-add", "unremovable-node-recheck-timeout")
    autoscaler = start(api, repo, *(f"{wait}=1s" for wait in waits))
    before = api.machines("demo")["general"]
    assert len(before) == 3
    for node in api.workload.all("Node"):  # as its kubelet and the node controller do
        api.workload.merge(node, spec={"taints": None})
        room = {"cpu": "2", "memory": "8Gi", "pods": "110"}
        api.workload.merge(node, "status", status={"capacity": room, "allocatable": room})
    busy = min(before)
    api.workload.client.create(pod(nodeName=busy))  # it has no owner, so the autoscaler may not move it

    assert api.apply(repo.set("nodes.general.autoscale.min=1").render()) == []
    api.eventually("the removal of the idle machines", lambda: api.machines("demo")["general"] ^ {busy}, 300)
    assert api.apply(repo) == []  # the next sync
    api.eventually("the cluster", lambda: api.unsettled("demo"))
    assert sizes(api) == {"general": 1, "gpu-eu-west-1a": 0, "gpu-eu-west-1b": 0}
    assert "is forbidden" not in api.rig.log_of(autoscaler)
