"""Cluster API upgrades the pools in the order that `upgrade` asks for and that `plan` prints."""

import time

import pytest

from gitops_gen.state.machines import CONTROL_PLANE
from support.controllers import rolling
from support.controllers.cluster_api import group_of

pytestmark = [pytest.mark.controllers, pytest.mark.isolated("kubectl")]

OLD, NEW = "v1.34.3", "v1.35.5"
CLUSTER = f"""
gitops: {{engine: none}}
kubernetesVersion: {OLD}
upgrade: {{order: [zulu, canary], concurrency: 2, hold: [batch]}}
nodes:
  - {{role: control-plane, replicas: 1}}
  - {{role: external-etcd, endpoints: ["https://etcd.example.com:2379"]}}
  - {{role: worker, name: general, replicas: 1}}
  - {{role: worker, name: canary, replicas: 1}}
  - {{role: worker, name: batch, replicas: 1}}
  - {{role: worker, name: zulu, replicas: 1}}
  - {{role: worker, name: analytics, replicas: 1}}
"""
TIME_TO_ACT = 10  # seconds in which Cluster API would begin with one more pool


def test_the_pools_follow_the_order_the_concurrency_and_the_hold(api, new):
    repo = rolling.start(api, new(CLUSTER, commit=True))
    before = api.machines("demo")

    def begun():
        found = api.deployments("demo").items()
        return {pool for pool, obj in found if obj["spec"]["template"]["spec"]["version"] == NEW}

    def stops_at(pools):
        api.eventually(f"the upgrade of {pools}", lambda: pools - begun())
        time.sleep(TIME_TO_ACT)
        assert begun() == pools

    booting = {CONTROL_PLANE}  # any other pool's upgrade cannot end
    api.infrastructure.may_boot = lambda machine: group_of(machine) in booting
    repo.set(f"kubernetesVersion={NEW}")
    assert "and then these pools: zulu, canary, analytics, general. Up to 2 " in str(repo.json("plan")["notes"])
    rolling.apply(api, repo.render().commit())
    stops_at({"zulu", "canary"})
    assert api.machines("demo")[CONTROL_PLANE].isdisjoint(before[CONTROL_PLANE])
    booting.add("canary")
    stops_at({"zulu", "canary", "analytics"})
    booting.update(before)
    stops_at({"zulu", "canary", "analytics", "general"})
    assert api.machines("demo")["batch"] == before["batch"]

    rolling.apply(api, repo.set("upgrade.hold=[]").render())
    api.eventually("the end of the hold", lambda: api.machines("demo")["batch"] & before["batch"])
    assert {machine["spec"]["version"] for machine in api.management.all("Machine", "demo")} == {NEW}
