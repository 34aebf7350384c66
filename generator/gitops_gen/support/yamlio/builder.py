"""The one walk over libyaml's events, with the rules for tags, aliases, merge keys and nesting."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from yaml import (
    AliasEvent,
    CSafeLoader,
    DocumentStartEvent,
    MappingEndEvent,
    ScalarEvent,
    SequenceEndEvent,
    SequenceStartEvent,
)

from gitops_gen.errors import InputError, Location, Problem, raise_if_any
from gitops_gen.support.yamlio.limits import MAX_ALIASED_BYTES, MAX_ALIASED_NODES, MAX_DEPTH, TOO_DEEP
from gitops_gen.support.yamlio.node import Node, child_key

_STANDARD_TAG = re.compile(r"tag:yaml.org,2002:(str|int|float|bool|null|map|seq)")
_NOT_TEXT = re.compile("[\0\x7f-\x9f\ufffe\uffff]")  # Kustomize, for example, turns U+0085 into a space


class ExpansionError(InputError):
    """Aliases make the file too large for any reader."""


class Builder:
    """A builder of YAML documents: as plain data if `unquoted` gives the meaning of unquoted scalars, or else as nodes.

    Nodes are for what people write, so a duplicate key or a character that is not text is then a problem.
    `start` is always the event at which a value is placed: its key in a map, or else its own first event.
    """

    def __init__(self, data: bytes, name: str, unquoted: Callable[[str], Any] | None = None) -> None:
        self._next: Callable[[], Any] = CSafeLoader(data).get_event
        self._name = name
        self._unquoted = unquoted
        self._problems: list[Problem] = []
        self._anchors: dict[str, tuple[Any, bool]] = {}
        self._aliased = 0
        self._aliased_bytes = 0

    def documents(self) -> list[Any]:
        documents = []
        while (event := self._next()) is not None:
            if type(event) is DocumentStartEvent:
                first = self._next()
                documents.append(self._value(first, first, "", 0))
        raise_if_any(self._problems)
        return documents

    def _value(self, event: Any, start: Any, key: str, depth: int) -> Any:
        if self._unquoted and type(event) is ScalarEvent and not (event.tag or event.anchor):  # the fast path
            return event.value if event.style else self._unquoted(event.value)
        content, quoted = self._content(event, start, key, depth)
        if self._unquoted is None:
            return Node(content, self._at(start), key, quoted)
        return content if quoted or type(content) is not str else self._unquoted(content)

    def _content(self, event: Any, start: Any, key: str, depth: int) -> tuple[Any, bool]:
        """Return a scalar's text or a collection of values, and whether the scalar is quoted."""
        kind = type(event)
        if kind is AliasEvent:
            return self._alias(event.anchor, start, key, depth)
        if depth > MAX_DEPTH:
            raise InputError(Problem(TOO_DEEP, self._at(start)))
        if (tag := event.tag) and not _STANDARD_TAG.fullmatch(tag):
            hint = "Put text that starts with ! in quotes."
            self._report(f"the YAML tag {tag} is not supported", start, key, hint)
        found: tuple[Any, bool]
        if kind is ScalarEvent:
            found = event.value, tag.endswith(":str") if tag else bool(event.style)
            if self._unquoted is None and (odd := _NOT_TEXT.search(event.value)):
                message = f"this text holds U+{ord(odd[0]):04X}, which would not reach Kubernetes unchanged"
                self._report(message, start, key, "Remove the character.")
        elif kind is SequenceStartEvent:
            found = self._items(key, depth + 1), False
        else:
            found = self._fields(key, depth + 1), False
        if event.anchor:
            self._anchors[event.anchor] = found
        return found

    def _items(self, parent: str, depth: int) -> list[Any]:
        items: list[Any] = []
        while type(event := self._next()) is not SequenceEndEvent:
            items.append(self._value(event, event, child_key(parent, len(items)), depth))
        return items

    def _fields(self, parent: str, depth: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        while type(start := self._next()) is not MappingEndEvent:
            is_simple = self._unquoted and type(start) is ScalarEvent and not (start.tag or start.anchor)
            name, quoted = (start.value, start.style) if is_simple else self._content(start, start, parent, depth)
            if type(name) is not str:
                message = "YAML reads this text as a map whose key is a map or a list"
                hint = "Put text that starts with {{ or [ in quotes."
                raise InputError(Problem(message, self._at(start), parent, hint))
            key = child_key(parent, name)
            value = self._value(self._next(), start, key, depth)
            if name == "<<" and not quoted:
                merged = self._merged(_bare(value), start, key) | merged
            elif name in own and self._unquoted is None:
                message = f"this key is a duplicate of the key on line {own[name].at.line}"
                self._report(message, start, key, "Keep one of the two keys.")
            else:
                own[name] = value
        return merged | own if merged else own

    def _merged(self, content: Any, start: Any, key: str) -> dict[str, Any]:
        """Return the entries that a merge key brings. Of several maps, the first wins."""
        merged: dict[str, Any] = {}
        for source in map(_bare, content) if content and isinstance(content, list) else [content]:
            if isinstance(source, dict):
                merged = source | merged
            else:
                self._report("the merge key << takes only a map or a list of maps", start, key)
        return merged

    def _alias(self, anchor: str, start: Any, key: str, depth: int) -> tuple[Any, bool]:
        if anchor not in self._anchors:
            hint = "Define the anchor above and outside the alias, or put text that starts with * in quotes."
            message = f"the alias *{anchor} has no anchor &{anchor} whose value ends before it"
            raise InputError(Problem(message, self._at(start), key, hint))
        self._count(self._anchors[anchor][0], start, depth)
        return self._anchors[anchor]

    def _count(self, content: Any, start: Any, depth: int) -> None:
        """Count an alias's content against the limits, and raise InputError if it passes one.

        An alias shares its anchor's content, but whatever reads the result walks through that content again.
        """
        self._aliased += 1
        if depth > MAX_DEPTH:
            raise InputError(Problem(TOO_DEEP, self._at(start)))
        if self._aliased > MAX_ALIASED_NODES:
            raise self._past_limit(f"{MAX_ALIASED_NODES:,} values", start)
        self._aliased_bytes += sum(map(_size, content)) if isinstance(content, dict) else _size(content)
        if self._aliased_bytes > MAX_ALIASED_BYTES:
            raise self._past_limit(f"{MAX_ALIASED_BYTES >> 20} MiB of text", start)
        if isinstance(content, (dict, list)):
            for child in content.values() if isinstance(content, dict) else content:
                self._count(_bare(child), start, depth + 1)

    def _past_limit(self, limit: str, start: Any) -> InputError:
        return ExpansionError(Problem(f"the YAML aliases expand past the limit of {limit}", self._at(start)))

    def _report(self, message: str, start: Any, key: str, hint: str = "") -> None:
        self._problems.append(Problem(message, self._at(start), key, hint))

    def _at(self, event: Any) -> Location:
        return Location(self._name, event.start_mark.line + 1, event.start_mark.column + 1)


def _size(content: Any) -> int:
    """Return the size of a text in bytes, and 0 for anything else."""
    if not isinstance(content, str):
        return 0
    return len(content) if content.isascii() else len(content.encode(errors="replace"))


def _bare(value: Any) -> Any:
    return value.value if isinstance(value, Node) else value
