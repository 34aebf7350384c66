"""`gitops-gen schemas`."""

from __future__ import annotations

from pathlib import Path

import click

from gitops_gen.review import schemas
from gitops_gen.support.paths import cache_dir
from gitops_gen.support.words import counted


@click.group("schemas")
def command() -> None:
    """Manage the CRD schemas that validate and verify use."""


@command.command("pull")
@click.option(
    "--from",
    "folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Read the CRDs from the files below DIR, instead of downloading them.",
)
def pull(folder: Path | None) -> None:
    """Cache the CRDs of the pinned releases of Cluster API, its providers, Argo CD and Flux.

    \b
    Examples:
      gitops-gen schemas pull
      gitops-gen schemas pull --from ./crds
    """
    click.echo(f"Cached {counted(len(schemas.pull(folder)), 'CRD')} in {cache_dir() / 'schemas'}.")
