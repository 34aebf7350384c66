"""`gitops-gen fleet`."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from gitops_gen import pipeline
from gitops_gen.cli import workflow as single_workflow
from gitops_gen.cli.common import format_option, print_backup, print_json, printable, render_options
from gitops_gen.cli.fleet import plan_formats, promote, show, status
from gitops_gen.cli.fleet.options import fleet_file, output_option, selection
from gitops_gen.cli.fleet.results import as_json, exit_with, print_results, report, results_of
from gitops_gen.cli.plan import base_option, fail_on_option
from gitops_gen.errors import CheckError, InputError, raise_if_any
from gitops_gen.fleet import Checking, Fleet, Planning, Result, Validating, Writing, bootstrap, read_fleet, workflow
from gitops_gen.fleet.collisions import colliding_names
from gitops_gen.fleet.definition import is_selected
from gitops_gen.fleet.dropped import dropped_clusters
from gitops_gen.fleet.summary import Summary
from gitops_gen.fleet.tasks import Task
from gitops_gen.plan import Level
from gitops_gen.scaffold.vendor import Puller


@click.group("fleet")
def command() -> None:
    """Manage one repository per cluster, all from one fleet file.

    \b
    Examples:
      gitops-gen fleet plan fleet.yaml --output clusters
      gitops-gen fleet render fleet.yaml --output clusters --only 'edge-*'
      gitops-gen fleet validate fleet.yaml --output clusters --shard 2/8
      gitops-gen fleet status fleet.yaml --output clusters --group canary
      gitops-gen fleet promote fleet.yaml --output clusters --to prod --if-healthy
    """


for module in (promote, show, status):
    command.add_command(module.command)


@command.command("render")
@selection
@format_option("text", "json")
@click.option("--check", is_flag=True, help="Write nothing, and exit with 1 if the output is not up to date.")
@render_options
def render(style: str, check: bool, force: bool, upgrade: bool, drop_retired: bool, **chosen: Any) -> None:
    """Create or update each cluster's repository under --output."""
    if check:
        fleet = read_fleet(chosen["file"], chosen["output"])
        report(fleet, results := _run(Checking(), fleet, chosen), style)
        bootstrap.check_bootstrap(fleet)
        exit_with(results)
    puller = Puller()
    options = pipeline.Options(force, upgrade, drop_retired, puller.when_needed)
    _write(Writing(not chosen["no_git"], options=options, fetch=puller.fetch), chosen, style)


@command.command("vendor")
@selection
@format_option("text", "json")
@click.option("--force", is_flag=True, help="Overwrite generated files that were edited by hand, keeping copies.")
@click.option("--update", is_flag=True, help="Pull only the charts that are already vendored or that must be vendored.")
def vendor(style: str, force: bool, update: bool, **chosen: Any) -> None:
    """Vendor each cluster's remote charts and folders from git, and render.

    Each chart is downloaded only once, however many clusters use it. The command runs in one process, whatever --jobs
    says.
    """
    puller = Puller()
    options = pipeline.Options(force, pull=functools.partial(puller.unless_intact, update=update))
    task = Writing(not chosen["no_git"], may_skip=False, options=options, fetch=puller.fetch)
    _write(task, chosen | {"jobs": 1}, style)  # Separate processes would not share their downloads.


@command.command("validate")
@selection
@format_option("text", "json")
def validate(style: str, **chosen: Any) -> None:
    """Validate each cluster, and check that it is up to date with the fleet file."""
    fleet = read_fleet(chosen["file"], chosen["output"])
    report(fleet, results := _run(Validating(), fleet, chosen), style)
    exit_with(results)


@command.command("plan")
@selection
@base_option
@format_option("text", "markdown", "json")
@fail_on_option
def plan(base: str, style: str, limit: Level | None, **chosen: Any) -> None:
    """Predict what a render would do to every cluster.

    A change that has the same effect on several clusters is listed once, with the names of those clusters.
    """
    fleet = read_fleet(chosen["file"], chosen["output"])
    dropped = [] if chosen["group"] else dropped_clusters(fleet, base)
    results = _run(Planning(base), fleet, chosen, [one.name for one in dropped])
    summary = Summary(
        [result.plan for result in results if result.plan],
        [one.plan() for one in dropped if is_selected(one.name, chosen["only"], chosen["shard"])],
        [result.name for result in results if result.exit_code],
    )
    if style == "json":
        print_json(as_json(fleet, results) | summary.as_json())
    else:
        click.echo(plan_formats.markdown(summary) if style == "markdown" else plan_formats.text(summary))
        print_results(fleet, results, summary_is_a_result=style == "text")
    failing = [one for one in summary.all_plans if one.fails(limit)]
    if limit is None and (strict := [one.cluster for one in failing if not one.fails(Level.BLOCKED)]):
        click.echo(
            printable(
                f"This plan fails, because it reaches the level of review.failOn in {plan_formats.name_list(strict)}."
            ),
            err=True,
        )
    exit_with(results, CheckError.exit_code if failing else 0)


@command.command("workflow")
@fleet_file
@output_option
def take_workflow(file: Path, output: Path) -> None:
    """Write the fleet's CI workflow, or merge a newer workflow with your edits."""
    single_workflow.report(workflow.update(read_fleet(file, output)))


def _run(task: Task, fleet: Fleet, chosen: dict[str, Any], dropped: Iterable[str] = ()) -> list[Result]:
    members = fleet.in_group(chosen["group"], fleet.select(chosen["only"], chosen["shard"], dropped))
    raise_if_any(colliding_names(fleet, Task(options=task.options, fetch=task.fetch), chosen["jobs"]))
    return results_of(task, members, chosen["jobs"])


def _write(task: Writing, chosen: dict[str, Any], style: str) -> None:
    fleet = read_fleet(chosen["file"], chosen["output"])
    is_first = not (fleet.output / bootstrap.FILE).exists()
    report(fleet, results := _run(task, fleet, chosen), style)
    for backup in [*(result.backup for result in results), bootstrap.write_bootstrap(fleet, force=task.options.force)]:
        print_backup(backup)
    if is_first and fleet.output.is_dir():
        with contextlib.suppress(InputError):  # The fleet has no place for a workflow, or has no CI.
            single_workflow.report(workflow.update(fleet), err=True)
    exit_with(results)
