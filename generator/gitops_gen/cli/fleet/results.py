"""The functions that run a task over a fleet and print its results."""

from __future__ import annotations

import sys
from collections import Counter, defaultdict
from typing import Any

import click

from gitops_gen.cli.common import print_json, printable, warn
from gitops_gen.cli.fleet.plan_formats import name_list
from gitops_gen.errors import Problem
from gitops_gen.fleet import Fleet, Result, run
from gitops_gen.fleet.accepted import fleet_warnings
from gitops_gen.fleet.definition import Member
from gitops_gen.fleet.tasks import Task
from gitops_gen.review.report import problem_as_json
from gitops_gen.support.words import counted


def results_of(task: Task, members: list[Member], jobs: int | None) -> list[Result]:
    with click.progressbar(
        run(task, members, jobs), len(members), show_pos=True, file=sys.stderr, hidden=not sys.stderr.isatty()
    ) as bar:
        return sorted(bar, key=lambda result: result.name)


def report(fleet: Fleet, results: list[Result], style: str) -> None:
    if style == "json":
        print_json(as_json(fleet, results))
    else:
        print_results(fleet, results)


def print_results(fleet: Fleet, results: list[Result], summary_is_a_result: bool = True) -> None:
    warnings, unchecked = defaultdict(list), defaultdict(list)
    for result in results:
        for warning in result.warnings:
            warnings[str(warning)].append(result.name)
        for note in result.unchecked:
            unchecked[note].append(result.name)
    warn(Problem(text, key=name_list(names)) for text, names in warnings.items())
    warn(fleet_warnings(fleet, results))
    for result in results:
        for problem in result.problems:
            click.echo(printable(f"{result.name}: {problem}"), err=True)
    for note, names in unchecked.items():
        click.echo(printable(f"unchecked: {name_list(names)}: {note}"))
    states = ", ".join(
        f"{count} {state}" for state, count in sorted(Counter(result.state for result in results).items())
    )
    failed = name_list([result.name for result in results if result.exit_code])
    summary = (
        counted(len(results), "cluster")
        + (f": {states}" if states else "")
        + "."
        + (f" Failed: {failed}." if failed else "")
    )
    click.echo(printable(summary), err=not summary_is_a_result)


def as_json(fleet: Fleet, results: list[Result]) -> dict[str, Any]:
    clusters = [
        {
            "name": result.name,
            "state": result.state,
            "problems": [problem_as_json(problem) for problem in result.problems],
            "unchecked": result.unchecked,
            "warnings": [problem_as_json(warning) for warning in result.warnings],
            **(result.plan.as_json() if result.plan else {}),
        }
        for result in results
    ]
    problems = [problem | {"cluster": cluster["name"]} for cluster in clusters for problem in cluster["problems"]]
    unchecked = sorted({note for result in results for note in result.unchecked})
    found = {"clusters": clusters, "dropped": fleet.dropped(), "problems": problems, "unchecked": unchecked}
    return found | {"warnings": [problem_as_json(warning) for warning in fleet_warnings(fleet, results)]}


def exit_with(results: list[Result], at_least: int = 0) -> None:
    sys.exit(max([at_least, *(result.exit_code for result in results)]))
