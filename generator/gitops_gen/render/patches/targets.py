"""Which objects a patch's target may match. Only Kustomize knows for certain, so a doubtful case counts as a match."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any

from gitops_gen.support.kube.objects import Obj, annotations_of, identity, labels_of

_LITERAL = re.compile(r"(?:[-\w:]|\\[^\w\s])+")
_SAME_IN_GO = re.compile(r"(?:[-\w:.*+|()^$/]|\\[^\w\s]|\[\^?[-\w.]+\])+", re.ASCII)
_EQUALITY = re.compile(r"\s*([-\w./]+)\s*==?\s*([-\w.]+)\s*")
_SELECTORS = {"labelSelector": labels_of, "annotationSelector": annotations_of}


class Index:
    """An index of objects by name, so that a patch of one object costs the same however many objects there are."""

    def __init__(self, objects: Sequence[Obj]) -> None:
        self._objects = objects
        self._by_name: dict[str, list[int]] = {}
        for position, obj in enumerate(objects):
            self._by_name.setdefault(obj["metadata"]["name"], []).append(position)

    def named_by(self, target: dict[str, Any]) -> list[int]:
        """Return the positions of the objects whose group, kind and name fit `target`, whatever their labels."""
        name = literal(target.get("name"))
        positions: Iterable[int] = self._by_name.get(name, []) if name else range(len(self._objects))
        return [position for position in positions if _fits(target, self._objects[position])]


def target_of(group: str, kind: str, namespace: str, name: str) -> dict[str, str]:
    parts = {"group": group, "kind": kind, "namespace": namespace, "name": name}
    return {key: re.sub(r"[^-\w:]", r"\\\g<0>", text) for key, text in parts.items() if text}


def literal(pattern: object) -> str:
    """Return the only text that `pattern` matches, or "" if it may match several."""
    return re.sub(r"\\(.)", r"\1", pattern) if isinstance(pattern, str) and _LITERAL.fullmatch(pattern) else ""


def may_match(pattern: object, text: str) -> bool:
    if not (isinstance(pattern, str) and _SAME_IN_GO.fullmatch(pattern)):
        return True
    try:
        return re.fullmatch(pattern, text) is not None
    except re.error:
        return True


def has_selector(target: dict[str, Any]) -> bool:
    """Return whether the target selects by labels or annotations, which an earlier patch may change."""
    return not target.keys() <= {"group", "version", "kind", "namespace", "name"}


def may_select(target: dict[str, Any], obj: Obj) -> bool:
    """Return whether `obj`, as it is now, satisfies each `key=value` in the target's selectors."""
    for field, read in _SELECTORS.items():
        for term in filter(None, map(_EQUALITY.fullmatch, str(target.get(field)).split(","))):
            value = read(obj).get(term[1], "")
            # Kustomize adds such annotations itself.
            if isinstance(value, str) and value != term[2] and "config.k" not in term[1]:
                return False
    return True


def _fits(target: dict[str, Any], obj: Obj) -> bool:
    group, kind, _, name = identity(obj)
    return all(may_match(target.get(key), text) for key, text in (("kind", kind), ("name", name), ("group", group)))
