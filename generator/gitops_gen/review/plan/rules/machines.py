"""Which machines are added and removed, and which settings change on the machines that stay, pool by pool."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from gitops_gen.state.comparison import Comparison
from gitops_gen.state.diff import briefs
from gitops_gen.state.findings import Change, Level
from gitops_gen.state.groups import Group
from gitops_gen.state.groups.pools import ComparedPool, total
from gitops_gen.support.kube.objects import maps_at

_USUAL_FAULTS = {"Ready=False", "Ready=Unknown"}


def groups_come_and_go(comparison: Comparison) -> Iterator[Change]:
    for pool in comparison.pools:
        is_whole = not pool.kept and not (pool.added and pool.removed)
        if pool.removed:
            fewest, most = total(pool.removed)
            causes = [_why_gone(pool, comparison)] if is_whole else [f"{_where(one)} removed" for one in pool.removed]
            yield pool.change(Level.DESTRUCTIVE, f"deletes {pool.machines(fewest, most, pool.removed)}", most, causes)
        if pool.added:
            fewest, most = total(pool.added)
            causes = ["new pool"] if is_whole else [f"{_where(group)} added" for group in pool.added]
            yield pool.change(Level.SAFE, f"adds {pool.machines(fewest, most, pool.added)}", most, causes)


def _where(group: Group) -> str:
    kind = "MachinePool" if group.is_machine_pool else "MachineDeployment"
    return f"zone {group.zone} ({group.key[-1]})" if group.zone else f"{kind} {group.key[-1]}"


def _why_gone(pool: ComparedPool, comparison: Comparison) -> str:
    def shape(groups: list[Group]) -> list[Any]:
        return [(group.size, group.content) for group in groups]

    twins = (other.name for other in comparison.pools if not other.kept and shape(other.added) == shape(pool.removed))
    twin = next(twins, "").removeprefix("pool ")
    return f"renamed to {twin}, which is a new pool" if twin else "pool removed"


def pools_are_scaled(comparison: Comparison) -> Iterator[Change]:
    for pool in comparison.pools:
        before, after = [*(old for old, _ in pool.kept), *pool.removed], [*(new for _, new in pool.kept), *pool.added]
        cause = f"{_size(before)} -> {_size(after)}"
        cause = cause.replace("-> replicas ", "-> ") if cause.startswith("replicas") else cause
        handed_over = [(old, new) for old, new in pool.kept if new.autoscale and not old.autoscale]
        others = [(old, new) for old, new in pool.kept if old.autoscale or not new.autoscale]
        if handed_over:
            at_risk = sum(max(old.size.min - new.size.min, 0) for old, new in handed_over)
            effect = "is now sized by the autoscaler" + (
                f", which may remove {pool.machines(at_risk, at_risk)}" if at_risk else ""
            )
            yield pool.change(Level.DISRUPTIVE, effect, at_risk, [cause])
        if fewer := sum(max(old.size.max - new.size.max, 0) for old, new in others):
            verb = "removes up to" if any(old.autoscale for old, _ in others) else "removes"
            yield pool.change(Level.DISRUPTIVE, f"{verb} {pool.machines(fewer, fewer)}", fewer, [cause])
        if more := sum(max(new.size.min - old.size.min, new.size.max - old.size.max, 0) for old, new in others):
            verb = "adds up to" if any(old.autoscale for old, _ in others) else "adds"
            yield pool.change(Level.SAFE, f"{verb} {pool.machines(more, more)}", more, [cause])
        if not (fewer or more) and any((old.size, old.autoscale) != (new.size, new.autoscale) for old, new in others):
            yield pool.change(Level.SAFE, "gets new limits on its size", 0, [cause])


def _size(groups: list[Group]) -> str:
    fewest, most = total(groups)
    spread = f" over {len(groups)} zones" if len(groups) > 1 else ""
    is_autoscaled = any(group.autoscale for group in groups)
    return f"autoscale {fewest}..{most}{spread}" if is_autoscaled else f"replicas {most}{spread}"


def settings_change_in_place(comparison: Comparison) -> Iterator[Change]:
    for pool in comparison.pools:
        if causes := [cause for old, new in pool.kept for cause in briefs(old.settings, new.settings)]:
            yield pool.change(Level.SAFE, "is updated in place", 0, causes)


def more_machines_count_as_unhealthy(comparison: Comparison) -> Iterator[Change]:
    for pool in comparison.pools:
        gained = [(new, _faults(new) - _faults(old) - _USUAL_FAULTS) for old, new in pool.kept]
        if causes := [f"healthCheck counts {fault} as a fault" for _, faults in gained for fault in sorted(faults)]:
            most = total(new for new, faults in gained if faults)[1]
            effect = f"has a new health condition, so any of its {pool.machines(most, most)} that meets it is replaced"
            check = "Check that no healthy node has this condition now, because its machine would be replaced."
            yield pool.change(Level.DISRUPTIVE, effect, most, causes, check)


def _faults(group: Group) -> set[str]:
    lists = ("unhealthyNodeConditions", "unhealthyMachineConditions")
    conditions = (one for name in lists for one in maps_at(group.settings, "healthCheck", "checks", name))
    return {f"{one.get('type')}={one.get('status')}" for one in conditions}


RULES = (groups_come_and_go, pools_are_scaled, settings_change_in_place, more_machines_count_as_unhealthy)
