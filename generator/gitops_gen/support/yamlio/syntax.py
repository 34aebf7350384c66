"""The messages for input that libyaml refuses."""

from __future__ import annotations

import re
from typing import Any

from yaml.reader import ReaderError

from gitops_gen.errors import Location, Problem
from gitops_gen.support.yamlio.limits import TOO_DEEP
from gitops_gen.support.yamlio.text import decode, not_text

_PASTED = (
    (re.compile("^ *\u00a0|[-:]\u00a0", re.MULTILINE), "this line holds a no-break space", "Type an ordinary space."),
    (re.compile("^```", re.MULTILINE), "this line is a Markdown fence", "Remove the line."),
    (re.compile(r"^([<=>|])\1{6,}( |$)", re.MULTILINE), "this line is left from a merge conflict", "Remove the line."),
)


def syntax_problem(error: Any, name: str) -> Problem:
    """Return the error in libyaml's own words."""
    if isinstance(error, ReaderError):
        return Problem(f"this text is not valid YAML: {error.reason}", Location(name))
    return Problem(f"this text is not valid YAML: {error.problem}", _place(error, name))


def explained(error: Any, data: bytes, name: str) -> Problem:
    """Return the error with its likely cause, for a file that a person wrote."""
    text = decode(data, name)
    if isinstance(error, ReaderError):
        if b"\0" in data[:4] and not error.character:  # UTF-32, or UTF-16 with no byte order mark
            return not_text(Location(name))
        at = Location(name, data.count(b"\n", 0, error.position) + 1)
        return Problem("this line holds a control character", at, hint="Remove the character.")
    at = _place(error, name)
    if "nesting depth" in error.problem:  # libyaml looks ahead, and can reach its own limit before MAX_DEPTH
        return Problem(TOO_DEEP, at)
    so_far = "".join(text.split("\n")[at.line - 1 : at.line])[: at.column]
    if "\t" in so_far:
        return Problem("YAML does not allow a tab here", at, hint="Use spaces instead.")
    for pattern, message, hint in _PASTED:  # the parser may only stumble on the next line
        if (found := pattern.search(text)) and (line := text.count("\n", 0, found.start()) + 1) <= at.line:
            return Problem(message, Location(name, line), hint=hint)
    if so_far.lower().endswith("\\ud"):  # as some JSON writers give an emoji
        return Problem(
            "YAML cannot read a character that is escaped as two halves", at, hint="Write the character itself."
        )
    hint = "Check the indentation, and quote text that holds ': ' or starts with a symbol."
    if (opened := error.context_mark) and opened.line + 1 != at.line:
        hint += f"\nThe cause may be on line {opened.line + 1}."
    return Problem(f"this text is not valid YAML: {error.problem.replace('in this context', 'here')}", at, hint=hint)


def _place(error: Any, name: str) -> Location:
    return Location(name, error.problem_mark.line + 1, error.problem_mark.column + 1)
