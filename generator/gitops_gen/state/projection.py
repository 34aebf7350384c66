"""A live object as git would have written it: without what controllers, webhooks and defaults have filled in."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from gitops_gen.support.kube.objects import Obj, dig, map_at

# No controller adds a field below these paths, so even a field that git never had counts as a difference.
_WHOLE = {"Cluster": ("spec", "topology"), "ClusterClass": ("spec",)}
_ITEM_KEYS = ("name", "class")


def as_written(live: Obj, written: Sequence[Obj]) -> Obj:
    """Return `live` with only the fields that an object in `written` has, or its whole `spec` if `written` is empty."""
    head = {"apiVersion": live["apiVersion"], "kind": live["kind"]}
    head["metadata"] = {key: value for key, value in live["metadata"].items() if key in ("name", "namespace")}
    if not written:
        return head | {"spec": live.get("spec")}
    projected: Obj = _only(live, written) | {"status": None}
    if (path := _WHOLE.get(live["kind"])) and dig(live, *path) is not None:
        holder = map_at(projected, *path[:-1])
        holder[path[-1]] = dig(live, *path)
    return {key: value for key, value in projected.items() if value is not None}


def _only(live: Any, written: Sequence[Any]) -> Any:
    if isinstance(live, dict) and (maps := [one for one in written if isinstance(one, dict)]):
        fields = {key: _only(live[key], given) for key in live if (given := [one[key] for one in maps if key in one])}
        # The API server stores many empty fields as no field.
        return {key: value for key, value in maps[0].items() if value in ("", [], {}, None)} | fields
    if isinstance(live, list) and (lists := [one for one in written if isinstance(one, list)]):
        return [_only(item, _twins(item, place, lists)) for place, item in enumerate(live)]
    return live


def _twins(item: Any, place: int, lists: Sequence[list[Any]]) -> list[Any]:
    """Return the written items that match a live item, by name or else by position.

    An item with no match stays whole, because a default seldom adds an item.
    """
    for key in (key for key in _ITEM_KEYS if dig(item, key)):
        return [other for one in lists for other in one if dig(other, key) == item[key]]
    return [one[place] for one in lists if place < len(one)]
