"""The rules about files: a base that cannot be read, and changed bytes that no other rule has reported."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.model.layout import RENDERED
from gitops_gen.state.comparison import Comparison
from gitops_gen.state.findings import Change, Level
from gitops_gen.support import paths
from gitops_gen.support.digests import digest
from gitops_gen.support.words import counted


def base_is_whole(comparison: Comparison) -> Iterator[Change]:
    causes = [f"{problem.at}: {problem.message}" for problem in comparison.before.snapshot.problems]
    causes += [f"{paths.LOCK_FILE} is missing or damaged"] if comparison.before.is_lock_damaged else []
    if causes:
        check = "Check the change by hand, or pass --base a commit whose output is complete."
        yield Change(
            Level.DISRUPTIVE,
            "the base",
            "cannot be read in full, so this plan may miss changes",
            0,
            causes,
            check=check,
        )


def remainder(comparison: Comparison) -> Iterator[Change]:
    """Report what differs in a plan that has no other change.

    Such a difference is safe, because `unaccounted` has found that some rule reads each changed field.
    """
    if comparison.diff:
        causes = [
            cause
            for one in comparison.diff
            for cause in [f"{one.identity}: {field.brief()}" for field in one.fields] or [one.title]
        ]
        effect = f"changes {counted(len(comparison.diff), 'object')}, but no machine"
        yield Change(Level.SAFE, "management cluster", effect, 0, causes)
    elif names := _changed_files(comparison):
        yield Change(
            Level.SAFE, RENDERED, f"changes {counted(len(names), 'file')}, but no field of any object", 0, names
        )


def _changed_files(comparison: Comparison) -> list[str]:
    """Return the changed files below rendered/. A file in the base that gitops-gen did not write is left out."""
    before, after = comparison.before.snapshot.files, comparison.after.snapshot.files
    names = sorted(after.keys() | (before.keys() & comparison.before.lock.files.keys()))
    return [
        name
        for name in names
        if name.startswith(f"{RENDERED}/")
        and not (name in before and name in after and digest(before[name]) == digest(after[name]))
    ]


RULES = (base_is_whole,)
