"""`gitops-gen fleet`."""

from __future__ import annotations

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from gitops_gen import pipeline
from gitops_gen.cli import fleet_plan, fleet_status
from gitops_gen.cli.common import format_option, print_backup, print_json, printable, render_options, warn
from gitops_gen.cli.plan import base_option, fail_on_option
from gitops_gen.errors import CheckError, Problem
from gitops_gen.fleet import Fleet, Planning, Result, Validating, Writing, read_fleet, run
from gitops_gen.fleet.accepted import fleet_warnings
from gitops_gen.fleet.bootstrap import write_bootstrap
from gitops_gen.fleet.definition import Member, is_selected
from gitops_gen.fleet.dropped import dropped_clusters
from gitops_gen.fleet.summary import Summary
from gitops_gen.fleet.tasks import Task
from gitops_gen.plan import Level
from gitops_gen.review.report import problem_as_json
from gitops_gen.scaffold.vendor import Puller
from gitops_gen.support.words import counted


def _shard(_context: click.Context, _option: click.Parameter, text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise click.BadParameter("write I/N, with I from 1 to N")
    return int(match[1]), int(match[2])


def _selection(function: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--no-git", is_flag=True, help="Neither initialise git nor make first commits."),
        click.option("--jobs", type=click.IntRange(1), metavar="N", help="How many processes.  [default: all cores]"),
        click.option("--shard", default="1/1", metavar="I/N", callback=_shard, help="Only the I-th of N parts."),
        click.option("--only", metavar="GLOB", multiple=True, help="Only the clusters whose names match."),
        click.option(
            "--output",
            required=True,
            type=click.Path(file_okay=False, path_type=Path),
            metavar="DIR",
            help="The folder of the repositories.",
        ),
        click.argument("file", metavar="FLEET.yaml", type=click.Path(path_type=Path)),
    ):
        function = option(function)
    return function


@click.group("fleet")
def command() -> None:
    """Keep one repository per cluster, all from one fleet file.

    \b
    Examples:
      gitops-gen fleet plan fleet.yaml --output clusters
      gitops-gen fleet render fleet.yaml --output clusters --only 'edge-*'
      gitops-gen fleet validate fleet.yaml --output clusters --shard 2/8
      gitops-gen fleet status fleet.yaml --output clusters --group canary
    """


command.add_command(fleet_status.command)


@command.command("render")
@_selection
@format_option("text", "json")
@render_options
def render(style: str, force: bool, upgrade: bool, drop_retired: bool, **selection: Any) -> None:
    """Create or update each cluster's repository under --output."""
    options = pipeline.Options(force, upgrade, drop_retired, Puller().when_needed)
    fleet, results = _run(Writing(options, use_git=not selection["no_git"]), **selection)
    _report(fleet, results, style)
    for backup in [*(result.backup for result in results), write_bootstrap(fleet, force=force)]:
        print_backup(backup)
    _exit(results)


@command.command("validate")
@_selection
@format_option("text", "json")
def validate(style: str, **selection: Any) -> None:
    """Validate each cluster, and check that it is up to date with the fleet file."""
    fleet, results = _run(Validating(), **selection)
    _report(fleet, results, style)
    _exit(results)


@command.command("plan")
@_selection
@base_option
@format_option("text", "markdown", "json")
@fail_on_option
def plan(base: str, style: str, limit: Level | None, **selection: Any) -> None:
    """Predict what a render would do to every cluster, with equal consequences together."""
    fleet, only, shard = read_fleet(selection["file"], selection["output"]), selection["only"], selection["shard"]
    dropped = dropped_clusters(fleet, base)
    results = _results(Planning(base), fleet.select(only, shard, [one.name for one in dropped]), selection["jobs"])
    summary = Summary(
        [result.plan for result in results if result.plan],
        [one.plan() for one in dropped if is_selected(one.name, only, shard)],
        [result.name for result in results if result.exit_code],
    )
    if style == "json":
        print_json(_as_json(fleet, results) | summary.as_json())
    else:
        click.echo(fleet_plan.markdown(summary) if style == "markdown" else fleet_plan.text(summary))
        _print(fleet, results, summary_is_a_result=style == "text")
    failing = [one for one in summary.all_plans if one.fails(limit)]
    if limit is None and (strict := [one.cluster for one in failing if not one.fails(Level.BLOCKED)]):
        click.echo(printable(f"This plan fails, because of review.failOn in {fleet_plan.name_list(strict)}."), err=True)
    _exit(results, CheckError.exit_code if failing else 0)


def _run(
    task: Task, file: Path, output: Path, only: tuple[str, ...], shard: tuple[int, int], jobs: int | None, no_git: bool
) -> tuple[Fleet, list[Result]]:
    fleet = read_fleet(file, output)
    return fleet, _results(task, fleet.select(only, shard), jobs)


def _results(task: Task, members: list[Member], jobs: int | None) -> list[Result]:
    with click.progressbar(
        run(task, members, jobs), len(members), show_pos=True, file=sys.stderr, hidden=not sys.stderr.isatty()
    ) as bar:
        return sorted(bar, key=lambda result: result.name)


def _report(fleet: Fleet, results: list[Result], style: str) -> None:
    if style == "json":
        print_json(_as_json(fleet, results))
    else:
        _print(fleet, results)


def _print(fleet: Fleet, results: list[Result], summary_is_a_result: bool = True) -> None:
    warnings, unchecked = defaultdict(list), defaultdict(list)
    for result in results:
        for warning in result.warnings:
            warnings[str(warning)].append(result.name)
        for note in result.unchecked:
            unchecked[note].append(result.name)
    warn(Problem(text, key=fleet_plan.name_list(names)) for text, names in warnings.items())
    warn(fleet_warnings(fleet, results))
    for result in results:
        for problem in result.problems:
            click.echo(printable(f"{result.name}: {problem}"), err=True)
    for note, names in unchecked.items():
        click.echo(printable(f"unchecked: {fleet_plan.name_list(names)}: {note}"))
    states = ", ".join(
        f"{count} {state}" for state, count in sorted(Counter(result.state for result in results).items())
    )
    failed = fleet_plan.name_list([result.name for result in results if result.exit_code])
    summary = (
        counted(len(results), "cluster")
        + (f": {states}" if states else "")
        + "."
        + (f" Failed: {failed}." if failed else "")
    )
    click.echo(printable(summary), err=not summary_is_a_result)


def _as_json(fleet: Fleet, results: list[Result]) -> dict[str, Any]:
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


def _exit(results: list[Result], at_least: int = 0) -> None:
    sys.exit(max([at_least, *(result.exit_code for result in results)]))
