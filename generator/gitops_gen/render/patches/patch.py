"""One patch: its values as the user meant them, and the places in an object that it writes."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from gitops_gen.errors import Location, Problem
from gitops_gen.support.kube.objects import dig, pointer_steps, strings
from gitops_gen.support.yamlio import Node

Fields = tuple[str, ...]  # the keys that lead to a value, without the positions in lists

DIRECTIVE = "$patch"
TEXT_MAPS = ("labels", "annotations")
FLAG_LISTS = ("extraArgs", "kubeletExtraArgs", "extraEnvs")
_TEXT_FIELDS = {*((name, "value") for name in (*FLAG_LISTS, "env")), ("files", "permissions")}
_IDENTIFYING = ("", "/apiVersion", "/kind", "/metadata", "/metadata/name", "/metadata/namespace")


@dataclass(frozen=True, eq=False)
class Patch:
    """One entry of `patches`. It always has a target."""

    body: Any  # a map for a strategic merge, and a list for JSON 6902
    target: dict[str, Any]
    at: Location
    options: Any = None
    node: Node | None = None  # None for an inline patch, whose lines are not those of a file
    is_generated: bool = False  # gitops-gen made it, to restore a setting

    @property
    def is_merge(self) -> bool:
        return isinstance(self.body, dict)

    @property
    def operations(self) -> list[dict[str, Any]]:
        return [step for step in self.body if isinstance(step, dict)] if isinstance(self.body, list) else []

    @functools.cached_property
    def renames(self) -> bool:
        """Return whether the patch can change the identity of an object."""
        steps = (step for step in self.operations if step.get("op") != "test")
        if any(step.get(key) in _IDENTIFYING for step in steps for key in ("path", "from")):
            return True
        return bool(dig(self.options, "allowNameChange") or dig(self.options, "allowKindChange"))

    @property
    def new_names(self) -> set[str]:
        """Return the names that the patch may give to an object."""
        given = [dig(self.body, "metadata", "name"), *(step.get("value") for step in self.operations)]
        return set(strings(given)) if self.renames else set()

    @functools.cached_property
    def places(self) -> dict[Fields, list[Any]]:
        """Return each place that the patch names, with the values that it gives there."""
        found: dict[Fields, list[Any]] = {}
        given = [(fields_of(step), step.get("value")) for step in self.operations]
        for start, value in [((), self.body)] if self.is_merge else given:
            for fields, part in walk(value, start):
                found.setdefault(fields, []).append(part)
        return found

    def replaces(self, fields: Fields) -> bool:
        """Return whether the patch explicitly replaces the list at `fields`, or something that holds the list."""
        above = [fields[:depth] for depth in range(len(fields) + 1)]
        if self.is_merge:
            return any(dig(part, DIRECTIVE) == "replace" for place in above for part in self.places.get(place, []))
        steps = (step for step in self.operations if step.get("op") in ("add", "replace"))
        return any(
            fields_of(step) in above and (fields_of(step) != fields or isinstance(step.get("value"), list))
            for step in steps
        )

    def problem(self, fields: Fields, message: str, hint: str = "") -> Problem:
        """Return a problem at the line that names `fields` or, if that line is unknown, at the patch."""
        node = _first(self.node, fields) if self.node else None
        return Problem(message, node.at if node else self.at, ".".join(fields[-2:]), hint)

    def with_body(self, body: Any) -> Patch:
        return replace(self, body=body)


def walk(data: Any, fields: Fields = ()) -> Iterator[tuple[Fields, Any]]:
    """Yield `data` and every value in it, each with its place. A list and its items have the same place."""
    yield fields, data
    if isinstance(data, dict):
        for key, value in data.items():
            yield from walk(value, (*fields, key))
    elif isinstance(data, list):
        for item in data:
            yield from walk(item, fields)


def fields_of(operation: dict[str, Any]) -> Fields:
    """Return the place that a JSON 6902 operation writes."""
    return tuple(step for step in pointer_steps(str(operation.get("path"))) if not re.fullmatch(r"-|-?\d+", step))


def body_of(node: Node) -> Any:
    """Return the patch as data. In fields that must be text, values such as `1.30` and `0644` keep their spelling."""
    if isinstance(node.value, dict):
        body = _values(node, ())
        # Kustomize requires a name, an apiVersion and a kind, even where the target makes them meaningless.
        if isinstance(metadata := body.get("metadata") or {}, dict):
            body["metadata"] = metadata | {"name": metadata.get("name") or "any"}
        return {"apiVersion": "v1", "kind": "Any"} | body
    operations = node.plain()
    for operation, item in zip(operations if node.items else [], node.items, strict=True):
        if value := item.get("value"):
            operation["value"] = _values(value, fields_of(operation))
    return operations


def as_text(node: Node) -> Any:
    """Return `node` as data in which numbers and booleans are text."""
    if isinstance(node.value, dict):
        return {key: as_text(child) for key, child in node.value.items()}
    if isinstance(node.value, list):
        return [as_text(child) for child in node.value]
    value = node.plain()
    return str(value).lower() if isinstance(value, bool) else value if value is None else node.value


def _values(node: Node, fields: Fields) -> Any:
    if isinstance(node.value, dict):
        return {key: _values(child, (*fields, key)) for key, child in node.value.items()}
    if isinstance(node.value, list):
        return [_values(child, fields) for child in node.value]
    is_label = len(fields) > 2 and fields[-3] == "metadata" and fields[-2] in TEXT_MAPS
    return as_text(node) if is_label or fields[-2:] in _TEXT_FIELDS else node.plain()


def _first(node: Node, fields: Fields) -> Node | None:
    if not fields:
        return node
    if child := node.fields.get(fields[0]):
        return _first(child, fields[1:])
    return next(filter(None, (_first(item, fields) for item in node.items)), None)
