"""A file on a node decides where a pod lands, through node-exporter, Prometheus, the adapter, TAS and the scheduler."""

import json

import pytest

from gitops_gen.support.kube.objects import dig
from support.machines import smoke
from support.machines.inputs import POOL
from support.machines.provider import BOOTSTRAPPED

pytestmark = [pytest.mark.machines, pytest.mark.isolated("kubectl", "rclone")]

CERTIFICATES = ("scheduler", "server", "adapter")


def test_the_smoke_test_passes_and_a_metric_moves_the_pod(cluster):
    healthy, ill = (cluster.guests[name] for name in sorted(cluster.guests))
    # A guest from a snapshot has just set its clock forward, which leaves a gap in Prometheus' samples.
    cluster.eventually("the metrics", lambda: set(cluster.guests) - set(smoke.metrics_of(cluster)))
    printed = cluster.workload.run("sh", "-ec", smoke.script_of(cluster))
    (listed,) = (json.loads(line) for line in printed.splitlines() if line.startswith("{"))
    assert {item["describedObject"]["name"]: item["value"] for item in listed["items"]} == {
        healthy.name: "0",
        ill.name: "1",
    }
    assert smoke.running_on(cluster) == healthy.name
    assert smoke.node_chosen_beside(cluster, ill=healthy) == ill.name


def test_a_second_control_plane_machine_takes_over(cluster):
    (first,), (worker,) = cluster.of_group(), cluster.of_group(POOL)
    first_keys = public_keys(first)
    cluster.repo.set("controlPlane.apiServer.extraArgs.event-ttl=2h")
    (change,) = cluster.repo.json("plan")["changes"]
    assert (change["level"], change["subject"], change["machines"]) == ("disruptive", "control plane", 1)
    cluster.repo.render()
    cluster.apply()

    cluster.eventually("a second machine", lambda: len(cluster.of_group()) < 2)
    (second,) = (guest for guest in cluster.of_group() if guest is not first)
    cluster.eventually("its node", lambda: not second.succeeds(BOOTSTRAPPED), 2400)
    assert not public_keys(second) & first_keys
    for name in CERTIFICATES:
        second.run(f"openssl verify -CAfile /etc/kubernetes/pki/ca.crt /etc/kubernetes/tas/{name}/tls.crt")
    cluster.eventually("the first machine's removal", lambda: first.name in cluster.guests and cluster.progress(), 3600)
    cluster.settle()

    assert (cluster.of_group(), cluster.of_group(POOL)) == ([second], [worker])
    assert sorted(cluster.workload.nodes()) == sorted([second.name, worker.name])
    by_name = {dig(pod, "metadata", "labels", "app.kubernetes.io/name"): pod for pod in cluster.workload.pods()}
    assert {by_name[name]["spec"]["nodeName"] for name in ("tas", "prometheus-adapter")} == {second.name}
    assert smoke.node_chosen_beside(cluster, ill=second) == worker.name
    assert smoke.node_chosen_beside(cluster, ill=worker) == second.name


def public_keys(guest):
    return {guest.run(f"openssl x509 -noout -pubkey -in /etc/kubernetes/tas/{name}/tls.crt") for name in CERTIFICATES}
