"""What `validate` and `verify` found."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from gitops_gen.errors import Problem
from gitops_gen.model.build import Build


@dataclass
class Report:
    problems: list[Problem] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)  # what could be neither passed nor failed, and why
    warnings: list[Problem] = field(default_factory=list)
    checked: int = 0  # the number of objects

    def note_unvendored(self, build: Build) -> None:
        for deliverable in build.deliverables:
            if chart := deliverable.referenced_chart:
                self.unchecked.append(
                    f"add-on {deliverable.name}: the chart {chart.name} {chart.version} is not vendored"
                )

    def as_json(self) -> dict[str, Any]:
        return {
            "problems": [problem_as_json(problem) for problem in self.problems],
            "unchecked": self.unchecked,
            "warnings": [problem_as_json(problem) for problem in self.warnings],
            "checked": self.checked,
        }


def problem_as_json(problem: Problem) -> dict[str, Any]:
    at = problem.at
    place = {"file": at and at.file, "line": (at and at.line) or None, "column": (at and at.column) or None}
    text = {"key": problem.key, "message": problem.message, "hint": problem.hint}
    return place | text | ({"id": problem.id} if problem.id else {})
