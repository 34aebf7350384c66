"""`gitops-gen workflow`."""

from __future__ import annotations

import os
from pathlib import Path

import click

from gitops_gen.cli.common import printable, repository
from gitops_gen.errors import CheckError, Location, Problem
from gitops_gen.scaffold import workflow


@click.command("workflow")
@repository
@click.option(
    "--file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The path of the workflow file, if you have moved the file.",
)
def command(root: Path, file: Path | None) -> None:
    """Update the repository's CI workflow to that of this version of gitops-gen, and keep your edits.

    If you and gitops-gen have changed the same lines, the file gets conflict markers, and the command exits with 1.

    \b
    Examples:
      gitops-gen workflow && git diff
    """
    report(workflow.update(root, file))


def report(taken: workflow.Taken, *, err: bool = False) -> None:
    name, original = map(os.path.relpath, (taken.file, workflow.original_of(taken.file)))
    if taken.state == "conflicts":
        hint = f"Keep the lines that you want, remove the conflict markers, and commit the file with {original}."
        raise CheckError(
            Problem("your edits conflict with the new workflow, so this file now holds both", Location(name), hint=hint)
        )
    done = f"{name} is up to date." if taken.state == "unchanged" else f"{taken.state.capitalize()} {name}."
    click.echo(printable(f"{done} Commit it with {original}, which the next merge needs."), err=err)
    if taken.state == "created" and taken.file.name.endswith(".gitlab-ci.yml") and taken.file.name[0] != ".":
        click.echo(
            printable(f"To run the workflow, add this line to .gitlab-ci.yml: include: [{taken.file.name}]"), err=err
        )
