"""`plan`: a prediction of what a fresh render would do, compared with a commit or with a running cluster."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from gitops_gen import pipeline
from gitops_gen.model.generated import Generated
from gitops_gen.review.base.commit import Base
from gitops_gen.review.base.moved import Before, find_before
from gitops_gen.review.plan import compare as compare_outputs
from gitops_gen.state.findings import Change, Level, Plan

if TYPE_CHECKING:
    from gitops_gen.state.live import Source

__all__ = ["Change", "Level", "Plan", "compare", "plan", "plan_against"]


def plan(root: Path, base: str = "HEAD") -> Plan:
    commit, generated = Base.around(root, base), pipeline.generate_in_place(root)
    return compare(find_before(commit, root, generated.build.config.name), generated, base)


def plan_against(root: Path, source: Source) -> Plan:
    """Return the plan against the objects of a running cluster, instead of against a commit."""
    from gitops_gen.review.live.commits import Commits
    from gitops_gen.review.live.running import before_of

    generated = pipeline.generate_in_place(root)
    before = before_of(source, Commits(root), generated.files)
    return replace(compare(before, generated, source.title), is_from_git=False)


def compare(before: Before, generated: Generated, base: str) -> Plan:
    config = generated.build.config
    result = compare_outputs(before.files, generated.files, config, base)
    return replace(
        result,
        changes=[replace(change, check=change.check or before.check) for change in result.changes],
        notes=[before.note, *result.notes] if before.note else result.notes,
        warnings=generated.warnings,
        fail_on=Level[config.keys["review"]["failOn"].upper()],
    )
