"""What Cluster API's topology controller would make of the Cluster, its class and the templates."""

from __future__ import annotations

import contextlib
import copy
import fnmatch
import re
from dataclasses import dataclass
from typing import Any

from gitops_gen.checks import Subject
from gitops_gen.kube.cluster_api import AUTOSCALER_MAX, AUTOSCALER_MIN, kubeadm_spec
from gitops_gen.kube.objects import Obj, dig, map_at, maps_at, pointer_steps, texts_at
from gitops_gen.topology import Range

CONTROL_PLANE = "control plane"  # no MachineDeployment can have this name
COMPUTED = "computed by a ClusterClass patch"
_IF_SET = re.compile(r"\{\{ *if \.(\w+) *\}\}true\{\{ *end *\}\}")


@dataclass(frozen=True)
class MachineGroup:
    """The control plane, or one MachineDeployment. `machine` and `bootstrap` are whole, patched templates."""

    name: str
    pool: str
    entry: Obj  # in the Cluster's topology
    class_entry: Obj
    machine: Obj
    bootstrap: Obj

    @property
    def zone(self) -> str | None:
        return self.entry.get("failureDomain") or self.class_entry.get("failureDomain")

    @property
    def autoscale(self) -> Range | None:
        bounds = [str(dig(self.entry, "metadata", "annotations", key)) for key in (AUTOSCALER_MIN, AUTOSCALER_MAX)]
        return Range(*map(int, bounds)) if all(bound.isdecimal() for bound in bounds) else None

    @property
    def size(self) -> Range:
        replicas = self.entry.get("replicas")
        fixed = replicas if isinstance(replicas, int) else 1
        return self.autoscale or Range(fixed, fixed)

    @property
    def kubeadm(self) -> Obj:
        return kubeadm_spec(self.bootstrap)


@dataclass(frozen=True)
class Machines:
    cluster: Obj
    cluster_class: Obj
    infrastructure: Obj  # the patched cluster template
    groups: dict[str, MachineGroup]

    @property
    def name(self) -> str:
        return str(self.cluster["metadata"]["name"])

    @property
    def version(self) -> str:
        return str(dig(self.cluster, "spec", "topology", "version"))

    @property
    def control_plane(self) -> MachineGroup:
        return self.groups[CONTROL_PLANE]


def machines_of(subject: Subject) -> Machines | None:
    """Nothing if there is no Cluster of ours, as before the first commit."""
    cluster, cluster_class = (
        next((m.body for m in subject.cluster_api(kind) if "/resources/" not in m.origin.file), None)
        for kind in ("Cluster", "ClusterClass")
    )
    if not (cluster and cluster_class):
        return None
    templates = {(m.body["kind"], m.identity.name): m.body for m in subject.management}
    topology, spec = map_at(cluster, "spec", "topology"), map_at(cluster_class, "spec")

    def resolved(holder: Any, place: str, entry: Obj) -> Obj:
        reference = map_at(holder, "templateRef")
        template = templates.get(
            (str(reference.get("kind")), str(reference.get("name"))), {"apiVersion": "", "kind": ""}
        )
        settings = [*maps_at(topology, "variables"), *maps_at(entry, "variables", "overrides")]
        variables = {
            str(v.get("name")): dig(v, "schema", "openAPIV3Schema", "default") for v in maps_at(spec, "variables")
        }
        variables |= {str(variable.get("name")): variable.get("value") for variable in settings}
        return _patched(template, maps_at(spec, "patches"), place, variables)

    plane, entry = map_at(spec, "controlPlane"), map_at(topology, "controlPlane")
    machine, bootstrap = (
        resolved(holder, "controlPlane", entry) for holder in (plane.get("machineInfrastructure"), plane)
    )
    groups = {CONTROL_PLANE: MachineGroup(CONTROL_PLANE, CONTROL_PLANE, entry, plane, machine, bootstrap)}
    classes = {str(entry.get("class")): entry for entry in maps_at(spec, "workers", "machineDeployments")}
    for entry in maps_at(topology, "workers", "machineDeployments"):
        name, pool = str(entry.get("name")), str(entry.get("class"))
        of_class = classes.get(pool, {})
        machine, bootstrap = (
            resolved(of_class.get(part), f"class {pool}", entry) for part in ("infrastructure", "bootstrap")
        )
        groups[name] = MachineGroup(name, pool, entry, of_class, machine, bootstrap)
    return Machines(cluster, cluster_class, resolved(spec.get("infrastructure"), "infrastructureCluster", {}), groups)


def _patched(template: Obj, patches: list[Obj], place: str, variables: dict[Any, Any]) -> Obj:
    """Go templates are not evaluated. They are kept under `COMPUTED` with their inputs, so a change shows."""
    result = copy.deepcopy(template)
    for patch in patches:
        condition = str(patch.get("enabledIf", ""))
        simple = _IF_SET.fullmatch(condition)
        if simple and not variables.get(simple[1]):
            continue
        selected = (d for d in maps_at(patch, "definitions") if _selects(d.get("selector"), template, place))
        for operation in (operation for definition in selected for operation in maps_at(definition, "jsonPatches")):
            source = map_at(operation, "valueFrom")
            name, *fields = str(source.get("variable", "")).split(".")
            if (condition and not simple) or "template" in source or name == "builtin":
                text = f"{condition} {source}"
                inputs = {key: value for key, value in variables.items() if key in text}
                result.setdefault(COMPUTED, []).append([operation, condition, inputs])
            else:
                value = dig(variables.get(name), *fields) if source else operation.get("value")
                with contextlib.suppress(
                    LookupError, TypeError, ValueError, AttributeError
                ):  # the controller would stall
                    _apply(result, str(operation.get("op")), str(operation.get("path")), copy.deepcopy(value))
    return result


def _selects(selector: Any, template: Obj, place: str) -> bool:
    if (dig(selector, "apiVersion"), dig(selector, "kind")) != (template["apiVersion"], template["kind"]):
        return False
    names = texts_at(selector, "matchResources", "machineDeploymentClass", "names")
    return bool(dig(selector, "matchResources", place)) or any(
        fnmatch.fnmatchcase(place, f"class {name}") for name in names
    )


def _apply(target: Any, op: str, pointer: str, value: Any) -> None:
    *parents, last = pointer_steps(pointer)
    for step in parents:
        target = target[int(step) if isinstance(target, list) else step]
    if isinstance(target, list):
        target.insert(len(target) if last == "-" else int(last), value)
    elif op == "remove":
        del target[last]
    else:
        target[last] = value
