"""`gitops-gen plan`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import click

from gitops_gen.cli import plan_formats
from gitops_gen.cli.common import format_option, print_json, repository, warn
from gitops_gen.cli.live import kubectl_options, saved_objects, source_of
from gitops_gen.errors import CheckError
from gitops_gen.plan import Level, plan, plan_against

base_option = click.option(
    "--base",
    default="HEAD",
    metavar="REF",
    show_default=True,
    help="The commit whose output the plan is compared with.",
)
fail_on_option = click.option(
    "--fail-on",
    "limit",
    type=click.Choice(["safe", "disruptive", "destructive", "blocked"]),
    callback=lambda _context, _option, name: name and Level[name.upper()],
    help="Exit with 1 if a change has this level or a higher one. A blocked change always fails the plan, "
    "unless review.accept lists it.  [default: review.failOn, or blocked]",
)


@click.command("plan")
@repository
@base_option
@click.option("--live", is_flag=True, help="Compare with the objects in the management cluster, instead of a commit.")
@click.option(
    "--against",
    type=saved_objects,
    metavar="FILE",
    help="Compare with the objects that kubectl saved in FILE, instead of a commit.",
)
@kubectl_options
@format_option("text", "markdown", "json")
@fail_on_option
def command(
    root: Path, base: str, live: bool, against: Path | None, style: str, limit: Level | None, **access: Any
) -> None:
    """Predict what the working tree would do to the machines, compared with the output committed at --base.

    The command writes nothing. Without --live, it works offline.

    \b
    Examples:
      gitops-gen plan
      gitops-gen plan --base origin/main --format markdown --fail-on destructive
      gitops-gen plan --live --context management
    """
    has_base = click.get_current_context().get_parameter_source("base") is not click.core.ParameterSource.DEFAULT
    if has_base + live + bool(against) > 1:
        raise click.UsageError("give only one of --base, --live and --against")
    if any(access.values()) and not live:
        raise click.UsageError("--kubeconfig and --context can be used only with --live")
    result = plan_against(root, source_of(against, **access)) if live or against else plan(root, base)
    warn(result.warnings)
    if style == "json":
        print_json(result.as_json())
    else:
        click.echo(plan_formats.markdown(result) if style == "markdown" else plan_formats.text(result))
    if result.fails(limit):
        if limit is None and not result.fails(Level.BLOCKED):
            click.echo(f"This plan fails, because review.failOn is {result.fail_on}.", err=True)
        sys.exit(CheckError.exit_code)
