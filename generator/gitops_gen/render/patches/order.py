"""Restoring the order of a list after Kustomize has moved the items that a patch names to the top."""

from __future__ import annotations

from typing import Any

from gitops_gen.render.patches.merge_keys import Lists, MergedList, is_cluster_api
from gitops_gen.render.patches.patch import Fields, Patch, fields_of
from gitops_gen.support.kube.objects import Obj, maps_at

# Pools are upgraded in their order, and a class's patches run in theirs.
_NEW_ITEMS_LAST = ("machineDeployments", "patches")


def restored(patched: Obj, original: Obj, patches: list[Patch], lists: Lists) -> Obj:
    """Return `patched` with its merged lists in their original order.

    In Cluster API's objects, only the pools and a class's patches are reordered. The other lists keep Kustomize's
    order, because a different order in a template would replace its machines.
    """
    if is_cluster_api(original):
        lists = {fields: merged for fields, merged in lists.items() if fields[-1] == "machineDeployments"}
    kept = {fields: merged for fields, merged in lists.items() if not _is_arranged(fields, patches)}
    result: Obj = _in_order(patched, original, (), kept) if kept else patched
    if original["kind"] == "ClusterClass" and (entries := maps_at(result, "spec", "patches")):
        entries = _sorted(entries, maps_at(original, "spec", "patches"), MergedList(("name",)), "patches")
        return result | {"spec": result["spec"] | {"patches": entries}}
    return result


def _is_arranged(fields: Fields, patches: list[Patch]) -> bool:
    """Return whether to keep the list's order: a patch orders it on purpose, or no patch merges into it."""
    steps = (step for patch in patches for step in patch.operations if fields_of(step) == fields)
    return (
        not any(patch.is_merge and fields in patch.places for patch in patches)
        or any(patch.replaces(fields) for patch in patches)
        or any(step.get("op") == "move" for step in steps)
    )


def _in_order(patched: Any, original: Any, fields: Fields, lists: Lists) -> Any:
    if isinstance(patched, dict) and isinstance(original, dict):
        return {name: _in_order(part, original.get(name), (*fields, name), lists) for name, part in patched.items()}
    if not (isinstance(patched, list) and isinstance(original, list) and fields in lists):
        return patched
    earlier = dict(zip(_names(original, lists[fields]), original, strict=True))
    named = zip(_names(patched, lists[fields]), patched, strict=True)
    items = [_in_order(item, earlier.get(name), fields, lists) for name, item in named]
    return _sorted(items, original, lists[fields], fields[-1])


def _sorted(items: list[Any], original: list[Any], merged: MergedList, field: str) -> list[Any]:
    """Return `items` in their original order.

    A new item stays after the item that it follows, unless the field is in `_NEW_ITEMS_LAST`.
    """
    places = {name: place for place, name in enumerate(_names(original, merged))}
    ranks: list[int] = []
    for name in _names(items, merged):
        ranks.append(places.get(name, len(places) if field in _NEW_ITEMS_LAST else ranks[-1] if ranks else -1))
    return [item for _, item in sorted(zip(ranks, items, strict=True), key=lambda pair: pair[0])]


def _names(items: list[Any], merged: MergedList) -> list[tuple[str, int]]:
    """Return each item's key, with the number of earlier items that have the same key."""
    counts: dict[str, int] = {}
    names = []
    for item in items:
        key = merged.name_of(item)
        counts[key] = counts.get(key, -1) + 1
        names.append((key, counts[key]))
    return names
