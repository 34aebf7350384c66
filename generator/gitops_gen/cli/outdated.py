"""`gitops-gen outdated`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path

import click

from gitops_gen.cli.common import format_option, print_json, print_table, repository, specified
from gitops_gen.errors import HostError
from gitops_gen.review.inventory.charts import ages
from gitops_gen.support.words import counted


@click.command("outdated")
@repository
@format_option("text", "json")
def command(root: Path, style: str) -> None:
    """Compare each remote chart's version with the newest in its repository, and with the one that we recommend.

    RECOMMENDED is the version that gitops-gen has for the cluster's minor of Kubernetes. LATEST may need a newer one.
    It changes nothing. If a repository does not answer, the others are still listed, and the exit code is 3.

    \b
    Examples:
      gitops-gen outdated
      gitops-gen set addons.cert-manager.version=v1.21.1
    """
    charts, problems = ages(specified(root))
    if style == "json":
        print_json({"charts": [asdict(chart) for chart in charts]})
    elif charts:
        rows = [(c.addon, c.version, c.recommended, c.latest or "unknown", "outdated" * c.outdated) for c in charts]
        print_table(("ADD-ON", "VERSION", "RECOMMENDED", "LATEST", ""), rows)
        behind = sum(chart.outdated for chart in charts)
        click.echo(f"\nA newer version is known for {behind} of {counted(len(charts), 'chart')}.")
    else:
        click.echo("This cluster has no remote chart.")
    if problems:
        raise HostError(*problems)
