"""A plan as coloured text, and as Markdown that fits in a pull-request comment."""

from __future__ import annotations

import re
from collections.abc import Iterator

import click

from gitops_gen.blueprint.quoting import markdown as escaped
from gitops_gen.cli.common import printable
from gitops_gen.plan import Change, Level, Plan
from gitops_gen.words import counted

COLOURS = {
    Level.NONE: None,
    Level.SAFE: "green",
    Level.DISRUPTIVE: "yellow",
    Level.DESTRUCTIVE: "red",
    Level.BLOCKED: "magenta",
}
COMMENT_LIMIT = 60_000  # GitHub takes 65,536 characters
_MOST_CAUSES = 6
_SIGNS = {"added": "+", "removed": "-", "changed": "~"}
_CUT = "Cut to fit a comment. For all of it, run `gitops-gen plan`."


def causes_of(change: Change) -> list[str]:
    causes = [one_line(cause) for cause in change.causes[:_MOST_CAUSES]]
    if (more := len(change.causes) - _MOST_CAUSES) > 0:
        causes.append(f"and {more} more")
    if change.id:
        causes.append(
            "accepted by review.accept"
            if change.accepted
            else f"to go ahead, add {one_line(change.id)} to review.accept"
        )
    return causes


def causes_cell(change: Change) -> str:
    """The causes as one cell of a Markdown table."""
    return "<br>".join(map(code, causes_of(change))).replace("|", "\\|")


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def level_label(level: Level) -> str:
    return click.style(f"{level:13}", fg=COLOURS[level], bold=True)


def text(plan: Plan) -> str:
    lines = [f"Plan for {plan.cluster} against {plan.base}, a prediction from git:", ""]
    for change in plan.changes:
        lines.append(level_label(change.level) + one_line(f"{change.subject}: {change.effect}"))
        lines += [f"{'':15}{cause}" for cause in causes_of(change)]
    lines += [] if plan.changes else ["No changes."]
    if plan.notes:
        lines += ["", click.style("Look at:", bold=True), *(f"  {one_line(note)}" for note in plan.notes)]
    if plan.leftovers:
        lines += ["", click.style("Left behind:", bold=True)]
        lines += [line for what, command in plan.leftovers for line in (f"  {what}", f"    {one_line(command)}")]
    if plan.diff:
        lines += [
            "",
            *(click.style(line, fg={"+": "green", "-": "red", "~": "cyan"}.get(line[0])) for line in _diff_lines(plan)),
        ]
    return "\n".join(lines)


def _diff_lines(plan: Plan) -> Iterator[str]:
    for one in plan.diff:
        yield one_line(f"{_SIGNS[one.action]} {one.identity} ({one.side})")
        yield from (one_line(f"{line[0]}  {line[1:]}") for field in one.fields for line in field.lines())


def markdown(plan: Plan) -> str:
    blocks = [
        f"### Plan for {escaped(plan.cluster)}: {plan.level}",
        f"A prediction from git, against {escaped(plan.base)}.",
    ]
    rows = ["| level | what | effect | why |", "|---|---|---|---|"]
    for change in plan.changes:
        why = causes_cell(change)
        rows.append(f"| **{change.level}** | {escaped(change.subject)} | {escaped(change.effect)} | {why} |")
    blocks.append("\n".join(fitted(rows, COMMENT_LIMIT // 2)) if plan.changes else "No changes.")
    if plan.notes:
        blocks += ["**Look at**", "\n".join(fitted([f"- {escaped(note)}" for note in plan.notes], COMMENT_LIMIT // 6))]
    if plan.leftovers:
        commands = [line for what, command in plan.leftovers for line in (f"# {what}", one_line(command))]
        blocks += ["**Left behind**", _fenced("sh", fitted(commands, COMMENT_LIMIT // 6))]
    if plan.diff:
        lines = fitted(list(_diff_lines(plan)), COMMENT_LIMIT - sum(map(len, blocks)))
        summary = counted(len(plan.diff), "object")
        blocks += [f"<details><summary>{summary}</summary>", _fenced("diff", lines), "</details>"]
    return "\n\n".join(blocks)


def fitted(lines: list[str], room: int) -> list[str]:
    for count, line in enumerate(lines):
        if (room := room - len(line.encode()) - 1) < 0:
            return [*lines[:count], "", _CUT]
    return lines


def code(text: str) -> str:
    """A code span, in which Markdown shows any text as it is."""
    ticks = _fence(text, 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def _fenced(language: str, lines: list[str]) -> str:
    fence = _fence("\n".join(lines), 3)
    return "\n".join([fence + language, *lines, fence])


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
