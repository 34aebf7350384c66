"""A plan, and the three kinds of finding that a rule can yield."""

from __future__ import annotations

import enum
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gitops_gen.errors import Problem
from gitops_gen.model.build import LAYERS, RESOURCES
from gitops_gen.model.layout import DeliverableKey
from gitops_gen.state.diff import ObjectDiff


class Level(enum.IntEnum):
    NONE, SAFE, DISRUPTIVE, DESTRUCTIVE, BLOCKED = range(5)

    def __str__(self) -> str:
        return self.name.lower()

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)


@dataclass(frozen=True)
class Change:
    """One line of a plan.

    `machines` is how many machines the change adds, removes or replaces. For an autoscaled pool, it is the maximum.
    """

    level: Level
    subject: str
    effect: str
    machines: int = 0
    causes: list[str] = field(default_factory=list)
    id: str = ""  # set if blocked. It holds the new value, so an old `review.accept` entry accepts nothing new
    accepted: bool = False
    check: str = ""  # what a reviewer must find out, because no rule could. A change without it is certain
    postponed: int = 0  # machines that it replaces only once a hold or a pause ends

    @property
    def certain(self) -> bool:
        return not self.check

    def as_json(self) -> dict[str, Any]:
        fields = {"level": str(self.level), "subject": self.subject, "effect": self.effect, "machines": self.machines}
        return (
            fields
            | {"causes": self.causes, "certain": self.certain}
            | ({"check": self.check} if self.check else {})
            | ({"id": self.id, "accepted": self.accepted} if self.id else {})
        )


def subject_of(deliverable: DeliverableKey) -> str:
    """Return the deliverable's name in a plan."""
    if deliverable.name in LAYERS:
        return "management cluster"
    return f"{RESOURCES}/{deliverable.side}" if deliverable.name == RESOURCES else f"add-on {deliverable.name}"


class Note(NamedTuple):
    """Something for a reviewer to look at."""

    text: str
    is_privilege: bool = False  # whether it reports that something gains a privilege


@dataclass(frozen=True)
class Leftover:
    """What stays in a cluster although git no longer has it. It unpacks to `what` and `command`."""

    class Step(enum.IntEnum):
        """The order in which the commands must run."""

        ENGINE = enum.auto()  # An engine that still syncs an object would create it again.
        CUSTOM_RESOURCES = enum.auto()  # Their finalizers need controllers that are still running.
        OBJECTS = enum.auto()
        RELEASES = enum.auto()
        SOURCES = enum.auto()
        REMAINS = enum.auto()  # A volume cannot go while a pod uses it, and an uninstall runs a chart's hooks.
        CRDS_AND_NAMESPACES = enum.auto()  # Helm needs the CRDs to uninstall, and keeps its records in the namespace.

    what: str
    command: str
    step: Step = Step.OBJECTS

    def __iter__(self) -> Iterator[str]:
        return iter((self.what, self.command))

    def _asdict(self) -> dict[str, str]:
        return {"what": self.what, "command": self.command}


@dataclass(frozen=True)
class Plan:
    cluster: str
    base: str
    changes: list[Change]
    notes: list[str]
    leftovers: list[Leftover]
    diff: list[ObjectDiff]
    warnings: list[Problem]
    fail_on: Level = Level.BLOCKED  # the cluster's `review.failOn`
    privileges: frozenset[str] = frozenset()  # the notes that report a new privilege
    is_from_git: bool = True  # false if `base` names a running cluster, or a file of its objects

    @property
    def level(self) -> Level:
        return max((change.level for change in self.changes), default=Level.NONE)

    def fails(self, limit: Level | None = None) -> bool:
        limit = self.fail_on if limit is None else limit
        return any(change.level >= limit and not change.accepted for change in self.changes)

    def as_json(self) -> dict[str, Any]:
        return {
            "cluster": self.cluster,
            "base": self.base,
            "level": str(self.level),
            "changes": [change.as_json() for change in self.changes],
            "notes": self.notes,
            "leftBehind": [leftover._asdict() for leftover in self.leftovers],
            "diff": [one.as_json() for one in self.diff],
        }
