"""`gitops-gen outdated`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path

import click

from gitops_gen.cli.common import format_option, print_json, print_table, repository, specified
from gitops_gen.errors import HostError
from gitops_gen.review.inventory.charts import ages
from gitops_gen.review.inventory.sources import source_ages
from gitops_gen.support.words import counted


@click.command("outdated")
@repository
@format_option("text", "json")
def command(root: Path, style: str) -> None:
    """Compare each remote chart's version with the recommended version and the newest version.

    RECOMMENDED is the chart version that gitops-gen has for the cluster's minor version of Kubernetes. LATEST is the
    newest version in the chart's repository, and may need a newer Kubernetes. An overlay or a blueprint from git is
    compared with the newest tag of its repository.

    The command changes nothing. If a repository does not answer, the command still lists the others, and exits with 3.

    \b
    Examples:
      gitops-gen outdated
      gitops-gen set addons.cert-manager.version=v1.21.1
    """
    spec = specified(root)
    (charts, problems), (sources, more_problems) = ages(spec), source_ages(spec.config.source)
    if style == "json":
        print_json({"charts": list(map(asdict, charts)), "sources": list(map(asdict, sources))})
    elif charts:
        rows = [(c.addon, c.version, c.recommended, c.latest or "unknown", "outdated" * c.outdated) for c in charts]
        print_table(("ADD-ON", "VERSION", "RECOMMENDED", "LATEST", ""), rows)
        behind = sum(chart.outdated for chart in charts)
        click.echo(f"\nA newer version is known for {behind} of {counted(len(charts), 'chart')}.")
    else:
        click.echo("This cluster has no remote chart.")
    if sources and style == "text":
        click.echo()
        tags = [(one.git, one.path, one.ref, one.latest or "unknown", "outdated" * one.outdated) for one in sources]
        print_table(("GIT", "PATH", "TAG", "LATEST", ""), tags)
    if problems or more_problems:
        raise HostError(*problems, *more_problems)
