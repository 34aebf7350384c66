"""Differences field by field. Named items are compared by name, and a new order is a difference of its own."""

from __future__ import annotations

import difflib
import json
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from gitops_gen.support.kube.lists import Use, lists_for
from gitops_gen.support.kube.objects import Identity

_ITEM_KEYS = tuple(dict.fromkeys(key for row in lists_for(Use.DIFF).values() for key in row.keys))
_SHOWN = 80


class FieldDiff(NamedTuple):
    """A field that differs. `before` or `after` is None where the field is absent."""

    path: str
    before: Any
    after: Any

    @property
    def is_text(self) -> bool:
        return any(isinstance(side, str) and "\n" in side.strip() for side in (self.before, self.after))

    def brief(self) -> str:
        before, after = (_as_text(side) for side in (self.before, self.after))
        if self.is_text or max(len(before), len(after)) > _SHOWN:
            return f"{self.path} {'added' if self.before is None else 'removed' if self.after is None else 'changed'}"
        return f"{self.path} {before} -> {after}"

    def lines(self) -> list[str]:
        """Return the lines of a unified diff, each of which starts with `+`, `-` or a space."""
        if not self.is_text:
            sides = (("-", self.before), ("+", self.after))
            return [f"{sign} {self.path}: {_as_text(value)}" for sign, value in sides if value is not None]
        before, after = (str(side or "").splitlines() for side in (self.before, self.after))
        hunks = list(difflib.unified_diff(before, after, n=1, lineterm=""))[3:]
        return [
            f"  {self.path}:",
            *("    ..." if line.startswith("@@") else f"{line[0]}   {line[1:]}" for line in hunks),
        ]


class ObjectDiff(NamedTuple):
    side: str
    identity: Identity  # for a template, the name has no hash
    action: str  # added, removed or changed
    fields: list[FieldDiff]

    @property
    def title(self) -> str:
        return f"{self.identity} {self.action}"

    def as_json(self) -> dict[str, Any]:
        fields = [field._asdict() for field in self.fields]
        return {"cluster": self.side, **self.identity._asdict(), "action": self.action, "fields": fields}


def field_diffs(before: Any, after: Any, path: str = "") -> Iterator[FieldDiff]:
    if before == after and type(before) is type(after):
        return
    old, new = _parts(before), _parts(after)
    are_lists = isinstance(before, list) and isinstance(after, list)
    if old is None or new is None or not (old or new):
        yield from _item_diffs(before, after, path) if are_lists else [FieldDiff(path, before, after)]
        return
    for step in old | new:
        yield from field_diffs(old.get(step), new.get(step), f"{path}{step}".lstrip("."))
    if are_lists:
        yield from _order_diff(path, [step[1:-1] for step in old if step in new], [s[1:-1] for s in new if s in old])


def briefs(before: Any, after: Any, path: str = "") -> list[str]:
    return [diff.brief() for diff in field_diffs(before, after, path)]


def _item_diffs(before: list[Any], after: list[Any], path: str) -> Iterator[FieldDiff]:
    """Compare lists of unnamed items. Maps that keep their positions are compared by field, and other items whole."""
    (kept_before, gone), (kept_after, new) = _split(before, after), _split(after, before)
    changed = [(place, old, now) for place, (old, now) in enumerate(zip(before, after, strict=False)) if old != now]
    if len(before) == len(after) and len(changed) == len(gone) and all(isinstance(item, dict) for item in gone + new):
        for place, old, now in changed:
            yield from field_diffs(old, now, f"{path}[{place}]")
        return
    if gone or new:
        yield FieldDiff(path, gone or None, new or None)
    yield from _order_diff(path, kept_before, kept_after)


def _split(items: list[Any], others: list[Any]) -> tuple[list[Any], list[Any]]:
    """Split `items` into those that have a counterpart in `others`, counting repeats, and the rest."""
    left = Counter(json.dumps(item, sort_keys=True) for item in others)
    shared: list[Any] = []
    rest: list[Any] = []
    for item in items:
        left[key := json.dumps(item, sort_keys=True)] -= 1
        (shared if left[key] >= 0 else rest).append(item)
    return shared, rest


def _order_diff(path: str, before: list[Any], after: list[Any]) -> Iterator[FieldDiff]:
    if before != after:
        yield FieldDiff(f"{path} (order)", before, after)


def _parts(data: Any) -> dict[str, Any] | None:
    """Return the parts of a map, or of a list of named items, keyed by the path step that leads to each part."""
    if data is None or isinstance(data, dict):
        return {f".{key}": value for key, value in (data or {}).items()}
    if not (isinstance(data, list) and all(isinstance(item, dict) for item in data)):
        return None
    for key in _ITEM_KEYS:
        by_key = {str(item[key]): {k: v for k, v in item.items() if k != key} for item in data if key in item}
        if len(by_key) == len(data):
            return {
                f"[{name}]": rest["value"] if rest.keys() == {"value"} else rest or name
                for name, rest in by_key.items()
            }
    return None


def _as_text(value: Any) -> str:
    if value is None:
        return "(none)"
    is_bare = isinstance(value, str) and value and value.isprintable() and value == value.strip()
    return value if is_bare else json.dumps(value, ensure_ascii=False)
