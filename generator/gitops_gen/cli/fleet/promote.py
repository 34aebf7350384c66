"""`gitops-gen fleet promote`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from gitops_gen.cli.common import printable, warn
from gitops_gen.cli.fleet import plan_formats
from gitops_gen.cli.fleet.options import fleet_file, folder
from gitops_gen.cli.live import kubectl_options, saved_objects, source_of
from gitops_gen.fleet.summary import Summary
from gitops_gen.support.words import counted


@click.command("promote")
@fleet_file
@click.argument("keys", metavar="[KEY]...", nargs=-1)
@click.option(
    "--to", "wave", required=True, metavar="WAVE", help="The wave that receives the values of the wave before it."
)
@click.option(
    "--output",
    type=folder,
    metavar="DIR",
    help="The folder that holds the clusters' repositories. Without it, each cluster's own settings are ignored.",
)
@click.option(
    "--if-healthy",
    is_flag=True,
    help="Change nothing unless every cluster of the previous wave is in sync. This option needs --output.",
)
@click.option(
    "--from",
    "saved",
    type=saved_objects,
    metavar="FILE",
    help="With --if-healthy, read the objects that kubectl saved in FILE, instead of the management cluster.",
)
@kubectl_options
def command(
    file: Path,
    keys: tuple[str, ...],
    wave: str,
    output: Path | None,
    if_healthy: bool,
    saved: Path | None,
    **access: Any,
) -> None:
    """Give a wave the values of the wave before it.

    Each KEY names a setting to copy. With no KEY, the command copies the version of Kubernetes, the machine images and
    the versions of the add-ons. It edits only the fleet file, and keeps the file's comments. If the plan has a blocked
    change, the command changes nothing and exits with 1.

    \b
    Examples:
      gitops-gen fleet promote fleet.yaml --to staging --output clusters
      gitops-gen fleet promote fleet.yaml --to prod addons.cert-manager --output clusters --if-healthy
    """
    from gitops_gen.fleet.promotion import promote

    if if_healthy and not output:
        raise click.UsageError("--if-healthy needs --output, because it compares the clusters with their output")
    if (saved or any(access.values())) and not if_healthy:
        raise click.UsageError("--from, --kubeconfig and --context can be used only with --if-healthy")
    done = promote(file, output, wave, keys, source_of(saved, **access) if if_healthy else None)
    warn(done.warnings)
    if not done.steps:
        click.echo(printable(f"The wave {wave} already has the values of {done.source}, so {file} is unchanged."))
        return
    names = ", ".join(plan.cluster for plan in done.plans)
    lines = [f"The wave {wave} now has these values of {done.source}:", *(f"  {step}" for step in done.steps)]
    lines.append(f"The change reaches {counted(len(done.plans), 'cluster')}{names and ': '}{names}.\n")
    click.echo(printable("\n".join(lines)))
    click.echo(plan_formats.text(Summary(done.plans, [], [])))
    click.echo("\nNext, run gitops-gen fleet render, and commit the fleet file with the output.")
