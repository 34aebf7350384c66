"""Which lists Kustomize merges by key, and the OpenAPI document that tells it so.

Kustomize knows no merge keys for custom kinds, and replaces their lists whole. So gitops-gen replaces Kustomize's
built-in document with its own. That document holds only the lists that a patch names, because Kustomize rebuilds every
list whose key it knows, and drops the items that repeat the key or lack it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from gitops_gen.render.patches.patch import DIRECTIVE, Fields, Patch
from gitops_gen.render.patches.targets import Index
from gitops_gen.support.kube import definitions
from gitops_gen.support.kube.lists import Use, lists_for
from gitops_gen.support.kube.objects import Obj, dig

Kind = tuple[str, str]  # apiVersion and kind
Keys = tuple[str, ...]  # empty for a list of single values, which merges as a set

_ROWS = lists_for(Use.PATCH)
_OTHER_KEY = {"subnets": "id"}  # on aws, a subnet has no name
# Items with the same key are still different if they differ in this field, which may be left out if it has this value.
# Kustomize could merge ports by two keys, but ignores the patch unless it and the object agree on giving a protocol.
_VARIANTS = {"ports": ("protocol", "TCP"), "unhealthyNodeConditions": ("type", "Ready")}


@dataclass
class MergedList:
    """A list that patches merge into."""

    keys: Keys
    items: list[Any] = field(default_factory=list)  # what the patches give for it
    variants: tuple[str, str] | None = None  # from `_VARIANTS`

    @property
    def key(self) -> str:
        """Return the key if there is exactly one, or else ""."""
        return self.keys[0] if len(self.keys) == 1 else ""

    def name_of(self, item: Any) -> str:
        """Return the text that distinguishes `item` from the other items of the list."""
        return repr([self.variant_of(item), *(dig(item, key) for key in self.keys)] if self.keys else item)

    def variant_of(self, item: Any) -> Any:
        """Return the item's value for the field in `variants`, or None if it is the default."""
        given = self.variants and dig(item, self.variants[0])
        return given if self.variants and given != self.variants[1] else None


Lists = dict[Fields, MergedList]


def kind_of(obj: Obj) -> Kind:
    return obj["apiVersion"], obj["kind"]


def is_cluster_api(obj: Obj) -> bool:
    return str(obj["apiVersion"]).rpartition("/")[0].endswith("cluster.x-k8s.io")


def schema_at(obj: Obj, fields: Fields, minor: int) -> dict[str, Any]:
    """Return the schema of a field of a built-in kind, or {} for any other kind."""
    known = definitions.definitions(minor)

    def followed(schema: Any) -> dict[str, Any]:
        found = schema if isinstance(schema, dict) else {}
        return {**found, **known.get(found.get("$ref", "").rpartition("/")[2], {})}

    schema = followed(known.get(definitions.served_kinds(minor).get(kind_of(obj), "")))
    for name in fields:
        schema = followed(schema.get("items", schema))
        schema = followed(dig(schema, "properties", name) or schema.get("additionalProperties"))
    return schema


def declared_keys(obj: Obj, fields: Fields, minor: int) -> Keys | None:
    """Return the keys of the list at `fields` in an object of this kind, or None if a patch replaces the list."""
    if is_cluster_api(obj):
        if (row := _ROWS.get(fields[-1])) and not row.key_in_class:
            return (row.key,)
        workers = ("spec", "workers") if obj["kind"] == "ClusterClass" else ("spec", "topology", "workers")
        return (row.key_in_class if len(workers) == 2 else row.key,) if row and fields[:-1] == workers else None
    schema = schema_at(obj, fields, minor)
    if "merge" not in schema.get("x-kubernetes-patch-strategy", ""):
        return None
    key = schema.get("x-kubernetes-patch-merge-key")
    return tuple(schema.get("x-kubernetes-list-map-keys") or filter(None, [key]))


def merged_lists(objects: list[Obj], patches: Iterable[Patch], minor: int, *, by_name: bool) -> dict[Kind, Lists]:
    """Return the lists that `patches` merge into. Without `by_name`, objects may be renamed, so targets are ignored."""
    index, found = Index(objects), dict[Kind, Lists]()
    for patch in patches:
        if patch.is_merge and any(isinstance(part, list) for parts in patch.places.values() for part in parts):
            reached = (objects[position] for position in index.named_by(patch.target if by_name else {}))
            for kind, obj in {kind_of(obj): obj for obj in reached}.items():
                for fields, keys, items in keyed_lists(patch.body, obj, minor):
                    found.setdefault(kind, {}).setdefault(fields, MergedList(keys)).items += items
    return {
        kind: {fields: fitted for fields, one in lists.items() if (fitted := _fitted(fields, one))}
        for kind, lists in found.items()
    }


def keyed_lists(data: Any, obj: Obj, minor: int, fields: Fields = ()) -> Iterator[tuple[Fields, Keys, list[Any]]]:
    """Yield each list in the patch `data` that merges in `obj`, with its keys and items.

    An item that is only a directive for the whole list is left out.
    """
    if isinstance(data, dict):
        for name, value in data.items():
            yield from keyed_lists(value, obj, minor, (*fields, name))
    elif isinstance(data, list) and (keys := declared_keys(obj, fields, minor)) is not None:
        yield fields, keys, [item for item in data if not (isinstance(item, dict) and item.keys() == {DIRECTIVE})]
        for item in data:
            yield from keyed_lists(item, obj, minor, fields)


def _fitted(fields: Fields, merged: MergedList) -> MergedList | None:
    """Return the list with the keys that the patches use, or None if their items have no key in common."""
    if not merged.keys:
        return merged
    for key in (merged.keys[0], _OTHER_KEY.get(fields[-1], "")):
        if all(dig(item, key) is not None for item in merged.items):
            if (variants := _VARIANTS.get(fields[-1])) and any(dig(item, variants[0]) for item in merged.items):
                return MergedList((key,), merged.items, variants)
            others = (other for other in merged.keys[1:] if any(dig(item, other) for item in merged.items))
            return MergedList((key, *others), merged.items)
    return None


def openapi(lists: dict[Kind, Lists]) -> dict[str, Any]:
    found = {}
    for (api_version, kind), of_kind in lists.items():
        group, _, version = api_version.rpartition("/")
        identity = {"x-kubernetes-group-version-kind": [{"group": group, "version": version, "kind": kind}]}
        found[f"{group}.{version}.{kind}"] = _map_schema(of_kind, ()) | identity
    return {"swagger": "2.0", "info": {"title": "gitops-gen", "version": "1"}, "paths": {}, "definitions": found}


def _map_schema(lists: Lists, above: Fields) -> dict[str, Any]:
    names = {fields[len(above)] for fields in lists if len(fields) > len(above) and fields[: len(above)] == above}
    return {"type": "object", "properties": {name: _schema(lists, (*above, name)) for name in sorted(names)}}


def _schema(lists: Lists, fields: Fields) -> dict[str, Any]:
    if fields not in lists:
        return _map_schema(lists, fields)
    schema = {"type": "array", "items": _map_schema(lists, fields), "x-kubernetes-patch-strategy": "merge"}
    keys = lists[fields].keys
    return schema | ({"x-kubernetes-patch-merge-key": keys[0], "x-kubernetes-list-map-keys": keys} if keys else {})
