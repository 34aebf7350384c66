"""Parts of an object, named by dotted paths. A path goes through every item of a list."""

from __future__ import annotations

import copy
from collections.abc import Collection, Iterator
from typing import Any

from gitops_gen.support.kube.objects import Obj, dig


def without(data: Any, paths: Collection[str], at: str = "") -> Any:
    """Return `data` without the fields at `paths`, and without the maps that held nothing else."""
    if isinstance(data, list):
        return [without(item, paths, at) for item in data]
    if not isinstance(data, dict):
        return data
    rest = {}
    for key, value in data.items():
        if at + key in paths:
            continue
        leads_there = any(path.startswith(f"{at}{key}.") for path in paths)
        kept = without(value, paths, f"{at}{key}.") if leads_there else value
        if not (leads_there and _is_hollow(kept)):
            rest[key] = kept
    return rest


def _is_hollow(data: Any) -> bool:
    return all(item == {} for item in data) if isinstance(data, list) else bool(data == {})


def only(data: Any, paths: Collection[str]) -> Obj:
    """Return the values that are set at `paths`, keyed by path. These paths go through maps only."""
    return {path: value for path in paths if (value := dig(data, *path.split("."))) is not None}


def as_list(data: Any) -> list[Any]:
    return data if isinstance(data, list) else [data]


def holders_of(data: Any, path: str) -> tuple[list[Obj], str]:
    """Return the maps that hold the field at `path`, or would if it were set, and the field's key in them."""
    *parents, key = path.split(".")
    holders = [data]
    for step in parents:
        holders = [item for holder in holders for item in as_list(dig(holder, step))]
    return [holder for holder in holders if isinstance(holder, dict)], key


def changes_at(before: Any, after: Any, path: str) -> Iterator[tuple[Any, Any]]:
    """Yield each old and new value at `path` that differ. A named list item counts only if both lists have it."""
    return _changes(before, after, path.split("."))


def _changes(before: Any, after: Any, steps: list[str]) -> Iterator[tuple[Any, Any]]:
    if steps and (old := _by_name(before)) is not None and (new := _by_name(after)) is not None:
        for name in (name for name in old if name in new):
            yield from _changes(old[name], new[name], steps)
    elif steps and not (isinstance(before, list) or isinstance(after, list)):
        yield from _changes(dig(before, steps[0]), dig(after, steps[0]), steps[1:])
    elif (values := (_pluck(before, steps), _pluck(after, steps)))[0] != values[1]:
        yield values


def _by_name(data: Any) -> Obj | None:
    is_named = isinstance(data, list) and all(dig(item, "name") for item in data)
    return {str(item["name"]): item for item in data} if is_named else None


def _pluck(data: Any, steps: list[str]) -> Any:
    if isinstance(data, list) and steps:
        values = [_pluck(item, steps) for item in data]
        return values if any(value is not None for value in values) else None
    return _pluck(dig(data, steps[0]), steps[1:]) if steps else data


def with_defaults(data: Any, defaults: Obj) -> Any:
    """Return `data` as the API server stores it: each default, in order, fills its path if the parent map exists."""
    result = copy.deepcopy(data) if defaults else data
    for path, value in defaults.items():
        holders, key = holders_of(result, path)
        for holder in holders:
            holder.setdefault(key, copy.deepcopy(value))
    return result
