"""A summary of many plans, with equal changes grouped, and the most common first within each level."""

from __future__ import annotations

import functools
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from gitops_gen.plan import Change, Level, Plan

THE_CLUSTER = "cluster"  # the subject of a change to a cluster as a whole, whatever its name


class SharedChange(NamedTuple):
    change: Change  # with the causes that all of the clusters share
    clusters: list[str]
    other_causes: dict[str, list[str]]  # each remaining cause, with the clusters that have it
    is_dropped: bool

    def as_json(self) -> dict[str, Any]:
        others = [{"cause": cause, "clusters": names} for cause, names in self.other_causes.items()]
        return self.change.as_json() | {"clusters": self.clusters, "otherCauses": others, "dropped": self.is_dropped}


class SharedLeftover(NamedTuple):
    what: str
    command: str
    clusters: list[str]


@dataclass(frozen=True)
class Summary:
    plans: list[Plan]
    dropped: list[Plan]  # the plans of the clusters that the fleet file no longer lists
    failed: list[str]  # the clusters that have no plan

    @functools.cached_property
    def members(self) -> list[str]:
        return sorted([*(plan.cluster for plan in self.plans), *self.failed])

    @property
    def all_plans(self) -> list[Plan]:
        return sorted([*self.plans, *self.dropped], key=lambda plan: plan.cluster)

    def groups(self) -> list[SharedChange]:
        groups = [*_grouped(self.dropped, is_dropped=True), *_grouped(self.plans, is_dropped=False)]
        return sorted(groups, key=lambda group: (-group.change.level, group.change.certain, -len(group.clusters)))

    def notes(self) -> dict[str, list[str]]:
        """Return each note with its clusters.

        Notes about new privileges come first, and then the most common notes, because the end of the list may be cut
        off.
        """
        notes = _holders((plan.cluster, plan.notes) for plan in self.all_plans)
        privileges = {text for plan in self.plans for text in plan.privileges}
        return dict(sorted(notes.items(), key=lambda item: (item[0] not in privileges, -len(item[1]))))

    def leftovers(self) -> Iterator[SharedLeftover]:
        """Yield the objects that are left behind, grouping equal ones as far as each cluster's own order allows."""
        queues = {plan.cluster: deque(plan.leftovers) for plan in self.all_plans if plan.leftovers}
        later = Counter(one.what for queue in queues.values() for one in list(queue)[1:])
        ready = _holders((name, [queue[0].what]) for name, queue in queues.items())
        while ready:
            what = next((what for what in ready if not later[what]), next(iter(ready)))
            names = sorted(ready.pop(what))
            for command, holders in _holders((name, [queues[name].popleft().command]) for name in names).items():
                yield SharedLeftover(what, command, holders)
            for name in filter(queues.get, names):
                later[queues[name][0].what] -= 1
                ready.setdefault(queues[name][0].what, []).append(name)

    def as_json(self) -> dict[str, Any]:
        return {
            "level": str(max((plan.level for plan in self.all_plans), default=Level.NONE)),
            "changes": [group.as_json() for group in self.groups()],
            "notes": [{"text": text, "clusters": names} for text, names in self.notes().items()],
            "leftBehind": [leftover._asdict() for leftover in self.leftovers()],
        }


def _grouped(plans: list[Plan], *, is_dropped: bool) -> Iterator[SharedChange]:
    found: dict[tuple[object, ...], list[tuple[str, Change]]] = defaultdict(list)
    for plan in sorted(plans, key=lambda plan: plan.cluster):
        for change in plan.changes:
            one = replace(change, subject=THE_CLUSTER) if change.subject == f"cluster {plan.cluster}" else change
            found[one.level, one.subject, one.effect, one.id, one.accepted, one.check].append((plan.cluster, one))
    for members in found.values():
        names = list(dict.fromkeys(name for name, _ in members))
        causes = _holders((name, change.causes) for name, change in members)
        shared = [cause for cause, holders in causes.items() if len(holders) == len(names)]
        others = {cause: holders for cause, holders in causes.items() if len(holders) < len(names)}
        machines = max(change.machines for _, change in members)
        yield SharedChange(replace(members[0][1], machines=machines, causes=shared), names, others, is_dropped)


def _holders(texts_by_cluster: Iterable[tuple[str, list[str]]]) -> dict[str, list[str]]:
    """Return each text with the clusters that have it, in the order of first mention."""
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for name, texts in texts_by_cluster:
        for text in texts:
            found[text][name] = None
    return {text: list(names) for text, names in found.items()}
