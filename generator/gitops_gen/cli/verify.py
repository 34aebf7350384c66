"""`gitops-gen verify`."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from gitops_gen import pipeline
from gitops_gen.cli.common import format_option, repository
from gitops_gen.cli.reports import print_report
from gitops_gen.errors import CheckError
from gitops_gen.review.verify import verify


@click.command("verify")
@repository
@click.option(
    "--base", metavar="REF", help="Apply this commit's output first, so that the new output is tested as an update."
)
@format_option("text", "json", "github")
def command(root: Path, base: str | None, style: str) -> None:
    """Apply the output to throw-away API servers, and run kubeadm and kube-scheduler on its configuration.

    The command needs no Docker and no cluster. Every server listens on loopback, and your kubeconfig is not read.

    \b
    Examples:
      gitops-gen verify
      gitops-gen verify --base origin/main
    """
    report = verify(root, *pipeline.check(root), base)
    print_report(report, style, root)
    if report.problems:
        sys.exit(CheckError.exit_code)
