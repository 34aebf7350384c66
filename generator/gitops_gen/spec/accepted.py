"""The ids of warnings, and which of the warnings `review.accept` lists.

An id is `warn:SUBJECT-DIGEST`. The digest covers what the warning is about and what it says, but neither its line
nor its hint. A warning that only one command can find has that command in its id, as in `warn:verify:SUBJECT-DIGEST`,
so that no other command reports the id as stale.
"""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, get_args

from gitops_gen.errors import Advice, Location, Problem, nearest_hint
from gitops_gen.support import paths
from gitops_gen.support.yamlio import Node

PREFIX = "warn:"
Scope = Literal["", "validate", "verify", "show", "fleet"]

_LONGEST_SUBJECT = 48
_LINE_OF_A_FILE = re.compile(r"(\.(?:ya?ml|json|j2|tpl|lock))(?::\d+){1,2}\b|\b(line) \d+")
_Names = dict[tuple[Location, str], str]


@dataclass(frozen=True)
class Sifted:
    """Warnings with their ids, and the entries of `review.accept` that could accept them."""

    found: list[Problem]
    entries: list[Node]

    @property
    def unread(self) -> list[Problem]:
        listed = {entry.text for entry in self.entries}
        return [warning for warning in self.found if warning.id not in listed]

    @property
    def unmatched(self) -> list[Node]:
        ids = {warning.id for warning in self.found}
        return [entry for entry in self.entries if entry.text not in ids]

    @property
    def shared(self) -> dict[str, bool]:
        """Return whether each entry from a fleet matches a warning here. It may be meant for another cluster."""
        ids = {warning.id for warning in self.found}
        return {entry.text: entry.text in ids for entry in self.entries if _is_from_a_fleet(entry)}

    @property
    def to_tell(self) -> list[Problem]:
        """Return the warnings that are not accepted, and a warning for each entry that accepts nothing."""
        unread = self.unread
        ids = [warning.id for warning in unread[:100]]  # each entry is compared with each of these ids
        own = (entry for entry in self.unmatched if not _is_from_a_fleet(entry))
        return [*unread, *(stale(entry.text, entry.at, ids) for entry in own)]


def sift(warnings: Iterable[Problem], settings: Node, scope: Scope = "") -> Sifted:
    """Give each warning its id, and return the warnings with the entries of `review.accept` in this scope.

    `settings` are the merged layers. `scope` is the only command that can find these warnings, if there is one.
    """
    listed = settings.get("review", "accept")
    entries = [entry for entry in (listed.items if listed else []) if _scope_of(entry.text) == scope]
    return Sifted(list(_with_ids(list(dict.fromkeys(warnings)), settings, scope)), entries)


def stale(entry: str, at: Location | None = None, ids: Iterable[str] = ()) -> Advice:
    remove = "Remove the entry. A warning gets a new id when its subject or its message changes."
    hint = "\n".join(filter(None, [nearest_hint(entry, ids), remove]))
    return Advice(f"{entry} matches no warning", at, "review.accept", hint)


def _scope_of(entry: str) -> str | None:
    """Return the scope in a warning's id, or None for the id of a blocked change, which `plan` judges."""
    if not entry.startswith(PREFIX):
        return None
    scope, colon, _ = entry.removeprefix(PREFIX).partition(":")
    return scope if colon and scope in get_args(Scope) else ""


def _is_from_a_fleet(entry: Node) -> bool:
    return entry.at.file == paths.INHERITED_FILE or entry.key.startswith(("defaults.", "groups.", "clusters["))


def _with_ids(warnings: list[Problem], settings: Node, scope: Scope) -> Iterator[Problem]:
    names: _Names = {}
    if warnings:
        _name_settings(settings, "", names)
    seen: Counter[str] = Counter()
    for warning in warnings:
        subject, file = _subject(warning, names)
        text = "\0".join([subject, file, _LINE_OF_A_FILE.sub(r"\1\2", warning.message)])
        digest = hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:8]
        words = re.sub(r"[^\w./]+", "-", subject or file or warning.message, flags=re.ASCII)
        name = f"{PREFIX}{scope + ':' if scope else ''}{words[:_LONGEST_SUBJECT].strip('-./')}-{digest}"
        seen[name] += 1
        yield replace(warning, id=name if seen[name] == 1 else f"{name}-{seen[name]}")


def _subject(warning: Problem, names: _Names) -> tuple[str, str]:
    """Return what the warning is about, and its file. A setting gets no file, since it may move to another layer."""
    key, at = warning.key, warning.at
    if not at:
        return key, ""
    for end in (len(key), *(index for index in reversed(range(len(key))) if key[index] in ".["), 0):
        if (name := names.get((at, key[:end]))) is not None:
            return name + key[end:], ""
    return key, at.file


def _name_settings(node: Node, name: str, names: _Names) -> None:
    """Record each setting's path in `names`. An item goes by its name, because a new item would shift its index."""
    names.setdefault((node.at, node.key), name)
    names[node.at, ""] = ""  # a key that nobody set is placed at the nearest key above it
    for key in sorted(node.fields):  # nodeDefaults thus comes before nodes, whose entries share its values
        _name_settings(node.fields[key], f"{name}.{key}" if name else key, names)
    for index, item in enumerate(node.items):
        called = item.text or item.text_at("name") or item.text_at("role") or item.text_at("path") or index
        _name_settings(item, f"{name}.{called}", names)
