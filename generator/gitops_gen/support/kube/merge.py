"""Merging plain data: Helm values, and partial objects over whole ones."""

from __future__ import annotations

from typing import Any

from gitops_gen.support.kube.lists import Use, lists_for

_KEYED = lists_for(Use.BLUEPRINT)


def merge_values(weaker: Any, stronger: Any) -> Any:
    """Merge as Helm does: maps merge, and anything else replaces. A null stays, for Helm to act on."""
    if not (isinstance(weaker, dict) and isinstance(stronger, dict)):
        return stronger
    return weaker | {key: merge_values(weaker.get(key), value) for key, value in stronger.items()}


def add_beneath(added: Any, values: Any) -> Any:
    """Return `values`, with whatever it lacks from `added`.

    A list gets the items of `added` at its start, except those whose name it already has.
    """
    if isinstance(added, dict) and isinstance(values, dict):
        return values | {key: add_beneath(item, values.get(key)) for key, item in added.items()}
    if isinstance(added, list) and isinstance(values, list):
        names = [_name_of(item) for item in values]
        return [*(item for item in added if _name_of(item) not in names), *values]
    return added if values is None else values


def _name_of(item: Any) -> Any:
    return item.get("name", item) if isinstance(item, dict) else item


def without_nulls(data: Any) -> Any:
    """Return `data` as Helm or the API server keeps it: a null deletes its key."""
    if isinstance(data, dict):
        return {key: without_nulls(value) for key, value in data.items() if value is not None}
    return [without_nulls(item) for item in data] if isinstance(data, list) else data


def merge_objects(base: Any, partial: Any, field: str = "") -> Any:
    """Return `base` with `partial` merged in: maps merge, and null deletes.

    The lists marked `Use.BLUEPRINT` merge by key, and other lists are appended to.
    """
    if isinstance(base, dict) and isinstance(partial, dict):
        merged = base | {key: merge_objects(base.get(key), value, key) for key, value in partial.items()}
        return {key: value for key, value in merged.items() if value is not None}
    if not (isinstance(base, list) and isinstance(partial, list)):
        return partial
    if field not in _KEYED:
        return base + partial
    items = {_item_key(item, field): item for item in base}
    for item in partial:
        items[_item_key(item, field)] = merge_objects(items.get(_item_key(item, field)), item)
    return list(items.values())


def _item_key(item: Any, field: str) -> str:
    keys = (item[key] for key in _KEYED[field].keys if isinstance(item, dict) and key in item)
    return str(next(keys, item))
