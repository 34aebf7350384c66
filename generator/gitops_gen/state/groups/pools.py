"""The groups before and after a change, paired up and gathered by pool."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from gitops_gen.state.findings import Change, Level
from gitops_gen.state.groups.model import Group
from gitops_gen.support.words import counted_range

Pair = tuple[Group, Group]


class ComparedPool(NamedTuple):
    name: str
    kept: list[Pair]
    added: list[Group]
    removed: list[Group]

    def change(self, level: Level, effect: str, machines: int, causes: Iterable[str], check: str = "") -> Change:
        return Change(level, self.name, effect, machines, list(dict.fromkeys(causes)), check=check)

    def machines(self, fewest: int, most: int, groups: Iterable[Group] = ()) -> str:
        """Return a number of the pool's machines in words, with the number of zones that `groups` span."""
        zones = {str(group.zone) for group in groups if group.zone}
        example = self.kept[0][1] if self.kept else [*self.added, *self.removed][0]
        noun = "machine" if example.kubeadm is None else "control-plane machine"
        return counted_range(fewest, most, noun) + (f" in {len(zones)} zones" if len(zones) > 1 else "")


def paired(before: Iterable[Group], after: Iterable[Group]) -> list[ComparedPool]:
    old, new = ({group.key: group for group in side} for side in (before, after))
    pools = {group.pool: ComparedPool(group.pool, [], [], []) for group in (*new.values(), *old.values())}
    for key, group in new.items():
        if key in old:
            pools[group.pool].kept.append((old[key], group))
        else:
            pools[group.pool].added.append(group)
    for group in (group for key, group in old.items() if key not in new):
        pools[group.pool].removed.append(group)
    return list(pools.values())


def total(groups: Iterable[Group]) -> tuple[int, int]:
    """Return the fewest and the most machines that the groups can have."""
    sizes = [group.size for group in groups]
    return sum(size.min for size in sizes), sum(size.max for size in sizes)
