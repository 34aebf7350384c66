"""References between keys: `${gitops-gen:PATH}` in a text stands for the value of another key."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gitops_gen.errors import InputError, Problem, did_you_mean
from gitops_gen.spec.layers.merge import Merged, entry_name
from gitops_gen.spec.list_keys import ROOT, child_of
from gitops_gen.spec.schema.load import Schema
from gitops_gen.spec.schema.validators import alternatives
from gitops_gen.support.yamlio import Node
from gitops_gen.support.yamlio.node import child_key

MARK = "${gitops-gen:"
_REFERENCE = re.compile(r"(\$?)\$\{gitops-gen:([^{}\n]*)(\}?)")
_LITERAL = f"To keep {MARK} as plain text, write: ${MARK}"
_DEEPEST, _MOST_ADDED = 20, 1_000_000  # limits on how deep references nest, and on the characters that they all add


def resolve(source: Node, schema: Schema) -> tuple[Node, list[Problem]]:
    """Return `source` with each reference replaced by its value, and the problems of the references."""
    if not any(MARK in text for text in _texts(source)):
        return source, []
    resolver = _Resolver(source, schema)
    return resolver.node(source), resolver.problems


def _texts(node: Node) -> Iterator[str]:
    if isinstance(node.value, str):
        yield node.value
    for child in (*node.fields.values(), *node.items, *(node.layers if isinstance(node, Merged) else ())):
        yield from _texts(child)


class _Resolver:
    def __init__(self, source: Node, schema: Schema) -> None:
        self.source, self.schema = source, schema
        self.problems: list[Problem] = []
        self._known: dict[str, Node] = {}
        self._added = 0

    def node(self, node: Node) -> Node:
        if isinstance(node.value, list):
            return replace(node, value=[self.node(item) for item in node.value])
        if isinstance(node.value, dict):
            # `KEY+` and `KEY-` are later applied from the layers, so the layers' references are replaced too.
            node = replace(node, layers=tuple(map(self._layer, node.layers))) if isinstance(node, Merged) else node
            return replace(node, value={key: self.node(child) for key, child in node.fields.items()})
        try:
            return self._scalar(node, ())
        except InputError as error:
            self.problems += [one for one in error.problems if one not in self.problems]
            return node

    def _layer(self, layer: Node) -> Node:
        lists = {key: self.node(child) for key, child in layer.fields.items() if child.items and key != "nodes"}
        return replace(layer, value=layer.fields | lists) if lists else layer

    def _scalar(self, node: Node, trail: tuple[str, ...]) -> Node:
        """Return `node` with its references replaced.

        A reference that stands alone keeps its value's type, so that a number stays a number in a chart's values.
        """
        if MARK not in node.text:
            return node
        if (alone := _REFERENCE.fullmatch(node.text)) and not alone[1] and not node.quoted:
            return replace(self._value(alone, node, trail), at=node.at, key=node.key)
        text = _REFERENCE.sub(lambda one: one[0][1:] if one[1] else self._value(one, node, trail).text, node.text)
        return replace(node, value=text, quoted=True)

    def _value(self, reference: re.Match[str], place: Node, trail: tuple[str, ...]) -> Node:
        path = reference[2].strip()
        if not reference[3]:
            raise InputError(place.problem(f"this {MARK} has no closing brace", _LITERAL))
        if path in trail:
            cycle = " -> ".join([*trail[trail.index(path) :], path])
            raise InputError(
                place.problem(
                    f"these keys refer to one another: {cycle}", "Replace one of the references with its value."
                )
            )
        if len(trail) >= _DEEPEST:
            raise InputError(
                place.problem(f"references are nested more than {_DEEPEST} deep", "Replace a reference with its value.")
            )
        if path not in self._known:
            self._known[path] = self._scalar(self._find(path, place), (*trail, path))
        self._added += len(self._known[path].text)
        if self._added > _MOST_ADDED:
            raise InputError(Problem(f"references add more than {_MOST_ADDED:,} characters", self.source.at))
        return self._known[path]

    def _find(self, path: str, place: Node) -> Node:
        if path == "namespace" and not self.source.text_at(path):
            return self._find("name", place)
        node, validator, walked = self.source, ROOT, ""
        for step in (step.replace("\\.", ".") for step in re.split(r"(?<!\\)\.", path)):
            is_entry = walked == "nodes"
            known = {entry_name(one): one for one in node.items} if is_entry else node.fields
            below = validator.validators[0] if is_entry else validator and child_of(self.schema, validator, step)
            if step not in known and (is_entry or below is None):
                hint = did_you_mean(step, [*known, *([] if is_entry else self._keys_of(validator))])
                raise InputError(place.problem(f"there is no key {child_key(walked, step)}", hint or _LITERAL))
            node, validator, walked = known.get(step) or Node("", place.at), below, child_key(walked, step)
        if node.is_null and validator and "default" in validator.kwargs:
            return Node.of(validator.kwargs["default"], place.at)
        if node.is_null:
            raise InputError(
                place.problem(f"{path} has no value", f"Set {path}, or replace the reference with a value.")
            )
        if not isinstance(node.value, str):
            raise InputError(place.problem(f"{path} is a map or a list", "Refer to a key that has a single value."))
        return node

    def _keys_of(self, validator: Any) -> list[str]:
        includes = (getattr(option, "include_name", "") for option in alternatives(validator))
        return [key for include in includes for key in self.schema.get(include, ())]
