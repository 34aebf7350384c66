"""`gitops-gen doctor`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import click

from gitops_gen.cli.common import printable, warn
from gitops_gen.cli.live import kubectl_options
from gitops_gen.errors import CheckError, HostError
from gitops_gen.review.doctor import Diagnosis, examine
from gitops_gen.support.paths import find_repository


@click.command("doctor")
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@click.option("--install", is_flag=True, help="Install the missing programs now, instead of on first use.")
@click.option(
    "--live",
    is_flag=True,
    help="Check that the management cluster is ready for the repository in DIR, instead of checking programs.",
)
@kubectl_options
def command(folder: Path | None, install: bool, live: bool, **access: Any) -> None:
    """Say which programs and schemas gitops-gen will use, and where they are.

    With --live, check that the management cluster has what the first apply needs: Cluster API, the provider, the engine
    and the Secrets. This check only reads from the cluster, and exits with 1 if something is missing.

    \b
    Examples:
      gitops-gen doctor
      gitops-gen doctor --install
      gitops-gen doctor --live --context management
    """
    if not live and (folder or any(access.values())):
        raise click.UsageError("DIR, --kubeconfig and --context can be used only with --live")
    findings = _of_cluster(find_repository(folder), access) if live else examine(install=install)
    width = max(25, *(len(finding.subject) + 2 for finding in findings))
    for finding in findings:
        state = click.style(f"{finding.state:8}", fg={"ok": "green", "problem": "red"}.get(finding.state, "yellow"))
        click.echo(f"{state}{printable(f'{finding.subject:{width}}{finding.detail}')}")
    if any(finding.state == "problem" for finding in findings):
        sys.exit(CheckError.exit_code if live else HostError.exit_code)


def _of_cluster(root: Path, access: dict[str, Any]) -> list[Diagnosis]:
    from gitops_gen import pipeline
    from gitops_gen.review.live.readiness import examine_live
    from gitops_gen.support.programs.kubectl import Kubectl

    generated = pipeline.generate(root)
    warn(generated.warnings)
    return list(examine_live(generated, Kubectl(**access)))
