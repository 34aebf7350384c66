"""Upstream's descheduler, from its chart with our values, behind real TAS."""

import pytest

from gitops_gen.support.kube.objects import with_metadata
from support.controllers.binaries import controller, use_chart
from support.controllers.server import name_of
from support.controllers.telemetry import Stack
from support.scheduling import pod, tas_pod

pytestmark = [pytest.mark.controllers, pytest.mark.isolated("prometheus")]

CLUSTER = """
kubernetesVersion: v1.34.3
nodes:
  - role: control-plane
  - {name: general, role: worker}
telemetry:
  metrics: {heat: {query: heat}}
  policies: {cool: {namespace: default, deschedule: [heat > 90]}}
cells:
  general: {pools: [general], policy: cool}
addons:
  prometheus: {values: {scrapeIntervalSeconds: 1}}
  prometheus-adapter: {values: {relistInterval: 1s}}
  tas: {values: {syncPeriodSeconds: 1}}
"""
IN_CELL = {"gitops-gen/cell": "general"}
OWNER = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "app", "uid": "1", "controller": True}


def test_it_evicts_the_pods_that_the_manual_says_from_a_violating_node(new, rig):
    repo = use_chart(new(CLUSTER), "descheduler").render()
    stack = Stack(rig, repo, {"hot": "heat 50\n", "cold": "heat 50\n"})
    cluster = stack.cluster
    cluster.apply("descheduler")
    rig.wait_for("the cell", lambda: cluster.api.create(pod(labels=IN_CELL), dry_run=True)["spec"].get("affinity"))

    def run(name, wanted, node="hot", owners=(OWNER,)):
        wanted["spec"]["nodeName"] = node
        created = cluster.api.create(with_metadata(wanted, name=name, ownerReferences=list(owners)))
        cluster.patch(created, {"status": {"phase": "Running"}}, "/status")

    def evicted():
        """After one run of the CronJob's pod."""
        job = cluster.start_workload(repo.one("CronJob", "descheduler"), controller("descheduler"))
        assert job.wait(120) == 0, rig.log_of(job)
        assert "is forbidden" not in rig.log_of(job)
        rig.stop(job)
        pods = cluster.api.get("v1", "Pod", "default")
        return [name_of(one) for one in pods if "deletionTimestamp" in one["metadata"]]

    run("member", pod(labels=IN_CELL))
    run("elsewhere", pod(labels=IN_CELL), node="cold")
    run("no-affinity", tas_pod("cool"))
    run("no-owner", pod(labels=IN_CELL), owners=())
    run("of-a-daemon-set", pod(labels=IN_CELL), owners=[OWNER | {"kind": "DaemonSet"}])
    run("with-a-folder", pod(labels=IN_CELL, volumes=[{"name": "scratch", "emptyDir": {}}]))
    run("asks-for-one", with_metadata(tas_pod("cool", amount="1"), labels=IN_CELL))
    assert evicted() == []

    stack.exporters["hot"].text = "heat 95\n"
    stack.labels_become("hot", {"cool": "violating"})
    assert evicted() == ["member"]
    assert cluster.place(pod(labels=IN_CELL)) == "cold"
