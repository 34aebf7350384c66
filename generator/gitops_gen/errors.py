"""The problems that gitops-gen reports, their places, and the exit code of each kind of failure."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from dataclasses import dataclass

REQUIRED = "this is required"  # a user's checks.yaml.j2 marks a missing key with these exact words


@dataclass(frozen=True, order=True)
class Location:
    """A place in a file. Lines and columns count from 1; 0 means unknown."""

    file: str
    line: int = 0
    column: int = 0

    def __str__(self) -> str:
        return ":".join([self.file, *(str(n) for n in (self.line, self.column) if n)])


@dataclass(frozen=True)
class Problem:
    """One thing that is wrong: what, where, under which key, and how to fix it."""

    message: str
    at: Location | None = None
    key: str = ""
    hint: str = ""
    id: str = ""  # a warning's id, which `review.accept` can list; spec/accepted.py derives it

    def __str__(self) -> str:
        head = ": ".join(str(part) for part in (self.at, self.key, self.message) if part)
        acceptance = [f"To accept this warning, add {self.id} to review.accept"] if self.id else []
        return "\n  ".join([head, *self.hint.splitlines(), *acceptance])


class Advice(Problem):
    """A warning, which is printed but does not stop the command."""


class Cause(Advice):
    """A warning that may explain the errors found with it, and so is printed with them."""


class MissingKey(Problem):
    """A required key that is not set. It has the location of its parent, which other problems may share."""


class GitopsGenError(Exception):
    """A failure that the CLI prints without a traceback."""

    exit_code = 2
    causes: tuple[Cause, ...] = ()

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(str(problem) for problem in self.problems)


class CheckError(GitopsGenError):
    """A failed check, such as stale output, a hand edit or a plan over its limit."""

    exit_code = 1


class InputError(GitopsGenError):
    """Bad input or usage."""

    exit_code = 2


class HostError(GitopsGenError):
    """A failure of the environment, such as a missing program, no network or no permission."""

    exit_code = 3


def host_problem(error: OSError) -> Problem:
    """Return the problem for an operating-system error that no caller has explained."""
    reason = error.strerror or str(error)
    return Problem(f"{error.filename}: {reason}" if error.filename else reason)


def in_file_order(problems: Iterable[Problem]) -> list[Problem]:
    """Sort problems by place, and drop repeats."""
    return sorted(dict.fromkeys(problems), key=lambda problem: problem.at or Location(""))


def raise_if_any(findings: Iterable[Problem]) -> list[Problem]:
    """Raise one InputError with all the errors in `findings`. If there are none, return the warnings."""
    found = in_file_order(findings)
    if problems := [finding for finding in found if not isinstance(finding, Advice)]:
        error = InputError(*problems)
        error.causes = tuple(finding for finding in found if isinstance(finding, Cause))
        raise error
    return found


def nearest(word: str, candidates: Iterable[str]) -> str | None:
    """Return the candidate of which `word` may be a misspelling, or None."""
    known = {candidate.lower(): candidate for candidate in candidates}
    return next((known[match] for match in difflib.get_close_matches(word.lower(), known, n=1, cutoff=0.7)), None)


def nearest_hint(word: str, candidates: Iterable[str]) -> str:
    """Return a hint that names the nearest candidate, or "" if none is near."""
    return f"Did you mean {match}?" if (match := nearest(word, candidates)) else ""


def did_you_mean(word: str, candidates: Iterable[str]) -> str:
    """Return a hint that names the nearest candidate, or lists all the candidates if none is near."""
    known = sorted({candidate.lower(): candidate for candidate in candidates}.values())
    return nearest_hint(word, known) or (f"Choose from: {', '.join(known)}" if known else "")
