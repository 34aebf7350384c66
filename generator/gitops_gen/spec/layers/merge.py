"""The merging of layers. Maps merge, `nodes` merges by name, and any other value replaces the weaker value.

A written `null` replaces like any value, and the schema then reads it as absent, so `null` deletes a key.
`KEY+` and `KEY-` are applied later, when the schema says which keys are lists, so a merged map remembers its layers.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from gitops_gen.errors import InputError
from gitops_gen.support.yamlio import Node

_FLAG_MAPS = ("extraArgs", "kubeletArgs")
_OPAQUE = ("values", "settings")  # gitops-gen does not interpret what is below these keys
ROLES = ("control-plane", "worker", "external-load-balancer", "external-etcd")
SIZES = {"replicas": "autoscale", "autoscale": "replicas"}


@dataclass(frozen=True, slots=True)
class Merged(Node):
    """A map, and the maps that it was merged from, weakest first."""

    layers: tuple[Node, ...] = field(default=(), compare=False, repr=False)


def layers_of(node: Node) -> tuple[Node, ...]:
    return node.layers if isinstance(node, Merged) else (node,)


def merge_all(layers: Sequence[Node]) -> Node:
    return functools.reduce(merge, (_without_dashes(with_plain_nodes(layer)) for layer in layers))


def with_plain_nodes(layer: Node) -> Node:
    """Return `layer` with `nodes+` and `nodes-` merged into `nodes`. An item of `nodes-` disables its entry."""
    fields = dict(layer.fields)
    for key in ("nodes-", "nodes+"):
        if (change := fields.pop(key, None)) is None or change.is_null:
            continue
        if not isinstance(change.value, list):
            raise InputError(change.problem("the value must be a list", "Start each item with '- ', or write [a, b]."))
        entries = replace(change, value=[*map(_disabling, change.items)]) if key == "nodes-" else change
        if "nodes" not in fields or fields["nodes"].is_null:
            fields["nodes"] = entries
        elif isinstance(fields["nodes"].value, list):  # otherwise the schema reports the wrong type
            fields["nodes"] = _merge_nodes(fields["nodes"], entries)
    return replace(layer, value=fields) if fields.keys() != layer.fields.keys() else layer


def _disabling(item: Node) -> Node:
    return Node.of({"name": item.text or entry_name(item), "enabled": False}, item.at, item.key)


def merge(weaker: Node | None, stronger: Node, top: bool = True) -> Node:
    if weaker is None:
        return stronger
    if stronger.is_blank:  # an empty section changes nothing
        return weaker
    if not (isinstance(weaker.value, dict) and isinstance(stronger.value, dict)):
        return stronger
    fields = dict(weaker.value)
    for key, node in stronger.value.items():
        if top and key == "nodes" and key in fields and isinstance(node.value, list):
            fields[key] = _merge_nodes(fields[key], node)
        elif top and key == "nodeDefaults" and key in fields:
            fields[key] = merge_entry(fields[key], node)
        else:
            fields[key] = merge(fields.get(key), node, top=False)
    return Merged(fields, stronger.at, stronger.key, layers=(*layers_of(weaker), *layers_of(stronger)))


def entry_name(entry: Node) -> str:
    """Return the name of an entry of `nodes`, which defaults to its role."""
    return entry.text_at("name") or entry.text_at("role").lower()


def merge_entry(weaker: Node, stronger: Node) -> Node:
    """Merge two entries of `nodes`. `replicas` in the stronger entry drops `autoscale`, and the reverse."""
    replaced = {other for key, other in SIZES.items() if (size := stronger.get(key)) and not size.is_null}
    kept = {key: node for key, node in weaker.fields.items() if key not in replaced}
    return merge(replace(weaker, value=kept), stronger, top=False)


def _merge_nodes(weaker: Node, stronger: Node) -> Node:
    entries = list(weaker.items)
    unmatched = {entry_name(entry): index for index, entry in enumerate(entries)}
    for entry in stronger.items:
        index = unmatched.pop(entry_name(entry), None)  # a repeated name stays, so that a rule reports it
        if index is None:
            entries.append(entry)
        else:
            entries[index] = merge_entry(entries[index], entry)
    return replace(stronger, value=entries)


def _without_dashes(node: Node, key: str = "") -> Node:
    """Return `node` with `--flag` spelt `flag`, so that both spellings are one key across layers."""
    if key in _OPAQUE or isinstance(node.value, str):
        return node
    if isinstance(node.value, list):
        return replace(node, value=[_without_dashes(item) for item in node.value])
    if key not in _FLAG_MAPS:
        return replace(node, value={name: _without_dashes(item, name) for name, item in node.value.items()})
    flags: dict[str, Node] = {}
    for name, value in node.value.items():
        if (first := flags.setdefault(name.lstrip("-"), value)) is not value:
            message = f"this flag is also set on line {first.at.line}"
            raise InputError(value.problem(message, "Remove one of the two entries."))
    return replace(node, value=flags)
