"""Many plans as a few lines: equal consequences together, the most common first within each level."""

from __future__ import annotations

from collections import defaultdict
from typing import Any, NamedTuple

from gitops_gen.plan import Change, Plan


class Group(NamedTuple):
    change: Change
    clusters: list[str]

    def as_json(self) -> dict[str, Any]:
        return self.change.as_json() | {"clusters": self.clusters}


def grouped(plans: list[Plan]) -> list[Group]:
    """A group has only the causes that all of its clusters share."""
    found: dict[tuple[object, ...], list[tuple[str, Change]]] = defaultdict(list)
    for plan in sorted(plans, key=lambda plan: plan.cluster):
        for change in plan.changes:
            subject = "cluster" if change.subject == f"cluster {plan.cluster}" else change.subject
            found[change.level, subject, change.effect, change.id, change.accepted].append((plan.cluster, change))
    groups = []
    for key, members in found.items():
        first = members[0][1]
        shared = [cause for cause in first.causes if all(cause in change.causes for _, change in members)]
        change = Change(first.level, str(key[1]), first.effect, first.machines, shared, first.id, first.accepted)
        groups.append(Group(change, [name for name, _ in members]))
    return sorted(groups, key=lambda group: (-group.change.level, -len(group.clusters)))
