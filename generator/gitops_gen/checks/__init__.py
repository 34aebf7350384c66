"""The eighth stage: rules over the finished objects. Each module lists its `RULES`."""

from __future__ import annotations

from gitops_gen.checks.subject import Subject
from gitops_gen.discovery import rules_in
from gitops_gen.errors import Problem

__all__ = ["Subject", "findings"]


def findings(subject: Subject) -> list[Problem]:
    return [finding for rule in rules_in(__name__) for finding in rule(subject)]
