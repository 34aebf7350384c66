"""What `render` says of objects that a cluster would refuse, or could not run."""

import base64
import json

import pytest

from gitops_gen.errors import Location
from gitops_gen.model.build import Manifest
from gitops_gen.review.checks import host_ports, sizes
from gitops_gen.review.plan.budgets import allowing_no_eviction
from gitops_gen.state.subject import Subject
from gitops_gen.support.kube import selectors
from support.repo import EXAMPLES

MIB = 1024 * 1024
ENFORCE = "pod-security.kubernetes.io/enforce"
POOLS = """
nodes:
  - {role: control-plane}
  - {name: a, role: worker, labels: {example.com/a: "1"}}
  - {name: b, role: worker, labels: {example.com/b: "1"}}
telemetry:
  metrics: {load: {preset: load}}
  policies: {calm: {dontschedule: load > 90}}
"""


def obj(api_version, kind, name, namespace="default", labels=None, **rest):
    metadata = {"name": name, "namespace": namespace, "labels": labels or {}}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **rest}


def workload(name="web", kind="Deployment", namespace="default", labels=None, container=None, **pod):
    template = {
        "metadata": {"labels": {"app": name} | (labels or {})},
        "spec": {"containers": [{"name": "main", "image": "a:1"} | (container or {})], **pod},
    }
    return obj(
        "apps/v1", kind, name, namespace, spec={"selector": {"matchLabels": {"app": name}}, "template": template}
    )


def said(repo, *objects, code=0):
    repo.write("resources/workload/a.yaml", "\n---\n".join(map(json.dumps, objects)))
    return repo.run("render", code=code).stderr


def subject(*objects):
    return Subject([], [Manifest(body, Location("a.yaml")) for body in objects])


@pytest.mark.parametrize(
    "name", sorted({path.stem for path in EXAMPLES.glob("*.yaml")} - {"fleet", "fleet-waves", "kind"})
)
def test_the_examples_render_in_silence(new, name):
    assert new(EXAMPLES / f"{name}.yaml").run("render").stderr == ""


def annotated(size):
    return {"annotations": {"a": "x" * (size - 1)}}


LIMITS = {
    "text": (MIB, lambda n: obj("v1", "ConfigMap", "a", data={"a": "é" * 1000, "b": "x" * (n - 2000)})),
    "binary": (MIB, lambda n: obj("v1", "ConfigMap", "a", binaryData={"a": base64.b64encode(b"x" * n).decode()})),
    "secret": (
        MIB,
        lambda n: obj("v1", "Secret", "a", data={"a": "eHh4", "b": "eA=="}, stringData={"a": "x" * (n - 1)}),
    ),
    "annotations": (
        MIB // 4,
        lambda n: obj("v1", "ServiceAccount", "a") | {"metadata": {"name": "a", "namespace": "default"} | annotated(n)},
    ),
    "pods": (
        MIB // 4,
        lambda n: obj(
            "batch/v1",
            "Job",
            "a",
            spec={
                "template": {
                    "metadata": annotated(n),
                    "spec": {"restartPolicy": "Never", "containers": [{"name": "a", "image": "a"}]},
                }
            },
        ),
    ),
}


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_holds_to_the_byte(name):
    limit, make = LIMITS[name]
    assert list(sizes.objects_fit(subject(make(limit)))) == []
    (problem,) = sizes.objects_fit(subject(make(limit + 1)))
    assert f"{limit + 1:,} bytes, and the API server allows {limit:,}" in problem.message


def test_any_object_can_be_too_large(new):
    repo = new()
    assert "that etcd stores by default" in said(repo, obj("example.com/v1", "Big", "a", spec=["x" * MIB] * 2))
    refusal = said(repo, obj("example.com/v1", "Big", "a", spec=["x" * MIB] * 3), code=2)
    assert refusal.startswith("resources/workload/a.yaml:1:1: Big default/a: this object takes 3,145,")


def test_pod_security_goes_by_the_namespace_and_then_by_the_cluster(new):
    repo = new()
    open_one = obj("v1", "Namespace", "open", "", {ENFORCE: "privileged"})
    assert (
        said(repo, open_one, *(workload(namespace=one, hostPID=True) for one in ("open", "kube-system")), workload())
        == ""
    )
    assert "refuses its pods, because default enforces baseline: hostPID\n" in said(repo, workload(hostPID=True))
    strict = obj("v1", "Namespace", "strict", "", {ENFORCE: "restricted"})
    assert "strict enforces restricted: allowPrivilegeEscalation is not" in said(
        repo, strict, workload(namespace="strict")
    )
    assert "default enforces restricted" in said(repo.set("podSecurity.enforce=restricted"), workload())
    assert said(repo.set("podSecurity.enabled=false"), workload(hostPID=True)) == ""


def test_a_level_that_refuses_an_add_ons_own_pods_is_named(new):
    assert "set addons.node-exporter.podSecurity to privileged" in said(
        new().set("addons.node-exporter.podSecurity=baseline")
    )


CONFINED = {
    "securityContext": {
        "allowPrivilegeEscalation": False,
        "runAsNonRoot": True,
        "seccompProfile": {"type": "RuntimeDefault"},
        "capabilities": {"drop": ["ALL"]},
    }
}
RBAC = "rbac.authorization.k8s.io/v1"


def role(group, resource, verb, namespace="op"):
    return obj(RBAC, "Role", "op", namespace, rules=[{"apiGroups": [group], "resources": [resource], "verbs": [verb]}])


@pytest.mark.parametrize(
    ("extra", "declared", "level", "warns"),
    [
        (role("apps", "daemonsets", "list"), "null", "restricted", False),
        (role("", "pods", "create", "elsewhere"), "null", "restricted", False),
        (role("", "pods", "create"), "null", "baseline", True),
        (role("*", "*", "*"), "null", "baseline", True),
        (role("", "pods", "create"), "restricted", "restricted", False),
        (
            obj(RBAC, "ClusterRoleBinding", "op", roleRef={"kind": "ClusterRole", "name": "cluster-admin"}),
            "null",
            "baseline",
            True,
        ),
        (obj("apiextensions.k8s.io/v1", "CustomResourceDefinition", "as.example.com"), "null", "baseline", False),
    ],
)
def test_an_operators_namespace_is_no_stricter_than_the_cluster(new, extra, declared, level, warns):
    repo = new().write("op/Chart.yaml", "{apiVersion: v2, name: op, version: 1.0.0}")
    repo.write("op/templates/a.yaml", json.dumps(extra, indent=1))
    repo.write("op/templates/b.yaml", json.dumps(workload(namespace="op", container=CONFINED), indent=1))
    warning = repo.set(f"addons.op={{chart: ./op, podSecurity: {declared}}}").run("render").stderr
    assert repo.one("Namespace", "op")["metadata"]["labels"][ENFORCE] == level
    assert ("Set addons.op.podSecurity" in warning, bool(warning)) == (warns, warns)


def on_port(name, number=7000, kind="DaemonSet", port=None, **pod):
    ports = [{"containerPort": number} | ({} if pod.get("hostNetwork") else {"hostPort": number}) | (port or {})]
    return workload(name, kind, "kube-system", container={"ports": ports}, **pod)


def avoiding(key):
    terms = [{"matchExpressions": [{"key": key, "operator": "DoesNotExist"}]}]
    return {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}}


ON_CONTROL_PLANE = {
    "nodeSelector": {"node-role.kubernetes.io/control-plane": ""},
    "tolerations": [{"operator": "Exists"}],
}
PORTS = {
    "beside the exporter": (True, on_port("x", 9100, hostNetwork=True)),
    "a Deployment beside it": (True, on_port("x", 9100, "Deployment")),
    "another protocol": (False, on_port("x", 9100, port={"protocol": "UDP"})),
    "one address and all": (True, on_port("x"), on_port("y", port={"hostIP": "127.0.0.1"})),
    "two addresses": (False, on_port("x", port={"hostIP": "127.0.0.2"}), on_port("y", port={"hostIP": "127.0.0.1"})),
    "two Deployments": (False, on_port("x", kind="Deployment"), on_port("y", kind="Deployment")),
    "two values": (False, on_port("x", nodeSelector={"k": "1"}), on_port("y", nodeSelector={"k": "2"})),
    "two unknown keys": (True, on_port("x", nodeSelector={"k": "1"}), on_port("y", nodeSelector={"l": "2"})),
    "an affinity": (False, on_port("x", nodeSelector={"k": "1"}), on_port("y", affinity=avoiding("k"))),
    "two pools": (False, *(on_port(name, nodeSelector={f"example.com/{name}": "1"}) for name in "ab")),
    "a taint": (False, on_port("x"), on_port("y", **ON_CONTROL_PLANE)),
}


def test_host_ports(new):
    repo = new(POOLS)
    found = {name: said(repo, *objects) for name, (_, *objects) in PORTS.items()}
    assert {name: bool(text) for name, text in found.items()} == {name: row[0] for name, row in PORTS.items()}
    assert "kube-system/x: it wants the host port 9100/TCP, as DaemonSet node-exporter/" in found["beside the exporter"]


def counting(monkeypatch, name):
    calls, real = [], getattr(selectors, name)
    monkeypatch.setattr(selectors, name, lambda *arguments: calls.append(1) or real(*arguments))
    return calls


def test_many_daemon_sets_on_one_port_are_not_all_compared(monkeypatch):
    calls = counting(monkeypatch, "can_hold")
    many = [on_port(f"d{n}", nodeSelector={"k": str(min(n, 498))}) for n in range(500)]
    assert [one.key for one in host_ports.host_ports_are_free(subject(*many))] == ["DaemonSet kube-system/d499"]
    assert len(calls) < 25 * len(many)


def budget(selector, name="b"):
    return obj("policy/v1", "PodDisruptionBudget", name, spec={"minAvailable": 1, "selector": selector})


def test_a_budget_counts_the_pods_that_it_selects():
    among = {"matchExpressions": [{"key": "app", "operator": "In", "values": ["web", "api"]}]}
    target = {"scaleTargetRef": {"kind": "Deployment", "name": "web"}, "minReplicas": 2}
    for selector in (among, {}):
        assert allowing_no_eviction([budget(selector), workload(), workload(namespace="other")])
        assert not allowing_no_eviction([budget(selector), workload(), workload("api")])
    assert not allowing_no_eviction([budget(None), workload()])
    scaler = obj("autoscaling/v2", "HorizontalPodAutoscaler", "web", spec=target)
    assert not allowing_no_eviction([budget({"matchLabels": {"app": "web"}}), workload(), scaler])


def test_a_budget_looks_only_at_its_own_workloads(monkeypatch):
    calls = counting(monkeypatch, "matches")
    objects = [
        one for n in range(300) for one in (workload(f"w{n}"), budget({"matchLabels": {"app": f"w{n}"}}, f"b{n}"))
    ]
    assert (len(allowing_no_eviction(objects)), len(calls)) == (300, 300)


ASKS = {"resources": {"limits": {"telemetry/scheduling": "0"}}}


def test_pods_need_a_policy_of_their_namespace_and_the_resource(new):
    repo, calm = new(POOLS), {"telemetry-policy": "calm"}
    assert said(repo, workload(labels=calm, container=ASKS)) == ""
    assert "names calm, and shop has no such policy" in said(
        repo, workload(namespace="shop", labels=calm, container=ASKS)
    )
    assert "they lack the resource telemetry/scheduling" in said(repo, workload(labels=calm))
    assert "name no policy" in said(repo, workload(container=ASKS))
    repo.set("cells.one={pools: [a], policy: calm}")
    assert said(repo, workload(labels=calm | {"gitops-gen/cell": "one"})) == ""


def test_an_own_policy_needs_the_rights_of_tas(new):
    def policy(strategy, metric):
        rules = [{"metricname": metric, "operator": "GreaterThan", "target": 1}]
        return obj(
            "telemetry.intel.com/v1alpha1", "TASPolicy", "own", spec={"strategies": {strategy: {"rules": rules}}}
        )

    repo = new(POOLS)
    assert said(repo, policy("dontschedule", "load")) == ""
    assert "TAS may not read the metric heat" in said(repo, policy("dontschedule", "heat"))
    for strategy in ("deschedule", "labeling"):
        assert "Set addons.tas.values.labelNodes: true" in said(repo, policy(strategy, "load"))
    assert said(repo.set("addons.tas.values.labelNodes=true"), policy("deschedule", "load")) == ""
