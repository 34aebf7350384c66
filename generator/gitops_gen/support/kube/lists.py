"""Which lists have a key: the field that tells one item from another.

Four steps read the table, and they do not treat every list alike. A change to a row changes what is rendered, and a
change to `Use.SORT` renames templates, which replaces machines.
"""

from __future__ import annotations

from enum import Flag, auto
from typing import NamedTuple


class Use(Flag):
    BLUEPRINT = auto()  # A blueprint's partial object merges into the list by key. Otherwise its items are appended.
    PATCH = auto()  # A Kustomize patch of a Cluster API object merges by key. Otherwise it replaces the list.
    SORT = auto()  # The order means nothing, but a new order would replace machines, so templates are sorted by key.
    DIFF = auto()  # A diff names items by this key, in a list of any name. It tries the keys in the table's order.


class KeyedList(NamedTuple):
    key: str
    uses: Use
    key_in_class: str = ""  # for a list under `workers` that has another key in a ClusterClass than in a Cluster

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.key, self.key_in_class) if self.key_in_class else (self.key,)


_MERGED = Use.BLUEPRINT | Use.PATCH | Use.DIFF

LISTS = {
    "extraArgs": KeyedList("name", _MERGED | Use.SORT),
    "kubeletExtraArgs": KeyedList("name", _MERGED | Use.SORT),
    "extraVolumes": KeyedList("name", _MERGED | Use.SORT),
    # These keep their order. A variable in `extraEnvs` can refer to an earlier one, and `patches` run in turn.
    "extraEnvs": KeyedList("name", _MERGED),
    "patches": KeyedList("name", _MERGED),
    "variables": KeyedList("name", _MERGED),
    "overrides": KeyedList("name", _MERGED),
    "machineDeployments": KeyedList("name", _MERGED, key_in_class="class"),
    # A patch merges these by key, but a blueprint appends to them, even an item whose key is already there.
    "files": KeyedList("path", Use.PATCH | Use.SORT | Use.DIFF),
    "users": KeyedList("name", Use.PATCH | Use.DIFF),
    "subnets": KeyedList("name", Use.PATCH | Use.DIFF),
    # A status does not identify an item, so a diff compares these items by position.
    "unhealthyNodeConditions": KeyedList("status", Use.PATCH),
    # A pod can mount one volume twice. Kustomize has the keys of pods from Kubernetes' own schema.
    "volumeMounts": KeyedList("mountPath", Use.DIFF),
}


def lists_for(use: Use) -> dict[str, KeyedList]:
    return {name: row for name, row in LISTS.items() if use in row.uses}
