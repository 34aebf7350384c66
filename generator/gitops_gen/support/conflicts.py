"""The markers that git leaves in a file which it cannot merge."""

from __future__ import annotations

import re

from gitops_gen.errors import InputError, Location, Problem

_OPENING = re.compile(rb"^(?:\xef\xbb\xbf)?<{7,}(?: |\r?$)", re.MULTILINE)
_CLOSING = re.compile(rb"^>{7,}(?: |\r?$)", re.MULTILINE)


def conflict_line(content: bytes) -> int:
    """Return the line at which the first conflict starts, or 0."""
    opening = b"<<<<<<<" in content and _OPENING.search(content)
    if not (opening and _CLOSING.search(content, opening.end())):
        return 0
    return content.count(b"\n", 0, opening.start()) + 1


def refuse_conflict(content: bytes, name: str) -> None:
    if line := conflict_line(content):
        hint = "Keep the lines that you want, and remove git's conflict markers."
        raise InputError(Problem("this file has a merge conflict", Location(name, line), hint=hint))
