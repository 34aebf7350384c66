"""`explain` beside real TAS. Its verdicts are recorded for the ordinary tests."""

import json
import ssl
import urllib.request

import pytest

from support import recorded, verdicts_of_tas
from support.controllers.telemetry import Stack
from support.repo import run
from support.scheduling import pod, tas_pod

pytestmark = [pytest.mark.controllers, pytest.mark.isolated("prometheus", "kubectl")]


def ask(stack, verb, policy, nodes):
    folder = stack.cluster.machine.on_disk("/etc/kubernetes/tas/scheduler")
    context = ssl.create_default_context(cafile=folder / "ca.crt")
    context.load_cert_chain(folder / "tls.crt", folder / "tls.key")
    body = {"Pod": tas_pod(policy), "Nodes": {"items": [{"metadata": {"name": name}} for name in nodes]}}
    url = f"https://tas-service.telemetry-aware-scheduling.svc:9001/scheduler/{verb}"
    request = urllib.request.Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})
    with urllib.request.urlopen(request, context=context, timeout=10) as answer:
        return json.load(answer)


def verdict_of_tas(stack, policy):
    allowed = [node["metadata"]["name"] for node in ask(stack, "filter", policy, "abc")["Nodes"]["items"] or []]
    scores = ask(stack, "prioritize", policy, allowed) if allowed else []
    return {"eligible": sorted(allowed), "scores": {one["Host"]: one["Score"] for one in scores or []}}


def test_the_verdicts_equal_those_of_tas(new, rig, tmp_path):
    repo, seen = new(verdicts_of_tas.CLUSTER), []
    stack = Stack(rig, repo, dict.fromkeys("abc", ""))
    for values in verdicts_of_tas.VALUES:
        for node, metrics in values.items():
            stack.exporters[node].text = "".join(f"{name} {value}\n" for name, value in metrics.items())
        for policy in repo.load("cluster.yaml")["telemetry"]["policies"]:
            ours = verdicts_of_tas.explained(repo, policy, values, tmp_path)
            try:
                rig.wait_for("TAS", lambda policy=policy, ours=ours: verdict_of_tas(stack, policy) == ours, 30)
            finally:
                theirs = verdict_of_tas(stack, policy)
                assert theirs == ours, (policy, values)
            seen.append({"policy": policy, "values": values} | theirs)
    recorded.record("tas", [seen])


def test_a_pod_is_explained_with_what_is_broken_on_the_way(new, rig):
    repo = new(verdicts_of_tas.CLUSTER)
    stack = Stack(rig, repo, {"a": "heat 50\n", "b": "heat 40\n", "c": "heat 90\n"})
    cluster, api = stack.cluster, stack.cluster.api
    cluster.add_node("d", taints=[{"key": "spare", "effect": "NoSchedule"}])
    cluster.add_namespaces("other")
    stack.pods_go_to("b", lambda: tas_pod("any"))

    def explain(wanted):
        created = api.create(wanted)
        name = "{namespace}/{name}".format(**created["metadata"])
        rig.wait_for("the scheduler", lambda: api.request("GET", api.path_of(created))["status"].get("conditions"))
        flags = ["--dir", repo.root, "--kubeconfig", cluster.kubeconfig()]
        print(run("explain", name, *flags).stdout)
        return json.loads(run("explain", name, *flags, "--format", "json").stdout)

    found = explain(tas_pod("any"))
    assert [(node["name"], node["eligible"]) for node in found["nodes"]] == [
        *zip("bacd", [True, True, False, False], strict=True)
    ]
    assert (found["node"], found["nodes"][0]["values"]) == ("b", {"heat": 40, "faults": 0})
    assert "heat > 80 holds at 90" in found["nodes"][2]["reasons"][0]
    assert "taint spare" in found["nodes"][3]["reasons"][0]

    assert "No node reports the metric queue" in explain(tas_pod("all"))["problems"][0]
    assert "has no effect" in explain(pod(labels={"telemetry-policy": "any"}))["problems"][0]
    found = explain(tas_pod("any", "other"))
    assert "The namespace other has no policy any" in found["problems"][0]
    assert (found["node"] is None) == (not any(node["eligible"] for node in found["nodes"]))

    rig.stop(stack.tas)
    api.request("DELETE", api.path("discovery.k8s.io/v1", "EndpointSlice", "telemetry-aware-scheduling", "tas-service"))
    found = explain(tas_pod("any"))
    assert "TAS is down" in found["problems"][0]
    assert (found["node"] is None) == (not any(node["eligible"] for node in found["nodes"]))
