"""`gitops-gen set`."""

from __future__ import annotations

from pathlib import Path

import click

from gitops_gen.cli.common import warn
from gitops_gen.scaffold.update import update
from gitops_gen.spec.layers.settings import Setting
from gitops_gen.support import paths


@click.command("set")
@click.argument("assignments", metavar="KEY=VALUE...", nargs=-1, required=True)
@click.option(
    "--dir",
    "folder",
    type=click.Path(path_type=Path),
    help="The repository's folder. The default is the repository that contains the current folder.",
)
def command(assignments: tuple[str, ...], folder: Path | None) -> None:
    """Change keys of cluster.yaml, and keep its comments.

    KEY is a dotted path, in which you refer to an entry of nodes by its name. VALUE is YAML, and null deletes a value.
    If a new value is wrong, the command leaves the file unchanged.

    \b
    Examples:
      gitops-gen set kubernetesVersion=v1.35.2
      gitops-gen set nodes.general.replicas=5 'overlays+=[hardened]' --dir clusters/prod
    """
    root = paths.find_repository(folder)
    result = update(root, [Setting.parse(text, "set") for text in assignments])
    warn(result.warnings)
    if result.is_changed:
        click.echo(f"Changed {paths.CONFIG_FILE}. To see what the change does to the cluster, run: gitops-gen plan")
    else:
        click.echo(f"{paths.CONFIG_FILE} has these values already.")
