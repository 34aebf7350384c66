"""The handling of `KEY+` and `KEY-` wherever the schema has a list. In a free-form map they are ordinary keys."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from yamale import validators as yamale

from gitops_gen.blueprint import Blueprint
from gitops_gen.errors import Problem
from gitops_gen.spec.layers import DEFAULT_PROVIDER, provider_name
from gitops_gen.spec.layers.lists import fold, spellings, split_key
from gitops_gen.spec.layers.merge import Merged, layers_of
from gitops_gen.spec.schema.load import Schema, load_schema
from gitops_gen.spec.schema.validators import Flags, alternatives, takes_list
from gitops_gen.support.yamlio import Node

ROOT = yamale.Include("cluster")


def resolve(source: Node, schema: Schema) -> tuple[Node, list[Problem]]:
    """Return `source` with every `KEY+` and `KEY-` applied, and the errors and warnings about those keys."""
    walk = _Walk(schema, is_whole=True)
    return walk.node(source, ROOT), walk.problems


def flatten(written: Node, schema: Schema) -> Node:
    """Return one layer that can be saved, and that has the same effect on weaker layers as those of `written`."""
    return _Walk(schema, is_whole=False).node(written, ROOT)


def has_changes(node: Node) -> bool:
    """Return whether any key in `node`, at any depth, ends in `+` or `-`."""
    below = (*node.fields.values(), *node.items)
    return any(split_key(key)[1] for key in node.fields) or any(map(has_changes, below))


def likely_schema(written: Node, blueprint: Blueprint) -> Schema:
    """Return the schema for settings that are not checked yet. An unknown provider counts as the default provider."""
    name = provider_name(written)
    return load_schema(blueprint, name if name in blueprint.subfolders("providers") else DEFAULT_PROVIDER)


def child_of(schema: Schema, validator: Any, key: str) -> Any:
    """Return the validator of `key` in a map that `validator` describes, or None."""
    for option in alternatives(validator):
        if isinstance(option, yamale.Include) and key in schema[option.include_name]:
            return schema[option.include_name][key]
        if type(option) is yamale.Map:
            return yamale.Any(*option.validators)
    return None


def is_list(schema: Schema, validator: Any, name: str) -> bool:
    """Return whether `name` is a list in a map that `validator` describes. Any flag can be a list."""
    return isinstance(validator, Flags) or any(
        isinstance(option, yamale.Include) and takes_list(schema[option.include_name].get(name))
        for option in alternatives(validator)
    )


class _Walk:
    def __init__(self, schema: Schema, is_whole: bool) -> None:
        self.schema, self.is_whole = schema, is_whole
        self.problems: list[Problem] = []

    def node(self, node: Node, validator: Any) -> Node:
        if validator is None or isinstance(node.value, str):
            return node
        if isinstance(node.value, list):
            lists = [option for option in alternatives(validator) if isinstance(option, yamale.List)]
            each = yamale.Any(*(option for one in lists for option in one.validators))
            return replace(node, value=[self.node(item, each) for item in node.value])
        fields = dict(node.value)
        for name in self._list_names(node, validator):
            fields = self._with_list(fields, node, name, validator)
        fields = {key: self.node(child, child_of(self.schema, validator, key)) for key, child in fields.items()}
        if self.is_whole:  # keep the layers, because some rules read the weaker ones
            return Merged(fields, node.at, node.key, layers=layers_of(node))
        return Node(fields, node.at, node.key)

    def _list_names(self, node: Node, validator: Any) -> list[str]:
        keys = [key for key, child in node.fields.items() if child.items or not isinstance(validator, Flags)]
        names = dict.fromkeys(split_key(key)[0] for key in keys)
        return [name for name in names if is_list(self.schema, validator, name) and name != "nodes"]

    def _with_list(self, fields: dict[str, Node], node: Node, name: str, validator: Any) -> dict[str, Node]:
        own = child_of(self.schema, validator, name)
        if self.is_whole and own and "default" in own.kwargs:
            node = Merged({}, node.at, layers=(Node.of({name: own.kwargs["default"]}, node.at), *layers_of(node)))
        folded = fold(node, name, is_flag=isinstance(validator, Flags))
        self.problems += [*folded.problems, *(folded.warnings() if own else [])]
        others = {key: child for key, child in fields.items() if key not in spellings(name)[1:]}
        if not (whole := folded.last and folded.as_list()):
            return others
        if not self.is_whole:
            return others | folded.as_fields()
        # A flag with no items left is deleted.
        return others | {name: whole if own or whole.items else Node.of(None, whole.at, whole.key)}
