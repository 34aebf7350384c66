"""A YAML value that remembers where and how it was written."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from gitops_gen.errors import Location, Problem
from gitops_gen.support.yamlio.scalars import resolve

KeyPath = Sequence[str | int]


def child_key(parent: str, step: str | int) -> str:
    """Return the dotted key of a child, as in `nodes[0].replicas`."""
    if isinstance(step, int):
        return f"{parent}[{step}]"
    return f"{parent}.{step}" if parent else step


@dataclass(frozen=True, slots=True)
class Node:
    """A map, a list, or a scalar's text. A schema decides later whether `1.30` is text or a number."""

    value: dict[str, Node] | list[Node] | str
    at: Location
    key: str = ""
    quoted: bool = False

    @classmethod
    def of(cls, data: Any, at: Location, key: str = "") -> Node:
        """Wrap plain data that came from `at`."""
        if isinstance(data, dict):
            return cls({k: cls.of(v, at, child_key(key, k)) for k, v in data.items()}, at, key)
        if isinstance(data, list):
            return cls([cls.of(v, at, child_key(key, i)) for i, v in enumerate(data)], at, key)
        if isinstance(data, str):
            return cls(data, at, key, quoted=True)
        return cls("null" if data is None else str(data).lower(), at, key)

    @property
    def fields(self) -> dict[str, Node]:
        """Return the entries of a map, or an empty map for any other node."""
        return self.value if isinstance(self.value, dict) else {}

    @property
    def items(self) -> list[Node]:
        """Return the items of a list, or an empty list for any other node."""
        return self.value if isinstance(self.value, list) else []

    @property
    def text(self) -> str:
        """Return a scalar as it is written, or an empty string for a map, a list or null."""
        return self.value if isinstance(self.value, str) and not self.is_null else ""

    @property
    def is_null(self) -> bool:
        return isinstance(self.value, str) and not self.quoted and resolve(self.value) is None

    @property
    def is_blank(self) -> bool:
        """Return whether the node is a key with nothing after it, as opposed to a written `null`."""
        return self.value == "" and not self.quoted

    def get(self, *path: str | int) -> Node | None:
        """Return the node at `path`, if there is one."""
        node, rest = self._descend(path)
        return None if rest else node

    def text_at(self, *path: str | int) -> str:
        """Return the scalar at `path`, or an empty string."""
        return node.text if (node := self.get(*path)) else ""

    def plain(self, unquoted: Callable[[str], Any] = resolve) -> Any:
        """Return the data that Kubernetes or Helm would read here."""
        if isinstance(self.value, dict):
            return {key: child.plain(unquoted) for key, child in self.value.items()}
        if isinstance(self.value, list):
            return [child.plain(unquoted) for child in self.value]
        return self.value if self.quoted else unquoted(self.value)

    def problem(self, message: str, hint: str = "", path: KeyPath = ()) -> Problem:
        """Return a problem at `path` below this node, placed at the deepest node on that path that was written."""
        node, rest = self._descend(path)
        key = node.key
        for step in rest:
            key = child_key(key, step)
        return Problem(message, node.at, key, hint)

    def _descend(self, path: KeyPath) -> tuple[Node, KeyPath]:
        node = self
        for depth, step in enumerate(path):
            if isinstance(step, str) and step in node.fields:
                node = node.fields[step]
            elif isinstance(step, int) and step < len(node.items):
                node = node.items[step]
            else:
                return node, path[depth:]
        return node, ()
