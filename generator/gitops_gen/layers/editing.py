"""`--set` and flags: as a layer, for errors that name them, and as an edit that keeps the file's comments."""

from __future__ import annotations

import io
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from gitops_gen import yamlio
from gitops_gen.errors import InputError, Location, Problem
from gitops_gen.layers.merge import SIZES
from gitops_gen.yamlio import Node
from gitops_gen.yamlio.node import child_key
from gitops_gen.yamlio.scalars import needs_quotes, resolve

_ROLES = ("control-plane", "worker", "external-load-balancer", "external-etcd")
_KEYS_WITH_DOTS = ("labels", "selector")


class Setting(NamedTuple):
    path: tuple[str, ...]
    value: Node

    @classmethod
    def of(cls, path: str, value: Any, source: str) -> Setting:
        """A value from the flag or question that messages call `source`."""
        return cls(tuple(path.split(".")), Node.of(value, Location(source), path))

    @classmethod
    def parse(cls, text: str) -> Setting:
        r"""`KEY=VALUE`, with a dotted key and a YAML value. `\.` is a dot that does not separate."""
        key, equals, value = text.partition("=")
        steps = [step.replace("\\.", ".") for step in re.split(r"(?<!\\)\.", key.strip())]
        at = Location("--set")
        if not (equals and all(steps)):
            raise InputError(
                Problem(f"expected KEY=VALUE, found {text!r}", at, hint="as in: --set nodes.general.replicas=5")
            )
        if "[" in key or (steps[0] == "nodes" and "".join(steps[1:2]).isdecimal()):
            hint = "give an entry of nodes by its name, and any other list whole, as in: --set 'overlays=[dev]'"
            raise InputError(Problem("a key cannot hold an index", at, key, hint))
        if steps[0] == "nodes" and steps[2:] == ["name"]:
            raise InputError(Problem("an entry cannot be renamed this way", at, key, "edit the name in cluster.yaml"))
        if cut := next(
            (n + 1 for n, step in enumerate(steps[:-1]) if step in _KEYS_WITH_DOTS and "values" not in steps[:n]),
            0,
        ):
            steps[cut:] = [".".join(steps[cut:])]
        try:
            node, *_ = yamlio.read_documents(value, "--set") or [
                Node("null" if value.strip() else "", at, quoted=not value.strip())
            ]
        except InputError as error:
            raise InputError(Problem(error.problems[0].message, at, key, error.problems[0].hint)) from None
        return cls(tuple(steps), _placed(node, at, key))

    def layer(self) -> Node:
        node = self.value
        for depth in reversed(range(len(self.path))):
            key = ".".join(self.path[:depth])
            if depth == 1 and self.path[0] == "nodes":
                name = Node.of(_identifying(self.path[1]), node.at, node.key).fields
                entry = replace(
                    node,
                    value=name | (Node.of({"enabled": False}, node.at).fields if node.is_null else node.fields),
                )
                node = Node([entry if node.is_null or node.fields else node], node.at, key)
            else:
                node = Node({self.path[depth]: node}, node.at, key)
        return node


def _identifying(name: str) -> dict[str, str]:
    return {"role" if name in _ROLES else "name": name}


def _placed(node: Node, at: Location, key: str) -> Node:
    if isinstance(node.value, dict):
        return Node({name: _placed(child, at, child_key(key, name)) for name, child in node.value.items()}, at, key)
    if isinstance(node.value, list):
        return Node([_placed(child, at, child_key(key, n)) for n, child in enumerate(node.value)], at, key)
    return replace(node, at=at, key=key)


def edit(text: str, settings: Sequence[Setting]) -> str:
    """`text` with the settings merged in as layers merge."""
    if not settings:
        return text
    from ruamel.yaml import YAML

    editor = YAML()
    editor.preserve_quotes, editor.width = True, 4096
    indented = re.search(r"^nodes:.*\n(?:\s*#.*\n)*-", text, re.MULTILINE) is None
    editor.indent(mapping=2, sequence=4 if indented else 2, offset=2 if indented else 0)
    editor.representer.add_representer(
        type(None), lambda writer, _: writer.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    document = next((found for found in editor.load_all(_with_empty_sections(text)) if found is not None), None) or {}
    for setting in settings:
        _merge_into(document, setting.layer(), editor, top=True)
    stream = io.StringIO()
    editor.dump(document, stream)
    return stream.getvalue().replace(f": {_BLANK}", ":")


# An empty section says nothing and `null` deletes, but ruamel.yaml would read both as None.
_BLANK = "gitops-gen-blank"


def _with_empty_sections(text: str) -> str:
    lines = text.split("\n")
    pending = yamlio.read_documents(text, "")
    while pending:
        node = pending.pop()
        pending += [*node.fields.values(), *node.items]
        if node.is_blank:
            lines[node.at.line - 1] = re.sub(r":(?=\s*(#|$))", f": {_BLANK}", lines[node.at.line - 1], count=1)
    return "\n".join(lines)


def _merge_into(target: Any, layer: Node, editor: Any, *, top: bool = False) -> None:
    for key, node in layer.fields.items():
        current = target.get(key)
        if top and key == "nodes" and isinstance(current, list) and node.items:
            for entry in node.items:
                _merge_entry(current, entry, editor)
        elif isinstance(current, dict) and node.fields:
            target[key] = _unshared(current, inherited=key not in getattr(target, "_ok", target))
            _merge_into(target[key], node, editor)
        else:
            target[key] = _editable(node, editor)


def _merge_entry(entries: list[Any], entry: Node, editor: Any) -> None:
    name = entry.text_at("name") or entry.text_at("role")
    for index, current in enumerate(entries):
        if isinstance(current, dict) and str(current.get("name") or current.get("role")).lower() == name:
            entries[index] = current = _unshared(current, inherited=False)
            for size, other in SIZES.items():
                if entry.get(size) and other in current:
                    current[other] = None
            _merge_into(current, entry, editor)
            return
    entries.append(_editable(entry, editor))


def _unshared(mapping: Any, *, inherited: bool) -> Any:
    """A map that can be changed without changing its aliases."""
    anchor = getattr(mapping, "anchor", None)
    return dict(mapping.items()) if inherited or (anchor and anchor.value) else mapping


def _editable(node: Node, editor: Any) -> Any:
    from ruamel.yaml.scalarstring import DoubleQuotedScalarString

    if isinstance(node.value, dict):
        return {key: _editable(child, editor) for key, child in node.value.items()}
    if isinstance(node.value, list):
        return [_editable(child, editor) for child in node.value]
    if node.quoted:
        return (
            DoubleQuotedScalarString(node.value)
            if needs_quotes(node.value) or not node.value.isprintable()
            else node.value
        )
    # ruamel.yaml's own types keep the spelling of 0644 and 1.30.
    return node.value if isinstance(resolve(node.value), str) else editor.load(node.value or "null")
