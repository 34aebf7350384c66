"""Joining patches with one target. Kustomize reads a whole object for each patch, so many small patches are slow."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from gitops_gen.render.patches.merge_keys import Kind, Lists
from gitops_gen.render.patches.patch import Fields, Patch
from gitops_gen.render.patches.targets import has_selector, literal
from gitops_gen.support.kube.objects import dig

Numbered = tuple[int, Patch]


@dataclass
class Step:
    """One entry of `patches` for Kustomize."""

    patch: Patch
    marks: list[int]  # the numbers of the patches that match the same objects as this step's target


class _ConflictError(Exception):
    """No single patch can do what the two patches do one after the other."""


def one_by_one(patches: Iterable[Numbered]) -> list[Step]:
    return [Step(patch, [number]) for number, patch in patches]


def joined(patches: Iterable[Numbered], lists: dict[Kind, Lists]) -> list[Step]:
    """Return fewer steps with the same effect as `one_by_one`, provided that no object is renamed."""
    steps: list[Step] = []
    marked: dict[str, Step] = {}  # by target: the first step that has it
    last: dict[tuple[str, str], Step] = {}  # by kind and name: the last step that may have changed such an object
    for number, patch in patches:
        kind, name = literal(patch.target.get("kind")), literal(patch.target.get("name"))
        is_fixed = not has_selector(patch.target)
        earlier = last.get((kind, name)) if kind and name else steps[-1] if steps else None
        keys = _keys(kind, lists)
        if not (is_fixed and earlier and _join(earlier, patch, keys)):
            steps.append(Step(patch, []))
            last = last if kind and name else {}
            last[kind, name] = steps[-1]
        (marked.setdefault(repr(patch.target), steps[-1]) if is_fixed else steps[-1]).marks.append(number)
    return steps


def _keys(kind: str, lists: dict[Kind, Lists]) -> dict[Fields, str]:
    """Return the key of each merged list of `kind`, or {} unless exactly one API version has that kind."""
    found = [of_kind for (_, name), of_kind in lists.items() if name == kind]
    return {fields: merged.key for fields, merged in found[0].items()} if len(found) == 1 else {}


def _join(step: Step, patch: Patch, keys: dict[Fields, str]) -> bool:
    first = step.patch
    if (first.target, first.options) != (patch.target, patch.options):
        return False
    if first.operations and patch.operations:
        # Between two patches, Kustomize puts back the annotations in which it keeps its own notes.
        if any(one.get("path") == "/metadata/annotations" for one in first.operations):
            return False
        step.patch = first.with_body(first.body + patch.body)
        return True
    if not (first.is_merge and patch.is_merge):
        return False
    try:
        step.patch = first.with_body(_merged(first.body, patch.body, (), keys))
    except _ConflictError:
        return False
    return True


def _merged(first: Any, second: Any, fields: Fields, keys: dict[Fields, str]) -> Any:
    if isinstance(first, str) and isinstance(second, str):
        return second
    if isinstance(first, dict) and isinstance(second, dict) and not any(key[:1] == "$" for key in first | second):
        shared = first.keys() & second.keys()
        return first | second | {key: _merged(first[key], second[key], (*fields, key), keys) for key in shared}
    if isinstance(first, list) and isinstance(second, list) and (key := keys.get(fields)):
        earlier, later = ({dig(item, key): item for item in items if _is_plain(item, key)} for items in (first, second))
        if len(earlier) + len(later) == len(first) + len(second):  # Kustomize puts a patch's items first
            both = [
                _merged(earlier[name], item, fields, keys) if name in earlier else item for name, item in later.items()
            ]
            return both + [item for name, item in earlier.items() if name not in later]
    raise _ConflictError


def _is_plain(item: Any, key: str) -> bool:
    return isinstance(dig(item, key), str) and not any(name[:1] == "$" for name in item)
