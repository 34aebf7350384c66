"""`gitops-gen vendor`."""

from __future__ import annotations

from pathlib import Path

import click

from gitops_gen.cli.common import print_outcome, printable, repository
from gitops_gen.scaffold.vendor import vendor


@click.command("vendor")
@repository
@click.option("--force", is_flag=True, help="Overwrite generated files that were edited by hand, keeping copies.")
@click.option(
    "--only", metavar="NAME", multiple=True, help="Pull only this add-on's chart. You can repeat this option."
)
@click.option("--update", is_flag=True, help="Pull only the charts that are already vendored or that must be vendored.")
def command(root: Path, force: bool, only: tuple[str, ...], update: bool) -> None:
    """Copy every remote chart into charts/ and every folder from git into vendored/, pin them, and render.

    From then on each chart's objects are in rendered/, where they are patched, checked and reviewed. The command signs
    in with the logins of `helm repo add` and `helm registry login`.

    \b
    Examples:
      gitops-gen vendor && gitops-gen plan
      gitops-gen vendor --only cert-manager
    """
    outcome = vendor(root, force=force, only=only, update=update)
    print_outcome(outcome)
    for addon, pin in outcome.generated.lock.charts.items():
        if pin.repo:
            click.echo(f"charts/{addon} is {pin.name} {pin.version}, {pin.digest}")
    for folder, source in outcome.generated.lock.sources.items():
        click.echo(printable(f"{folder} is {source.git} at {source.ref}, commit {source.commit}"))
    for deliverable in outcome.generated.build.deliverables:
        if deliverable.secret_values and not (only or update):
            click.echo(f"The chart of {deliverable.name} is not vendored, because Flux reads its valuesFrom.")
