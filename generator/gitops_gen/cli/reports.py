"""The functions that print what `validate` and `verify` found."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

import click

from gitops_gen.cli.common import print_json, printable, warn
from gitops_gen.errors import Problem
from gitops_gen.review.report import Report
from gitops_gen.support.programs import git
from gitops_gen.support.words import counted


def print_report(report: Report, style: str, root: Path) -> None:
    if style == "json":
        print_json(report.as_json())
        return
    if style == "github":
        top = git.work_tree_if_known(root) or root.resolve()
        for level, problems in (("error", report.problems), ("warning", report.warnings)):
            for problem in problems:
                click.echo(_annotation(level, problem, root, top))
        for note in report.unchecked:
            click.echo(_annotation("notice", Problem(f"unchecked: {note}"), root, top))
    else:
        warn(report.warnings)
        for problem in report.problems:
            click.echo(printable(str(problem)), err=True)
        for note in report.unchecked:
            click.echo(f"unchecked: {printable(note)}")
    click.echo(summary(report))


def summary(report: Report) -> str:
    verdict = counted(len(report.problems), "problem") if report.problems else "no problems"
    return f"Checked {counted(report.checked, 'object')}: {verdict}, {len(report.unchecked)} unchecked."


def _annotation(level: str, problem: Problem, root: Path, top: Path) -> str:
    """Return the problem as a GitHub workflow command, with its path relative to `top`, the top of the work tree."""
    place: dict[str, object] = {}
    if problem.at:
        file = os.path.relpath(root.resolve() / problem.at.file, top)
        place = {"file": file, "line": problem.at.line, "col": problem.at.column}
    properties = ",".join(f"{key}={_escaped(str(value), ':,')}" for key, value in place.items() if value)
    text = str(replace(problem, at=None))
    return f"::{level} {properties}".rstrip() + f"::{_escaped(text)}"


def _escaped(text: str, also: str = "") -> str:
    return "".join(f"%{ord(character):02X}" if character in f"%\r\n{also}" else character for character in text)
