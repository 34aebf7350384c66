"""A fleet's plan in each format."""

from __future__ import annotations

from typing import Any

from gitops_gen.blueprint.quoting import markdown as escaped
from gitops_gen.cli.plan_formats import COMMENT_LIMIT, causes_cell, causes_of, fitted, level_label, one_line
from gitops_gen.fleet.summary import Group, grouped
from gitops_gen.plan import Level, Plan
from gitops_gen.words import counted

_MOST_NAMES = 10


def named(names: list[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f" and {more} more" if more > 0 else "")


def _level(plans: list[Plan]) -> Level:
    return max((plan.level for plan in plans), default=Level.NONE)


def _who(group: Group, plans: list[Plan]) -> str:
    """The clusters of a group or, if that is shorter, the exceptions."""
    members = set(group.clusters)
    others = [plan.cluster for plan in plans if plan.cluster not in members]
    if not others:
        return "all"
    return f"all but {named(others)}" if len(others) < len(members) else named(group.clusters)


def _closing(plans: list[Plan]) -> list[str]:
    unchanged = [plan.cluster for plan in plans if not plan.changes]
    detailed = [plan.cluster for plan in plans if plan.notes or plan.leftovers]
    lines = [f"No changes in {counted(len(unchanged), 'cluster')}."] if unchanged else []
    return lines + ([f"There are notes or leftovers for {named(detailed)}: see --format json."] if detailed else [])


def text(plans: list[Plan]) -> str:
    lines = ["Plan for the fleet, a prediction from git:", ""]
    for group in grouped(plans):
        change = group.change
        lines.append(
            level_label(change.level)
            + one_line(f"{counted(len(group.clusters), 'cluster')}: {change.effect} ({change.subject})")
        )
        lines += [f"{'':15}{line}" for line in (*causes_of(change), f"in {_who(group, plans)}")]
    return "\n".join([*lines, *_closing(plans)])


def markdown(plans: list[Plan], failed: list[str]) -> str:
    rows = ["| level | clusters | what | effect | why |", "|---|---|---|---|---|"]
    for group in grouped(plans):
        change, why = group.change, causes_cell(group.change)
        clusters = f"{len(group.clusters)}: {escaped(_who(group, plans))}"
        rows.append(
            f"| **{change.level}** | {clusters} | {escaped(change.subject)} | {escaped(change.effect)} | {why} |"
        )
    table = ["\n".join(fitted(rows, COMMENT_LIMIT))] if len(rows) > 2 else []
    failures = [f"**No plan** for {escaped(named(failed))}."] if failed else []
    return "\n\n".join(
        [f"### Plan for the fleet: {_level(plans)}", "A prediction from git.", *failures, *table, *_closing(plans)]
    )


def as_json(plans: list[Plan]) -> dict[str, Any]:
    return {"level": str(_level(plans)), "changes": [group.as_json() for group in grouped(plans)]}
