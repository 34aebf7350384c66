"""Patches in a shape that the object cannot have: a map for a list, text for a number, or the fields of v1beta1."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from gitops_gen.errors import Advice, Problem
from gitops_gen.render.patches.merge_keys import Lists, is_cluster_api, keyed_lists, kind_of, schema_at
from gitops_gen.render.patches.patch import FLAG_LISTS, TEXT_MAPS, Fields, Patch, fields_of, walk
from gitops_gen.support.kube import definitions
from gitops_gen.support.kube.objects import Obj, dig, identity, pointer_steps

_KINDS = ("Cluster", "ClusterClass", "KubeadmControlPlaneTemplate", "KubeadmConfigTemplate")
_DIRECTIVES = ("$patch", "$retainKeys", "$setElementOrder/", "$deleteFromPrimitiveList/")
_NUMBER_OR_SHARE = ("maxSurge", "maxUnavailable", "maxInFlight", "unhealthyLessThanOrEqualTo")
_TYPES = {
    "array": "a list",
    "boolean": "true or false",
    "integer": "a number",
    "number": "a number",
    "object": "a map",
    "string": "text",
}
_AS_A_LIST = 'Write a list of items with a name and a value, as in: - {name: v, value: "3"}'
# For the last keys of a v1beta1 field's path: where v1beta2 has the field, or "" if v1beta2 does not have it.
_MOVED: dict[Fields, str] = {
    ("nodeDrainTimeout",): "deletion.nodeDrainTimeoutSeconds",
    ("nodeVolumeDetachTimeout",): "deletion.nodeVolumeDetachTimeoutSeconds",
    ("nodeDeletionTimeout",): "deletion.nodeDeletionTimeoutSeconds",
    ("machineHealthCheck",): "healthCheck",
    ("namingStrategy",): "naming",
    ("machineNamingStrategy",): "machineNaming",
    ("rolloutStrategy",): "rollout.strategy",
    ("rolloutBefore",): "rollout.before",
    ("rolloutAfter",): "rollout.after",
    ("remediationStrategy",): "remediation",
    ("machineDeployments", "strategy"): "rollout.strategy",
    ("machineDeployments", "template"): "bootstrap, infrastructure and metadata, without template",
    ("topology", "class"): "classRef.name",
    ("topology", "classNamespace"): "classRef.namespace",
    ("infrastructure", "ref"): "templateRef",
    ("controlPlane", "ref"): "templateRef",
    ("machineInfrastructure", "ref"): "templateRef",
    (
        "apiServer",
        "timeoutForControlPlane",
    ): "timeouts.controlPlaneComponentHealthCheckSeconds, under initConfiguration and joinConfiguration",
    ("discovery", "timeout"): "joinConfiguration.timeouts.tlsBootstrapSeconds",
    ("clusterConfiguration", "networking"): "network, in cluster.yaml",
    ("clusterConfiguration", "kubernetesVersion"): "kubernetesVersion, in cluster.yaml",
    ("clusterConfiguration", "clusterName"): "",
    ("infrastructureNamingStrategy",): "infrastructure.naming",
    ("bootstrapTokens", "ttl"): "ttlSeconds",
    ("useExperimentalRetryJoin",): "",
    **{(f"{part}Configuration", key): "" for part in ("cluster", "init", "join") for key in ("apiVersion", "kind")},
}


def mismatch(patch: Patch, objects: Iterable[Obj]) -> Problem | None:
    """Return a problem if a wrong shape is why Kustomize could not apply `patch` to one of `objects`."""
    for obj in objects:
        shapes = _shapes(obj)
        for fields, given in _shapes(patch.body).items() if patch.is_merge else []:
            expected = shapes.get(fields)
            if expected and expected.isdisjoint(given) and (expected | given) & {"a map", "a list"}:
                return _wrong_shape(patch, fields, min(expected), min(given))
        for operation in patch.operations:
            steps, fields = pointer_steps(str(operation.get("path"))), fields_of(operation)
            for depth, name in enumerate(fields[:-1], 1):
                if shapes.get(fields[:depth]) == {"a list"} and steps[steps.index(name) + 1] == fields[depth]:
                    hint = f"In the patch's path, follow {name} with an item's position, or with '-' to add an item."
                    item = f"\n{_AS_A_LIST}" if name in FLAG_LISTS else ""
                    return patch.problem(
                        fields[:depth], f"this field is a list, so it has no key {fields[depth]}", hint + item
                    )
            if moved := next(_moved(patch, obj, [fields[:depth] for depth in range(len(fields))]), None):
                return moved
    return None


def faults(original: Obj, patched: Obj, patches: list[Patch], lists: Lists, minor: int) -> Iterator[Problem]:
    """Yield the problems in `patched` that Kustomize let through, and that the API server would refuse or drop."""
    is_ours = is_cluster_api(patched) and patched["kind"] in _KINDS and patched["apiVersion"].endswith("/v1beta2")
    is_known = is_ours or kind_of(patched) in definitions.served_kinds(minor)
    before, after = _shapes(original), _shapes(patched)
    new = [fields for fields in after if not after[fields] <= before.get(fields, set())]
    culprits = {fields: patch for patch in patches for fields in patch.places}
    for fields in new:
        if not (fields and (patch := culprits.get(fields))):
            continue
        given, expected = min(after[fields] - before.get(fields, set())), min(before.get(fields, {""}))
        if fields[-1].startswith(_DIRECTIVES) and patch.is_merge:
            message = f"Kustomize does not act on {fields[-1]} here, and would write it into {identity(patched)}"
            problem = patch.problem(fields, message, "Give the whole list without this directive, or use a JSON patch.")
            yield problem if is_known else Advice(**vars(problem))
        elif not is_cluster_api(patched):
            types = schema_at(patched, fields, minor).get("type", [])
            declared = [shape for name, shape in _TYPES.items() if name in types]
            yield from [_wrong_shape(patch, fields, declared[0], given)] if declared and given not in declared else []
        elif {"variables", "patches", *TEXT_MAPS} & {*fields[:-1]}:  # their keys can be anything
            continue
        elif is_ours and fields[-1] in FLAG_LISTS and given != "a list":
            yield _wrong_shape(patch, fields, "a list", given)
        elif expected and fields[-1] not in _NUMBER_OR_SHARE:
            problem = _wrong_shape(patch, fields, expected, given)
            yield problem if is_ours else Advice(**vars(problem))  # a provider's field may take a number or text
        elif is_ours:
            yield from _moved(patch, patched, [fields])
    for patch in patches if is_known else []:
        for fields, keys, items in keyed_lists(patch.body if patch.is_merge else {}, patched, minor):
            if keys and fields not in lists and any(dig(item, keys[0]) is None for item in items):
                hint = _AS_A_LIST if fields[-1] in FLAG_LISTS else f"Set {keys[0]} in each item."
                yield patch.problem(fields, f"this list merges by {keys[0]}, but an item has no {keys[0]}", hint)


def _moved(patch: Patch, obj: Obj, places: list[Fields]) -> Iterator[Problem]:
    for fields in places if is_cluster_api(obj) and obj["kind"] in _KINDS else []:
        if (now := _MOVED.get(fields[-2:], _MOVED.get(fields[-1:]))) is not None:
            message = "this field belongs to Cluster API's v1beta1, but the object is v1beta2"
            yield patch.problem(fields, message, f"Use {now}." if now else "Remove this field.")


def _wrong_shape(patch: Patch, fields: Fields, expected: str, given: str) -> Problem:
    hint = ""
    if expected == "a list":
        hint = _AS_A_LIST if fields[-1] in (*FLAG_LISTS, "env") else "Start each item with '- '."
    elif not {expected, given} & {"a map", "a list"}:
        hint = "Put the value in quotes." if expected == "text" else "Write the value without quotes."
    return patch.problem(fields, f"expected {expected}, found {given}", hint)


def _shapes(data: Any) -> dict[Fields, set[str]]:
    """Return the shapes of the values under each key of the maps in `data`."""
    found: dict[Fields, set[str]] = {}
    for fields, part in walk(data):
        for key, value in part.items() if isinstance(part, dict) else []:
            if value is not None:
                found.setdefault((*fields, key), set()).add(_shape(value))
    return found


def _shape(value: Any) -> str:
    names = {dict: "a map", list: "a list", str: "text", bool: "true or false"}
    return next((name for kind, name in names.items() if isinstance(value, kind)), "a number")
