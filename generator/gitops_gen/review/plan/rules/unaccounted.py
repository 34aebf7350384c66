"""The fallback rule: a change to an object of Cluster API or of a provider is not safe unless another rule reads it."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.model.layout import CRS, SIDES
from gitops_gen.state import Machines, metadata
from gitops_gen.state.class_patches import failing_patch
from gitops_gen.state.comparison import Comparison, Key, Placed, State
from gitops_gen.state.diff import briefs
from gitops_gen.state.fields import without
from gitops_gen.state.findings import Change, Level
from gitops_gen.state.groups import plain
from gitops_gen.support.kube.cluster_api import CLUSTER_LABEL
from gitops_gen.support.kube.objects import Obj, dig, labels_of, map_at, maps_at, strings
from gitops_gen.support.kube.templates import is_template, without_hash

_EFFECT = "changes in a way that plan has no rule for"
_CHECK = "Check in the documentation of Cluster API or of the provider what this change does to a running cluster."
# `state.groups` reads these paths, and reports the parts that it does not understand.
_OF_ANY_CLUSTER = tuple(
    f"spec.topology.{path}" for path in ("controlPlane", "workers.machineDeployments", "workers.machinePools")
)
_OF_OUR_CLUSTER = (
    *(
        f"spec.clusterNetwork.{path}"
        for path in ("apiServerPort", "pods.cidrBlocks", "serviceDomain", "services.cidrBlocks")
    ),
    *("spec.paused", "spec.topology.variables.name", "spec.topology.variables.value", "spec.topology.version"),
)
_OF_OUR_CLASS = (
    *(f"spec.{path}" for path in ("controlPlane", "workers.machineDeployments", "workers.machinePools")),
    *(f"spec.infrastructure.{ref}.{key}" for ref in ("templateRef", "ref") for key in ("apiVersion", "kind", "name")),
)
_HARMLESS_IN_A_PATCH = (
    "description",
    *(f"definitions.selector.matchResources.{kind}Class.names" for kind in ("machineDeployment", "machinePool")),
)


def groups_change_unread(comparison: Comparison) -> Iterator[Change]:
    for pool in comparison.pools:
        pairs = ([{path: part for path, part in one.unread.items() if part} for one in pair] for pair in pool.kept)
        if causes := [cause for before, after in pairs for cause in briefs(before, after)]:
            yield pool.change(Level.DISRUPTIVE, _EFFECT, 0, causes, _CHECK)
        flaws = [flaw for old, new in pool.kept for flaw in new.flaws if flaw not in old.flaws]
        if flaws := flaws + [flaw for group in pool.added for flaw in group.flaws]:
            yield stall(pool.name, flaws)


def stall(subject: str, flaws: list[str]) -> Change:
    """Return the change for a class that the topology controller cannot apply, or may fail to apply."""
    causes = list(dict.fromkeys(flaws))
    if patches := sorted(set(filter(None, map(failing_patch, flaws)))):
        effect = "would stall Cluster API's topology controller, and no later change would reach the cluster"
        return Change(Level.BLOCKED, subject, effect, 0, causes, f"classPatch:{','.join(patches)}")
    check = "Check each cause. While Cluster API cannot apply the class, no later change reaches the cluster."
    return Change(Level.DISRUPTIVE, subject, "may stall Cluster API's topology controller", 0, causes, check=check)


def objects_change_unread(comparison: Comparison) -> Iterator[Change]:
    if comparison.is_another_provider:
        return
    before, after = (_by_stable_name(comparison, state) for state in (comparison.before, comparison.after))
    read_templates = _templates_read(comparison)
    for key in sorted(before.keys() | after.keys()):
        old, new, name = before.get(key), after.get(key), key[1]
        if name[:2] in plain.KINDS or (old and new and old.body == new.body):
            continue
        if old and new:
            yield from _edited(comparison, key, old, new, read_templates)
        elif not _is_inert(old or new) or (old and _is_still_named(comparison, old)):
            yield Change(Level.DISRUPTIVE, str(name), _EFFECT, 0, ["added" if new else "removed"], check=_CHECK)


def _edited(comparison: Comparison, key: Key, old: Placed, new: Placed, read: set[tuple[str, ...]]) -> Iterator[Change]:
    name, paths = key[1], _paths_read(comparison, new)
    if is_template(new.body):
        is_renamed = old.body["metadata"]["name"] != new.body["metadata"]["name"]
        edits = [] if is_renamed else briefs(old.body.get("spec"), new.body.get("spec"), "spec")
        if edits and name.kind.endswith("MachineTemplate") and not new.is_hashed:
            effect = "cannot be edited; give the edited template a new name, and update the references to it"
            check = "Check whether this provider allows the edit. Most refuse it, and the rest replace no machine."
            yield Change(Level.BLOCKED, str(name), effect, 0, edits, f"template:{name.kind}/{name.name}", check=check)
            return
        paths = ["spec"] if is_renamed or (*name[1:3], new.body["metadata"]["name"]) in read else []
    known = _annotations_read(comparison, new)
    # An imported Cluster gains this label, by which only its own ClusterResourceSets find it.
    known += [CLUSTER_LABEL] if new.body is comparison.new.cluster and CLUSTER_LABEL not in labels_of(old.body) else []
    before, after = (
        without(one.body, paths) | {"metadata": metadata.steering(one.body["metadata"], known)} for one in (old, new)
    )
    if new.body is comparison.new.cluster_class:
        is_inert = _templates_of(comparison.old) == _templates_of(comparison.new)
        before, after = _unread_of_class(before, after, is_inert=is_inert)
    if causes := briefs(before, after):
        yield Change(Level.DISRUPTIVE, str(name), _EFFECT, 0, causes, check=_CHECK)


def _by_stable_name(comparison: Comparison, state: State) -> dict[Key, Placed]:
    return {
        (side, name._replace(name=without_hash(name.name)) if one.is_hashed else name): one
        for (side, name), one in state.objects.items()
        if comparison.is_cluster_api((side, name))
    }


def _is_inert(one: Placed | None) -> bool:
    """Return whether adding or removing the object does nothing by itself.

    A template or a class does nothing until it is referred to, and neither is ever pruned.
    """
    return one is not None and (is_template(one.body) or one.body["kind"] == "ClusterClass" or one.folder == CRS)


def _is_still_named(comparison: Comparison, removed: Placed) -> bool:
    """Return whether a hashed template that left git is still referred to. No other text can equal its name."""
    specs = (body.get("spec") for body in comparison.after.bodies("management"))
    return removed.is_hashed and any(removed.body["metadata"]["name"] in strings(spec) for spec in specs)


def _paths_read(comparison: Comparison, new: Placed) -> list[str]:
    if new.body is comparison.new.cluster:
        return [*_OF_ANY_CLUSTER, *_OF_OUR_CLUSTER]
    if new.body is comparison.new.cluster_class:
        return list(_OF_OUR_CLASS)
    if new.folder == CRS:  # each add-on reports its own payloads
        return ["spec.resources"]
    if not comparison.new.has_topology and new.body["metadata"] is comparison.new.infrastructure.get("metadata"):
        return ["spec"]
    return list(_OF_ANY_CLUSTER) if new.body["kind"] == "Cluster" else []


def _annotations_read(comparison: Comparison, new: Placed) -> list[str]:
    if new.body is not comparison.new.cluster:
        return []
    at_once = str(map_at(new.body, "metadata", "annotations").get(metadata.CONCURRENCY, 1))
    return [metadata.PAUSED, *([metadata.CONCURRENCY] if at_once.isdecimal() and int(at_once) else [])]


def _unread_of_class(before: Obj, after: Obj, *, is_inert: bool) -> tuple[Obj, Obj]:
    """Return the parts of the old and the new ClusterClass that no other rule reads.

    A new variable does nothing unless it is required, and a patch is judged by what it does to each template. An edited
    patch that does nothing now is left in, because Cluster API may refuse it or apply it later.
    """
    old, new = ({str(one.get("name")): one for one in maps_at(side, "spec", "patches")} for side in (before, after))
    edited = [name for name in old if name in new] if is_inert else []
    declared = {str(variable.get("name")): variable for variable in maps_at(before, "spec", "variables")}

    def rest(side: Obj, patches: Obj) -> Obj:
        variables = [
            _as_declared(one, declared.get(str(one.get("name")))) for one in maps_at(side, "spec", "variables")
        ]
        return {
            **without(side, ["spec.patches", "spec.variables"]),
            "spec.patches": [without(patches[name], _HARMLESS_IN_A_PATCH) for name in edited],
            "spec.variables": [one for one in variables if str(one.get("name")) in declared or one.get("required")],
        }

    return rest(before, old), rest(after, new)


def _as_declared(variable: Obj, earlier: Obj | None) -> Obj:
    """Return `variable` without the properties that its schema has gained, unless a default would change its value."""
    old, new = (map_at(one, "schema", "openAPIV3Schema", "properties") for one in (earlier, variable))
    inert = (name for name in new if dig(new, name, "type") and dig(new, name, "default") is None)
    gained = [name for name in inert if old and name not in old]
    rest: Obj = without(variable, [f"schema.openAPIV3Schema.properties.{name}" for name in gained])
    return rest


def _templates_read(comparison: Comparison) -> set[tuple[str, ...]]:
    """Return the kind, namespace and name of each template whose whole spec another rule compares."""
    objects = (body for side in SIDES for body in comparison.after.bodies(side))
    by_name = {
        target
        for body in objects
        if body["kind"] in ("MachineDeployment", "MachinePool")
        for target in plain.referenced(body)
        if target[0] == "KubeadmConfigTemplate"
    }
    return by_name | {
        (template["kind"], str(dig(template, "metadata", "namespace")), str(dig(template, "metadata", "name")))
        for template in _templates_of(comparison.new)
    }


def _templates_of(machines: Machines) -> list[Obj]:
    groups = [*machines.groups.values(), *machines.machine_pools.values()]
    return [machines.infrastructure, *(template for group in groups for template in (group.machine, group.bootstrap))]


RULES = (groups_change_unread, objects_change_unread)
