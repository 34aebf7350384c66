"""`gitops-gen show secrets`."""

from __future__ import annotations

import textwrap
from dataclasses import asdict
from pathlib import Path

import click

from gitops_gen import pipeline
from gitops_gen.cli.common import print_json, printable, warn
from gitops_gen.review.needed_secrets import needed_secrets


def show(root: Path, style: str) -> None:
    generated = pipeline.generate(root)
    warn(generated.warnings)
    secrets = needed_secrets(generated.build)
    unread = [one.name for one in generated.build.deliverables if one.referenced_chart]
    if style == "json":
        print_json({"secrets": [asdict(secret) for secret in secrets], "unreadCharts": unread})
        return
    for secret in secrets:
        keys = f", with {', '.join(secret.keys)}" if secret.keys else ""
        head = f"{secret.namespace}/{secret.name} on the {secret.cluster} cluster{keys}"
        click.echo(printable(f"{head}\n  {secret.purpose}\n{textwrap.indent(secret.command, '    ')}\n"))
    if secrets:
        click.echo(
            "Each --from-file reads a file that you write. Write it outside the repository, so that no commit takes it."
        )
    else:
        click.echo("This cluster needs no Secret from you.")
    if unread:
        click.echo(
            f"These charts are not vendored, so the list may lack Secrets that their pods need: {', '.join(unread)}."
        )
