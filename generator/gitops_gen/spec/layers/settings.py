"""`--set` and flags as layers, so that a problem names the flag that caused it."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any, NamedTuple

from gitops_gen.errors import InputError, Location, Problem
from gitops_gen.spec.layers.merge import ROLES
from gitops_gen.support import yamlio
from gitops_gen.support.yamlio import Node
from gitops_gen.support.yamlio.node import child_key
from gitops_gen.support.yamlio.scalars import resolve

_KEYS_WITH_DOTS = ("labels", "selector")


class Setting(NamedTuple):
    path: tuple[str, ...]
    value: Node

    @classmethod
    def of(cls, path: str, value: Any, source: str) -> Setting:
        """Return a setting from the flag or the question that messages call `source`."""
        if isinstance(value, str):
            _check_utf8(value, Location(source), path)
        return cls(tuple(path.split(".")), Node.of(value, Location(source), path))

    @classmethod
    def parse(cls, text: str, source: str = "--set") -> Setting:
        r"""Parse `KEY=VALUE`, with a dotted key and a YAML value. `\.` is a dot within a key's name."""
        at = Location(source)
        key, equals, value = text.partition("=")
        _check_utf8(key, at, key)
        steps = [step.replace("\\.", ".") for step in re.split(r"(?<!\\)\.", key.strip())]
        if not (equals and all(steps)):
            hint = f"For example, write: {source} nodes.general.replicas=5"
            raise InputError(Problem(f"a setting must have the form KEY=VALUE, but is {text!r}", at, hint=hint))
        return cls(_path(steps, at, key), _value(value, at, key))

    def layer(self) -> Node:
        node = self.value
        for depth in reversed(range(len(self.path))):
            step, key = self.path[depth], ".".join(self.path[:depth])
            node = Node([_entry(step, node)] if key == "nodes" else {step: node}, node.at, key)
        return node


def _check_utf8(text: str, at: Location, key: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError(Problem("this setting is not UTF-8 text", at, key, "Set your terminal to UTF-8.")) from None


def _path(steps: list[str], at: Location, key: str) -> tuple[str, ...]:
    if "[" in key or re.match(r"nodes\.[0-9]+(\.|$)", key):
        hint = f"Refer to an entry of nodes by its name. Give any other list in full, as in: {at.file} 'overlays=[dev]'"
        raise InputError(Problem("a key cannot hold an index", at, key, hint))
    if steps[0] == "nodes" and steps[2:] == ["name"]:
        raise InputError(
            Problem(
                "an entry of nodes cannot be renamed from the command line", at, key, "Edit the name in cluster.yaml."
            )
        )
    for depth, step in enumerate(steps[:-1], 1):
        if step in _KEYS_WITH_DOTS and "values" not in steps[:depth]:
            return (*steps[:depth], ".".join(steps[depth:]))
    return tuple(steps)


def _value(text: str, at: Location, key: str) -> Node:
    try:
        documents = yamlio.read_documents(text, at.file)
    except InputError as error:
        raise InputError(replace(error.problems[0], at=at, key=key)) from None
    if documents:
        return _placed(documents[0], at, key)
    is_null = bool(text.strip()) and resolve(text.strip()) is None  # otherwise it is empty, or looks like a comment
    return Node(text.strip(), at, key, quoted=not is_null)


def _placed(node: Node, at: Location, key: str) -> Node:
    if isinstance(node.value, dict):
        return Node({name: _placed(child, at, child_key(key, name)) for name, child in node.value.items()}, at, key)
    if isinstance(node.value, list):
        return Node([_placed(child, at, child_key(key, index)) for index, child in enumerate(node.value)], at, key)
    return replace(node, at=at, key=key)


def _entry(name: str, node: Node) -> Node:
    """Return the entry of `nodes` called `name`. A null disables the entry."""
    if not (node.is_null or node.fields):
        return node  # the schema reports the wrong type
    fields = {"role" if name in ROLES else "name": name} | ({"enabled": False} if node.is_null else {})
    return replace(node, value=Node.of(fields, node.at, node.key).fields | node.fields)
