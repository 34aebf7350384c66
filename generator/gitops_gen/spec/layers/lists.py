"""One list across the layers: `KEY` replaces it, `KEY-` takes items out, and `KEY+` adds items, in that order."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass, field, replace
from typing import Any

from gitops_gen.errors import Cause, Problem, nearest_hint
from gitops_gen.spec.layers.merge import layers_of
from gitops_gen.support import paths
from gitops_gen.support.kube.taints import Taint
from gitops_gen.support.yamlio import Node

COMMANDS = ("preKubeadmCommands", "postKubeadmCommands")
_EASILY_LOST = ("files", "overlays", "patches", *COMMANDS)
_LABEL_LENGTH = 60


def split_key(key: str) -> tuple[str, str]:
    """Return the list's name, and the key's suffix: `+`, `-` or ""."""
    return (key[:-1], key[-1]) if key.endswith(("+", "-")) else (key, "")


def spellings(name: str) -> tuple[str, str, str]:
    return name, f"{name}-", f"{name}+"


@dataclass
class Folded:
    """The combined changes that the layers of one map make to its list `name`."""

    name: str
    base: Node | None = None  # the strongest plain `KEY`; without one, `items` and `removed` wait for weaker layers
    last: Node | None = None  # the strongest `KEY+` or `KEY-` that applies after `base`
    items: list[Node] = field(default_factory=list)
    removed: list[Node] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    losses: list[tuple[Node, list[Node]]] = field(default_factory=list)  # each plain `KEY`, and what it replaced

    def as_list(self) -> Node | None:
        """Return the list as it is if no weaker layer exists."""
        return Node(self.items, self.last.at, self.last.key[:-1]) if self.last else self.base

    def as_fields(self) -> dict[str, Node]:
        """Return the keys of one layer that has the same effect as all the folded layers."""
        if self.base or not self.last:
            return {self.name: whole} if (whole := self.as_list()) else {}
        changes = {f"{self.name}-": self.removed, f"{self.name}+": self.items}
        return {key: replace(self.last, value=items) for key, items in changes.items() if items}

    def warnings(self) -> list[Problem]:
        """Return a warning for each plain `KEY` that drops inherited files, commands, patches or overlays."""
        found: list[Problem] = []
        kept = {_identity(self.name, item) for item in self.items}
        for written, replaced in self.losses if self.name in _EASILY_LOST else ():
            if lost := [_label(item) for item in replaced if _identity(self.name, item) not in kept]:
                message = f"this list replaces the inherited one, and so drops: {', '.join(lost)}"
                hint = f"Write {self.name}+ to add to the inherited list. Use {self.name}- to drop an item on purpose."
                found.append(Cause(message, written.at, written.key, hint))
        return found


def fold(parent: Node, name: str, *, is_flag: bool = False) -> Folded:
    """Combine what the layers of `parent` say about the list `name`. A flag's text is split at its commas."""
    folded = Folded(name)
    for layer in layers_of(parent):
        plain, minus, plus = (layer.fields.get(key) for key in spellings(name))
        replaced: list[Node] = []
        if plain and not plain.is_blank:
            replaced = folded.items
            folded.base, folded.last, folded.removed, folded.items = plain, None, [], _items_of(plain, is_flag)
        if minus and _can_apply(minus, folded):
            _remove(minus.items, folded, replaced)
            replaced = without(name, replaced, minus.items)
        if plus and _can_apply(plus, folded):
            folded.items = extended(name, folded.items, plus.items)
        if plain and not plain.is_blank:
            folded.losses = [] if plain.is_null else [*folded.losses, (plain, replaced)]
    return folded


def ever_listed(parent: Node, name: str) -> list[Node]:
    """Return each item that any layer lists, adds or takes out."""
    written = (layer.fields.get(key) for layer in layers_of(parent) for key in spellings(name))
    return [item for node in written if node for item in node.items]


def extended(name: str, items: list[Node], more: list[Node]) -> list[Node]:
    """Return `items` with `more` added.

    An item that is there already keeps its place and gets the new content. Only a command is added again.
    """
    result = list(items)
    places = {} if name in COMMANDS else {_identity(name, item): index for index, item in enumerate(items)}
    for item in more:
        if (index := places.pop(_identity(name, item), None)) is None:  # a repeat within `more` is for rules to judge
            result.append(item)
        else:
            result[index] = item
    return result


def without(name: str, items: list[Node], unwanted: list[Node]) -> list[Node]:
    return [item for item in items if not any(is_named(name, item, one) for one in unwanted)]


def is_named(name: str, item: Node, by: Node) -> bool:
    """Return whether `by`, an item of `KEY-`, names `item`. A map may be named by its path or some of its fields."""
    if by.fields and name != "files":
        return all(key in item.fields and _form(item.fields[key]) == _form(part) for key, part in by.fields.items())
    if name == "taints" and by.text:
        wanted, taint = Taint.parse(by.text), Taint.parse(item.text)
        return all(part in ("", own) for part, own in zip(wanted, taint, strict=True))
    return _identity(name, by) in (_identity(name, item), _identity(name, item.get("path") or item.get("name") or item))


def _can_apply(change: Node, folded: Folded) -> bool:
    if change.is_null:
        return False
    if not isinstance(change.value, list):
        folded.problems.append(
            change.problem("the value must be a list", "Start each item with '- ', or write [a, b].")
        )
    elif folded.base and folded.base.fields:
        message = f"{folded.name} is a map at {folded.base.at}, and this key can only change a list"
        folded.problems.append(
            change.problem(message, f"Write {folded.name} in full, or change a list inside the map.")
        )
    else:
        folded.last = change
    return folded.last is change


def _remove(unwanted: list[Node], folded: Folded, replaced: list[Node]) -> None:
    known = [*folded.items, *replaced]
    for one in unwanted:
        is_known = any(is_named(folded.name, item, one) for item in known)
        # A fleet has checked its own layers already, and inherited.yaml no longer has the items that they removed.
        if not (is_known or one.at.file == paths.INHERITED_FILE):
            message = f"the inherited list has no {_label(one)}, so this takes nothing out"
            hint = nearest_hint(_label(one), map(_label, known)) or "Remove this item."
            folded.problems.append(Cause(message, one.at, one.key, hint))
    folded.items = without(folded.name, folded.items, unwanted)
    folded.removed = [*folded.removed, *unwanted]


def _items_of(plain: Node, is_flag: bool) -> list[Node]:
    if not plain.text:
        return plain.items
    return [replace(plain, value=part, quoted=True) for part in plain.text.split(",")] if is_flag else [plain]


def _identity(name: str, item: Node) -> Any:
    if name == "files":
        return (item.get("path") or item).text or _form(item)
    if name == "taints" and item.text:
        return Taint.parse(item.text)._replace(value="")
    if name in ("overlays", "patches") and item.text:
        is_bundled = name == "overlays" and "/" not in item.text
        return is_bundled, posixpath.normpath(item.text)
    return _form(item)


def _form(node: Node) -> Any:
    """Return the value as it was written, without its location and its quotes."""
    if isinstance(node.value, dict):
        return frozenset((key, _form(child)) for key, child in node.value.items())
    return tuple(map(_form, node.value)) if isinstance(node.value, list) else node.value


def _label(item: Node) -> str:
    if path := item.text_at("path") or item.text_at("name"):
        return path
    text = " ".join((item.text or str(item.plain(str))).split())
    return text if len(text) <= _LABEL_LENGTH else f"{text[: _LABEL_LENGTH - 3]}..."
