"""A fleet's plan as coloured text, and as Markdown that fits in a pull-request comment."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from gitops_gen.cli.plan_formats import (
    COMMENT_LIMIT,
    change_lines,
    change_row,
    cut_to_size,
    fenced,
    indented,
    limited,
    one_line,
    overall_verdict,
    prose,
    section,
    size,
)
from gitops_gen.fleet.summary import THE_CLUSTER, SharedChange, Summary
from gitops_gen.support.words import counted

_MOST_NAMES = 10
_CAUSE_LIMITS = (None, 200, 50, 20, 6, 2)  # tried in turn, since a row with fewer causes is better than no row
_CUT = "This plan was cut to fit in a comment. To see the whole plan, run `gitops-gen fleet plan`."


def name_list(names: list[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f" and {more} more" if more > 0 else "")


def _exceptions(names: list[str], among: list[str]) -> list[str] | None:
    """Return the clusters of `among` that `names` lacks, or None unless `names` is a majority of `among`."""
    members = set(names)
    if 2 * len(members) <= len(among) or not members <= set(among):
        return None
    return [name for name in among if name not in members]


def _who(names: list[str], summary: Summary) -> str:
    """Return the clusters as a list of names, as `all`, or as `all but` a list of names.

    `all` means every cluster of the fleet file that this run selected. Dropped clusters are always named.
    """
    others = _exceptions(names, summary.members)
    if others is None:
        return name_list(names)
    return f"all but {name_list(others)}" if others else "all"


def _title(group: SharedChange) -> str:
    change, count = group.change, len(group.clusters)
    clusters = counted(count, "cluster") if count == 1 else f"each of {count} clusters"
    subject = clusters if change.subject == THE_CLUSTER else f"{change.subject} in {clusters}"
    return f"{subject}: {change.effect}"


def _causes(group: SharedChange, most: int | None = None) -> list[str]:
    others = []
    for cause, names in group.other_causes.items():
        spared = _exceptions(names, group.clusters)
        others.append(f"except in {name_list(spared)}: {cause}" if spared else f"only in {name_list(names)}: {cause}")
    return [*limited(group.change.causes, most), *limited(others, most)]


def _notes(summary: Summary) -> list[str]:
    return [f"in {_who(names, summary)}: {note}" for note, names in summary.notes().items()]


def _leftovers(summary: Summary, comment: str, indent: str) -> Iterator[str]:
    for what, leftovers in groupby(summary.leftovers(), key=lambda leftover: leftover.what):
        yield one_line(comment + what)
        for one in leftovers:
            yield one_line(f"{indent}# for {_who(one.clusters, summary)}")
            yield one_line(indent + one.command)


def _unchanged(summary: Summary) -> list[str]:
    count = sum(not plan.changes for plan in summary.plans)
    return [f"No changes in {counted(count, 'cluster')}."] if count else []


def text(summary: Summary) -> str:
    lines = ["Plan for the fleet, a prediction from git:", ""]
    for group in summary.groups():
        lines += change_lines(group.change, _title(group), _causes(group))
        lines.append(indented(f"in {_who(group.clusters, summary)}"))
    details = [*section("Look at", _notes(summary)), *section("Left behind", list(_leftovers(summary, "", "  ")))]
    return "\n".join([*lines, *_unchanged(summary), *details, *([""] if details else [])])


def markdown(summary: Summary) -> str:
    """Return the plan as Markdown that fits in a comment.

    The notes and the leftovers each reserve up to a quarter of the room, and the table has first claim on the rest.
    """
    groups = summary.groups()
    verdict = overall_verdict([group.change for group in groups], is_complete=not summary.failed)
    blocks = [f"### Plan for the fleet: {verdict}", "A prediction from git."]
    blocks += [f"**No plan** for {prose(name_list(summary.failed))}."] if summary.failed else []
    notes, commands = [f"- {prose(note)}" for note in _notes(summary)], list(_leftovers(summary, "# ", ""))
    for_notes, for_commands = (min(size(lines), COMMENT_LIMIT // 4) for lines in (notes, commands))
    if groups:
        blocks.append("\n".join(_table(groups, summary, COMMENT_LIMIT - size(blocks) - for_notes - for_commands)))
    blocks += _unchanged(summary)
    if notes:
        room = max(COMMENT_LIMIT - size(blocks) - for_commands, for_notes)
        blocks += ["**Look at**", "\n".join(cut_to_size(notes, room, _CUT))]
    if commands:
        room = max(COMMENT_LIMIT - size(blocks), for_commands)
        blocks += ["**Left behind**", fenced("sh", cut_to_size(commands, room, f"# {_CUT}"))]
    return "\n\n".join(blocks)


def _table(groups: list[SharedChange], summary: Summary, room: int) -> list[str]:
    cells = [f"{len(group.clusters)}: {_who(group.clusters, summary)}" for group in groups]
    for most in _CAUSE_LIMITS:
        rows = ["| level | clusters | what | effect | why |", "|---|---|---|---|---|"]
        rows += [change_row(group.change, _causes(group, most), who) for group, who in zip(groups, cells, strict=True)]
        if size(rows) <= room:
            return rows if most is None else [*rows, "", _CUT]
    return cut_to_size(rows, room, _CUT)
