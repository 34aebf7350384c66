"""Checks that the finished pods and TASPolicies, which may be the user's own, get what they ask of TAS."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.errors import Problem, nearest_hint
from gitops_gen.state.subject import Subject
from gitops_gen.support.kube import rbac
from gitops_gen.support.kube.objects import Obj, containers, dig, labels_of, map_at, maps_at, pod_template

_LABEL, _RESOURCE, _CELL = "telemetry-policy", "telemetry/scheduling", "gitops-gen/cell"
_POLICY = ("telemetry.intel.com", "TASPolicy")


def pods_get_their_policy(subject: Subject) -> Iterator[Problem]:
    policies: dict[str, set[str]] = {}
    for manifest in subject.workload:
        if manifest.body["kind"] == _POLICY[1]:
            policies.setdefault(manifest.identity.namespace, set()).add(manifest.identity.name)
    has_tas, completing = bool(subject.spec and "tas" in subject.spec.addons), _completing_cells(subject)
    for manifest in subject.workload:
        if not (template := pod_template(manifest.body)):
            continue
        labels, namespace = map_at(template, "metadata", "labels"), manifest.identity.namespace
        name, known = labels.get(_LABEL), policies.get(namespace, set())
        is_completed, asks = str(labels.get(_CELL)) in completing, _asks_for_tas(template["spec"])
        if name is not None and str(name) not in known:
            near = nearest_hint(str(name), known) if len(known) <= 50 else ""
            hint = near or (
                f"Define the policy for the namespace {namespace} under telemetry.policies, "
                f"or remove the label and the resource {_RESOURCE}."
            )
            yield manifest.advice(f"its label {_LABEL} names {name}, and {namespace} has no such policy", hint)
        elif has_tas and not is_completed and name is not None and not asks:
            message = f"its pods are placed without the policy {name}, because they lack the resource {_RESOURCE}"
            yield manifest.advice(message, f'Give one container resources: {{limits: {{{_RESOURCE}: "0"}}}}')
        elif has_tas and not is_completed and name is None and asks:
            message = f"its pods ask for {_RESOURCE} and name no policy, which TAS answers with an error"
            yield manifest.advice(message, f"Add the label {_LABEL} to the pods, or remove the resource.")


def _completing_cells(subject: Subject) -> set[str]:
    """Return the cells whose pods get the policy's label and the TAS resource when they are admitted."""
    mutating = {m.identity.name for m in subject.workload if m.body["kind"] == "MutatingAdmissionPolicy"}
    cells = subject.spec.topology.cells if subject.spec else ()
    return {cell.name for cell in cells if cell.policy and f"cell-{cell.name}" in mutating}


def _asks_for_tas(pod: Obj) -> bool:
    return any(_RESOURCE in map_at(one, "resources", key) for one in containers(pod) for key in ("limits", "requests"))


def tas_may_enforce_its_policies(subject: Subject) -> Iterator[Problem]:
    policies = [m for m in subject.workload if m.body["kind"] == _POLICY[1] and m.identity[:2] == _POLICY]
    if not policies or not (roles := _roles_of_tas(subject)):
        return
    readable = {resource for role in roles for resource in rbac.granted(role, "get", "custom.metrics.k8s.io")}
    may_label = any(rbac.covers(rbac.granted(role, "patch", ""), "nodes") for role in roles)
    for manifest in policies:
        strategies = {name: maps_at(one, "rules") for name, one in map_at(manifest.body, "spec", "strategies").items()}
        if not may_label and (labelling := [name for name in ("deschedule", "labeling") if strategies.get(name)]):
            message = f"TAS may not label nodes, which it needs for {' and '.join(labelling)}"
            yield manifest.advice(message, "Set addons.tas.values.labelNodes: true")
        metrics = {str(rule["metricname"]) for rules in strategies.values() for rule in rules if rule.get("metricname")}
        for metric in sorted(metrics):
            if not rbac.covers(readable, f"nodes/{metric}"):
                hint = "Define the metric under telemetry.metrics, or list it in addons.tas.values.metrics."
                yield manifest.advice(f"TAS may not read the metric {metric}, so its rules never hold", hint)


def _roles_of_tas(subject: Subject) -> list[Obj]:
    """Return the ClusterRoles of TAS's service account, or none if TAS or any such role is not among the objects."""
    accounts = [
        (manifest.identity.namespace, template["spec"].get("serviceAccountName"))
        for manifest in subject.workload
        if labels_of(manifest.body).get("app.kubernetes.io/name") == "tas" and (template := pod_template(manifest.body))
    ]
    bound = [
        str(dig(manifest.body, "roleRef", "name"))
        for manifest in subject.workload
        if manifest.body["kind"] == "ClusterRoleBinding"
        and any((one.get("namespace"), one.get("name")) in accounts for one in maps_at(manifest.body, "subjects"))
    ]
    roles = {m.identity.name: m.body for m in subject.workload if m.body["kind"] == "ClusterRole"}
    return [roles[name] for name in bound] if all(name in roles for name in bound) else []


RULES = (pods_get_their_policy, tas_may_enforce_its_policies)
