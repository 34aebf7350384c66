"""The explanation of why a live pod is Pending, or why it is on its node."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from urllib.parse import quote

from gitops_gen.errors import InputError, Problem
from gitops_gen.features.telemetry.verdicts import Verdict, judge, metrics_of, ordered
from gitops_gen.review.explain import Explanation
from gitops_gen.support.kube import selectors
from gitops_gen.support.kube.conditions import condition, message_of
from gitops_gen.support.kube.objects import Obj, containers, dig, labels_of, map_at, maps_at
from gitops_gen.support.kube.taints import Taint
from gitops_gen.support.kube.updates_stored import Quantity
from gitops_gen.support.programs.kubectl import Kubectl, NotServedError

_POLICY_LABEL, _CELL_LABEL, _RESOURCE = "telemetry-policy", "gitops-gen/cell", "telemetry/scheduling"
_SECOND_SCHEDULER = "tas-scheduler"
_POLICY = ("telemetry.intel.com/v1alpha1", "TASPolicy")
_ENDPOINTS = ("discovery.k8s.io/v1", "EndpointSlice")
_METRICS = "/apis/custom.metrics.k8s.io/v1beta2/nodes/*"


def explain_pod(kubectl: Kubectl, namespace: str, name: str, *, waits_for_tas: bool) -> Explanation:
    """Explain where the pod may run. `waits_for_tas` says whether it stays Pending when TAS gives no answer."""
    if not (pod := kubectl.named(("v1", "Pod"), namespace, name)):
        hint = "Check the pod's name, and check that the kubeconfig is that of the workload cluster."
        raise InputError(Problem(f"{kubectl.title} has no pod {namespace}/{name}", hint=hint))
    labels, node = labels_of(pod), dig(pod, "spec", "nodeName")
    policy, cell = labels.get(_POLICY_LABEL), labels.get(_CELL_LABEL)
    has = f"{f'the cell {cell}' if cell else 'no cell'} and {f'the policy {policy}' if policy else 'no policy'}"
    found = Explanation(f"{_summary(pod)}\nThe pod has {has}.", policy, cell, node)
    found.nodes = ordered(_before_tas(pod, one, found.cell) for one in kubectl.objects([("v1", "Node")]))
    if found.cell and not any(key.endswith(f"/{found.cell}") for key in map_at(pod, "spec", "nodeSelector")):
        found.problems.append(
            f"The pod has the label of the cell {found.cell}, but not the cell's node selector. Create the pod "
            "again, or add the cell's component from rendered/cells to its manifest."
        )
    if (found.policy or _asks_for_tas(pod)) and (fault := _wrong_scheduler(kubectl, pod)):
        found.problems.append(fault)
        for verdict in found.nodes if _asks_for_tas(pod, more_than=0) else ():
            verdict.rule_out(
                f"The node does not have the resource {_RESOURCE}, which only the second scheduler ignores."
            )
    elif _asks_for_tas(pod):
        _with_tas(kubectl, namespace, found, waits_for_tas=waits_for_tas)
    elif found.policy:
        found.problems.append(
            f"The scheduler does not ask TAS about this pod, so the policy {found.policy} has no effect. "
            f"Give a container the limit {_RESOURCE}: 0."
        )
    return found


def _summary(pod: Obj) -> str:
    if node := dig(pod, "spec", "nodeName"):
        return (
            f"The pod is on the node {node}. The values below are current, "
            "and may differ from those by which the pod was placed."
        )
    said = message_of(condition(pod, "PodScheduled"))
    return (
        f"The pod is Pending. The scheduler says: {said}"
        if said
        else "The pod is Pending, and no scheduler has looked at it."
    )


def _asks_for_tas(pod: Obj, more_than: int = -1) -> bool:
    amounts = (
        dig(one, "resources", key, _RESOURCE) for one in containers(pod["spec"]) for key in ("limits", "requests")
    )
    return any(amount is not None and Quantity(amount).amount > more_than for amount in amounts)


def _wrong_scheduler(kubectl: Kubectl, pod: Obj) -> str:
    """Return what is wrong with the pod's scheduler, if anything. A second scheduler is the only one to ask TAS."""
    found = kubectl.objects([("apps/v1", "Deployment")], "", f"--field-selector=metadata.name={_SECOND_SCHEDULER}")
    if dig(pod, "spec", "schedulerName") != _SECOND_SCHEDULER:
        return f"The pod's scheduler does not ask TAS. Set its schedulerName to {_SECOND_SCHEDULER}." if found else ""
    if (
        dig(pod, "spec", "nodeName")
        or condition(pod, "PodScheduled")
        or any(dig(one, "status", "readyReplicas") for one in found)
    ):
        return ""
    return f"The scheduler {_SECOND_SCHEDULER} has no ready pod. Read the events and the log of its Deployment."


def _before_tas(pod: Obj, node: Obj, cell: str | None) -> Verdict:
    verdict = Verdict(node["metadata"]["name"])
    spec = {key: value for key, value in pod["spec"].items() if key != "nodeName"}
    labels = labels_of(node) | {"metadata.name": verdict.name}
    unmet = [sorted(one for one in term if not one.admits(labels.get(one.key))) for term in selectors.node_terms(spec)]
    for one in min(unmet, key=lambda requirements: (len(requirements), str(requirements))):
        if cell and one.key.endswith(f"/{cell}"):
            verdict.rule_out(f"The node is not in the cell {cell}.")
        else:
            has = f"the label {one.key}={labels[one.key]}" if one.key in labels else f"no label {one.key}"
            wanted = " ".join([one.key, one.operator, *sorted(one.values)])
            verdict.rule_out(f"The node has {has}, and the pod wants: {wanted}.")
    taints = [Taint(one["key"], one.get("value", ""), one["effect"]) for one in maps_at(node, "spec", "taints")]
    taints += (
        [Taint("node.kubernetes.io/unschedulable", "", "NoSchedule")] if dig(node, "spec", "unschedulable") else []
    )
    for taint in dict.fromkeys(taints):
        if taint.effect != "PreferNoSchedule" and not taint.is_tolerated_by(spec):
            verdict.rule_out(f"The pod does not tolerate the node's taint {taint}.")
    return verdict


def _with_tas(kubectl: Kubectl, namespace: str, found: Explanation, *, waits_for_tas: bool) -> None:
    policy = kubectl.named(_POLICY, namespace, found.policy) if found.policy else None
    breaks = list(_breaks(kubectl, namespace, found.policy, policy))
    outcome = "The pod stays Pending" if waits_for_tas else "The scheduler places the pod without a policy"
    found.problems += (f"{cause} {outcome} meanwhile. {action}" for cause, action in breaks)
    for node in found.nodes if breaks and waits_for_tas else ():
        node.rule_out("TAS gives the scheduler no answer.")
    if policy and not breaks:
        values = {metric: _values(kubectl, metric, found.problems) for metric in metrics_of(policy)}
        found.nodes = judge(policy, values, found.nodes)


def _breaks(kubectl: Kubectl, namespace: str, name: str | None, policy: Obj | None) -> Iterator[tuple[str, str]]:
    """Yield each reason why TAS does not answer, and what to do about it."""
    if not name:
        yield f"The pod asks for {_RESOURCE}, and names no policy.", f"Give the pod the label {_POLICY_LABEL}."
    elif not policy:
        yield (
            f"The namespace {namespace} has no policy {name}.",
            f"Add the namespace to telemetry.policies.{name}.namespace.",
        )
    slices = kubectl.objects([_ENDPOINTS], "", "--selector=kubernetes.io/service-name=tas-service")
    if not any(dig(one, "conditions", "ready") is not False for obj in slices for one in maps_at(obj, "endpoints")):
        yield "TAS is down: its Service has no ready pod.", "Read the events and the log of the Deployment tas."


def _values(kubectl: Kubectl, metric: str, problems: list[str]) -> dict[str, Decimal]:
    stale = "TAS keeps the last values that it read, if it ever read any."
    try:
        items = kubectl.raw(f"{_METRICS}/{quote(metric, safe='')}")["items"]
    except NotServedError as error:
        if "NotFound" not in str(error):
            problems.append(
                f"The metrics adapter does not answer for {metric}. "
                f"{stale} Read the logs of the adapter and of Prometheus."
            )
            return {}
        items = []
    if not items:
        problems.append(
            f"No node reports the metric {metric}. {stale} Check the metric's exporter and query, "
            "or give the metric a default."
        )
    return {item["describedObject"]["name"]: Quantity(item["value"]).amount for item in items}
