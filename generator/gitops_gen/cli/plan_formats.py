"""A plan as coloured text, and as Markdown that fits in a pull-request comment."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

import click

from gitops_gen.blueprint.quoting import markdown as escaped
from gitops_gen.cli.common import printable
from gitops_gen.plan import Change, Level, Plan
from gitops_gen.support.words import counted

COLOURS = {
    Level.NONE: None,
    Level.SAFE: "green",
    Level.DISRUPTIVE: "yellow",
    Level.DESTRUCTIVE: "red",
    Level.BLOCKED: "magenta",
}
COMMENT_LIMIT = 60_000  # GitHub allows 65,536 characters in a comment.
_MOST_CAUSES = 6
_SIGNS = {"added": "+", "removed": "-", "changed": "~"}
_CUT = "This plan was cut to fit in a comment. To see the whole plan, run `gitops-gen plan`."
_NOT_CERTAIN = "not certain"
_PIECE = re.compile(r"[^`|]+|.")  # ` and | stay out of code spans, which treat them differently inside a table.
_COMES_ALIVE = re.compile(r"://|www\.|@[-\w]|[#!][0-9]|\bGH-[0-9]|:[-+\w]+:", re.IGNORECASE)
_STARTS_A_LIST = re.compile(r"^(?:(?=-)|[0-9]+(?=\.(?: |$)))")


def verdict(level: Level, certain: bool) -> str:
    """Return the label of a level. The label says `safe` only if a rule has shown that the change is safe."""
    if certain:
        return str(level)
    return f"{level}, {_NOT_CERTAIN}" if level > Level.SAFE else _NOT_CERTAIN


def overall_verdict(changes: Sequence[Change], is_complete: bool = True) -> str:
    """Return the label of the highest level. It says `not certain` if any change of that level is uncertain."""
    level = max((change.level for change in changes), default=Level.NONE)
    return verdict(level, is_complete and all(change.certain for change in changes if change.level == level))


def limited(causes: list[str], most: int | None) -> list[str]:
    return causes if most is None or len(causes) <= most else [*causes[:most], f"and {len(causes) - most} more"]


def _acceptance(change: Change) -> list[str]:
    if not change.id:
        return []
    return [
        "accepted by review.accept"
        if change.accepted
        else f"to make this change anyway, add {change.id} to review.accept"
    ]


def change_lines(change: Change, title: str, causes: list[str]) -> list[str]:
    """Return a change as lines of text: its verdict and title, then its causes and what the reviewer must do."""
    label = verdict(change.level, change.certain)
    colour = COLOURS[change.level if change.certain else max(change.level, Level.DISRUPTIVE)]
    details = [*causes, *([change.check] if change.check else []), *_acceptance(change)]
    return [click.style(f"{label:11}  ", fg=colour, bold=True) + one_line(title), *map(indented, details)]


def indented(detail: str) -> str:
    return f"{'':15}{one_line(detail)}"


def change_row(change: Change, causes: list[str], *clusters: str) -> str:
    """Return a change as a row of a Markdown table. A fleet's table has one more cell, for the clusters."""
    why = [
        *map(_code_in_cell, causes),
        *([prose(change.check)] if change.check else []),
        *map(_code_in_cell, _acceptance(change)),
    ]
    cells = map(prose, (*clusters, change.subject, change.effect))
    return f"| **{verdict(change.level, change.certain)}** | {' | '.join(cells)} | {'<br>'.join(why)} |"


def _code_in_cell(text: str) -> str:
    return code(one_line(text)).replace("|", "\\|")


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def prose(text: str) -> str:
    """Return Markdown that shows `text` literally, with no effect on a git host or a terminal.

    Git hosts find links, mentions and emoji after they have removed the backslashes, so only a code span stops those.
    """
    words = (_PIECE.sub(_inert, word) for word in printable(text).split())
    return _STARTS_A_LIST.sub(r"\g<0>\\", " ".join(words))


def _inert(found: re.Match[str]) -> str:
    if not _COMES_ALIVE.search(word := found[0]):
        return escaped(word)
    core = word.rstrip(".,;")
    return code(core) + word[len(core) :]


def section(title: str, lines: list[str]) -> list[str]:
    return ["", click.style(f"{title}:", bold=True), *(f"  {one_line(line)}" for line in lines)] if lines else []


def _basis(plan: Plan) -> str:
    return "git" if plan.is_from_git else "the live objects"


def text(plan: Plan) -> str:
    lines = [one_line(f"Plan for {plan.cluster} against {plan.base}, a prediction from {_basis(plan)}:"), ""]
    for change in plan.changes:
        lines += change_lines(change, f"{change.subject}: {change.effect}", limited(change.causes, _MOST_CAUSES))
    lines += [] if plan.changes else ["No changes."]
    lines += section("Look at", plan.notes)
    lines += section("Left behind", [line for what, command in plan.leftovers for line in (what, f"  {command}")])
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
        f"### Plan for {prose(plan.cluster)}: {overall_verdict(plan.changes)}",
        f"A prediction from {_basis(plan)}, against {prose(plan.base)}.",
    ]
    rows = ["| level | what | effect | why |", "|---|---|---|---|"]
    rows += [change_row(change, limited(change.causes, _MOST_CAUSES)) for change in plan.changes]
    blocks.append("\n".join(cut_to_size(rows, COMMENT_LIMIT // 2)) if plan.changes else "No changes.")
    if plan.notes:
        blocks += [
            "**Look at**",
            "\n".join(cut_to_size([f"- {prose(note)}" for note in plan.notes], COMMENT_LIMIT // 6)),
        ]
    if plan.leftovers:
        commands = [one_line(line) for what, command in plan.leftovers for line in (f"# {what}", command)]
        blocks += ["**Left behind**", fenced("sh", cut_to_size(commands, COMMENT_LIMIT // 6, f"# {_CUT}"))]
    if plan.diff:
        lines = cut_to_size(list(_diff_lines(plan)), COMMENT_LIMIT - sum(map(len, blocks)))
        summary = counted(len(plan.diff), "object")
        blocks += [f"<details><summary>{summary}</summary>", fenced("diff", lines), "</details>"]
    return "\n\n".join(blocks)


def size(lines: list[str]) -> int:
    return sum(len(line.encode()) + 1 for line in lines)


def cut_to_size(lines: list[str], room: int, notice: str = _CUT) -> list[str]:
    for count, line in enumerate(lines):
        if (room := room - size([line])) < 0:
            return [*lines[:count], "", notice]
    return lines


def code(text: str) -> str:
    """Return `text` as a code span, in which Markdown shows any text literally."""
    ticks = _fence(text, 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def fenced(language: str, lines: list[str]) -> str:
    fence = _fence("\n".join(lines), 3)
    return "\n".join([fence + language, *lines, fence])


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
