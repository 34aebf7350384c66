"""`gitops-gen render`."""

from __future__ import annotations

from pathlib import Path

import click

from gitops_gen import pipeline
from gitops_gen.cli.common import print_outcome, render_options, repository, warn
from gitops_gen.errors import CheckError


@click.command("render")
@repository
@click.option("--check", is_flag=True, help="Write nothing, and exit with 1 if the output is not up to date.")
@render_options
def command(root: Path, check: bool, force: bool, upgrade: bool, drop_retired: bool) -> None:
    """Bring rendered/, charts/ and the lock up to date with the repository's inputs.

    \b
    Examples:
      gitops-gen render
      gitops-gen render clusters/prod --check
    """
    options = pipeline.Options(force=force, upgrade=upgrade, drop_retired=drop_retired)
    if not check:
        print_outcome(pipeline.render(root, options))
        return
    generated, problems = pipeline.check(root, options)
    warn(generated.warnings)
    if problems:
        raise CheckError(*problems)
    click.echo("Up to date.")
