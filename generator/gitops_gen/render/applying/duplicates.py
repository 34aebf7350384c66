"""Lists in which two items have the same key. A create accepts many such lists, but a server-side apply refuses all."""

from __future__ import annotations

import json
from collections import defaultdict
from typing import Any

from gitops_gen.errors import Problem, raise_if_any
from gitops_gen.model.build import LAYERS, Build, Deliverable, Manifest
from gitops_gen.support.kube import definitions
from gitops_gen.support.kube.objects import Obj, dig, map_at, maps_at, of_kind, texts_at

_METADATA = {"$ref": "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"}
_HINT = "Keep only one of these items, or give each item a different key."
# In Kubernetes' built-in kinds, the key of every keyed list includes one of these fields.
_LEADING_KEYS = frozenset(
    {"containerPort", "devicePath", "ip", "mountPath", "name", "port", "reason", "topologyKey", "type", "uid"}
)
_KEY_DEFAULTS = {"protocol": "TCP"}  # Kubernetes' definitions come without their defaults


def resolve(build: Build) -> Build:
    """Merge repeated items where that keeps the meaning, and raise InputError for the others.

    Objects that a ClusterResourceSet delivers are left alone, because it accepts repeated items.
    """
    minor = definitions.nearest_minor(build.config.version)
    custom = _custom_schemas([manifest.body for manifest in build.manifests()])
    problems: list[Problem] = []

    def resolved(deliverable: Deliverable, manifest: Manifest) -> Manifest:
        body, kind = manifest.body, (manifest.body["apiVersion"], manifest.body["kind"])
        is_exempt = deliverable.name in LAYERS or deliverable.delivery == "crs" or manifest.verbatim is not None
        if is_exempt or body["kind"] == "CustomResourceDefinition" or not (kind in custom or _may_repeat(body)):
            return manifest
        name = definitions.served_kinds(minor).get(kind)
        walk = _Walk(definitions.definitions(minor))
        body = walk.through(body, {"$ref": name} if name else custom.get(kind, {}), "")
        if not deliverable.can_change(manifest):  # Helm 3 accepts the object, so this is only a warning
            found = [*walk.resolved, *walk.conflicts]
            problems.extend(manifest.advice(f"{text}, which Helm 4 refuses to apply", _HINT) for text in found)
            return manifest
        problems.extend(
            manifest.problem(f"{text}, which a server-side apply refuses", _HINT) for text in walk.conflicts
        )
        return manifest.with_body(body)

    build = build.with_manifests(resolved)
    return build.with_warnings(raise_if_any(problems))


def _may_repeat(data: Any) -> bool:
    """Return whether a list in `data` may repeat a key.

    This quick test saves comparing most built-in objects with their schemas. It never misses a repeat.
    """
    if isinstance(data, dict):
        return any(_may_repeat(value) for value in data.values() if isinstance(value, dict | list))
    if not isinstance(data, list):
        return False
    maps = [item for item in data if isinstance(item, dict)]
    marks = [str(item) for item in data if not isinstance(item, dict)]
    marks += [f"{key}={item[key]}" for item in maps for key in _LEADING_KEYS.intersection(item)]
    return len(set(marks)) < len(marks) or any(map(_may_repeat, maps))


def _custom_schemas(objects: list[Obj]) -> dict[tuple[str, str], Obj]:
    found = {}
    for crd in of_kind(objects, "CustomResourceDefinition"):
        for version in maps_at(crd, "spec", "versions"):
            kind = f"{dig(crd, 'spec', 'group')}/{version.get('name')}", str(dig(crd, "spec", "names", "kind"))
            fields = map_at(version, "schema", "openAPIV3Schema", "properties")
            found[kind] = {"properties": fields | {"metadata": _METADATA}}
    return found


class _Walk:
    """One pass through an object and its schema, which merges repeated items. Unchanged parts are not copied."""

    def __init__(self, known: dict[str, Any]) -> None:
        self._known = known
        self.resolved: list[str] = []
        self.conflicts: list[str] = []

    def through(self, data: Any, schema: Any, path: str) -> Any:
        if not (isinstance(data, dict | list) and (schema := self._schema(schema))):
            return data
        before = len(self.resolved)
        result: Any
        if isinstance(data, dict):
            fields, others = map_at(schema, "properties"), schema.get("additionalProperties")
            result = {key: self.through(value, fields.get(key, others), f"{path}.{key}") for key, value in data.items()}
        else:
            result = [self.through(item, schema.get("items"), f"{path}[{place}]") for place, item in enumerate(data)]
            if len(data) > 1 and schema.get("x-kubernetes-list-type") in ("map", "set"):
                result = self._unique(result, schema, path.lstrip("."))
        return data if len(self.resolved) == before else result

    def _schema(self, schema: Any) -> Obj:
        reference = dig(schema, "$ref")
        return map_at(self._known.get(str(reference).rpartition("/")[2]) if reference else schema)

    def _unique(self, items: list[Any], schema: Obj, path: str) -> list[Any]:
        places = defaultdict(list)
        for place, item in enumerate(items):
            places[self._key(item, schema)].append(place)
        kept = dict(enumerate(items))
        for key, same in places.items():
            if len(same) > 1 and key is not None:
                one = _as_one(items, same, path.rpartition(".")[2])
                (self.resolved if one else self.conflicts).append(f"{path} has {key} more than once")
                for place in same if one else ():
                    del kept[place]
                kept |= one
        return [kept[place] for place in sorted(kept)]

    def _key(self, item: Any, schema: Obj) -> str | None:
        if not (keys := texts_at(schema, "x-kubernetes-list-map-keys")):
            return item if isinstance(item, str) else json.dumps(item, sort_keys=True)
        fields = map_at(self._schema(schema.get("items")), "properties")
        defaults = {key: map_at(fields, key).get("default", _KEY_DEFAULTS.get(key)) for key in keys}
        values = [defaults[key] if dig(item, key) is None else item[key] for key in keys]
        return None if values.count(None) == len(keys) else "/".join(map(str, values))


def _as_one(items: list[Any], places: list[int], field: str) -> dict[int, Any]:
    """Return the one item that means the same as the items at `places`, keyed by its position, or {} if none does."""
    first, last = places[0], places[-1]
    same = [items[place] for place in places]
    if field == "env":  # The last entry wins, but a `$(NAME)` before it reads an earlier entry.
        reference = f"$({dig(items[first], 'name')})"
        if not any(reference in str(dig(item, "value")) for item in items[first + 1 : last + 1]):
            return {last: items[last]}
        if "$(" in str(dig(items[first], "value")):
            return {}
    if field == "hostAliases" and all(isinstance(item, dict) for item in same):
        names = dict.fromkeys(name for item in same for name in texts_at(item, "hostnames"))
        return {first: same[0] | {"hostnames": list(names)}}
    filled = [_KEY_DEFAULTS | item if isinstance(item, dict) else item for item in same]
    return {first: same[0]} if all(item == filled[0] for item in filled) else {}
