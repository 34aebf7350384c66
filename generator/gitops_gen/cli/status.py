"""`gitops-gen status`."""

from __future__ import annotations

import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from gitops_gen.cli.common import format_option, print_json, print_table, printable, repository
from gitops_gen.cli.live import kubectl_options, saved_objects, source_of
from gitops_gen.engines.progress import Stage
from gitops_gen.errors import CheckError, HostError
from gitops_gen.review.live.status import Status, status_of
from gitops_gen.review.live.status.model import state_name

PAUSE_SECONDS = 10
_TRIES = 3  # --wait gives up when the cluster fails to answer this many times in a row.
from_option = click.option(
    "--from",
    "file",
    type=saved_objects,
    metavar="FILE",
    help="Read the objects that kubectl saved in FILE, instead of the management cluster.",
)


@click.command("status")
@repository
@from_option
@click.option(
    "--wait", is_flag=True, help="Keep checking until the cluster is in sync or held, or until --timeout has passed."
)
@click.option(
    "--timeout",
    type=click.IntRange(0),
    default=3600,
    show_default=True,
    metavar="SECONDS",
    help="The longest time for which --wait keeps checking.",
)
@kubectl_options
@format_option("text", "json")
def command(root: Path, file: Path | None, wait: bool, timeout: int, style: str, **access: Any) -> None:
    """Say whether the rendered output has arrived in the running cluster, and what holds it up if it has not.

    The command only reads from the management cluster. It exits with 0 if the cluster is in sync, and otherwise with 1.

    \b
    Examples:
      gitops-gen status --context management
      git push && gitops-gen status --wait --timeout 1800
    """
    if wait and file:
        raise click.UsageError("--wait cannot be used with --from, because a file of saved objects does not change")

    def look() -> Status:
        return status_of(root, source_of(file, **access))

    status = _followed(look, timeout) if wait else look()
    if style == "json":
        print_json(status.as_json())
    else:
        _print(status)
    sys.exit(CheckError.exit_code if status.stage else 0)


def _followed(look: Callable[[], Status], seconds: int) -> Status:
    """Return the status once the cluster is in sync or held, or once `seconds` have passed.

    A failing cluster does not end the wait, because the engines and Cluster API try again.
    """
    started, shown, failures, status = time.monotonic(), "", 0, look()
    while status.stage not in (Stage.IN_SYNC, Stage.HELD):
        passed, first = time.monotonic() - started, status.findings[0]
        if (line := f"{status.stage}: {first.subject}: {first.message}") != shown:
            click.echo(printable(f"{passed:5.0f} s  {(shown := line)}"), err=True)
        if passed >= seconds:
            click.echo(f"The cluster is not in sync after {seconds} s.", err=True)
            break
        time.sleep(min(PAUSE_SECONDS, seconds - passed))
        try:
            status, failures = look(), 0
        except HostError:
            if (failures := failures + 1) == _TRIES:
                raise
    return status


def _print(status: Status) -> None:
    click.echo(printable(f"The cluster {status.cluster} is {status.stage}, according to {status.source}."))
    if status.pools:
        click.echo()
        rows = [
            (
                one.name,
                *(
                    f"{count}" if one.desired is None else f"{count}/{one.desired}"
                    for count in (one.ready, one.up_to_date)
                ),
                one.version,
                "held" * one.is_held,
            )
            for one in status.pools
        ]
        print_table(("POOL", "READY", "UP TO DATE", "VERSION", ""), rows)
    by_state, by_message = defaultdict(list), defaultdict(list)
    for name, stage in status.addons.items():
        by_state[state_name(stage)].append(name)
    for finding in status.findings:
        by_message[finding.stage, finding.message].append(finding.subject)
    sections = {
        "Add-ons": [f"{state}: {', '.join(names)}" for state, names in sorted(by_state.items())],
        "Not in sync": [
            f"{stage!s:12} {', '.join(subjects)}: {text}" for (stage, text), subjects in by_message.items()
        ],
        "Left behind": [line for what, command in status.leftovers for line in (what, f"  {command}")],
        "Not read": status.notes,
    }
    for title, lines in ((title, lines) for title, lines in sections.items() if lines):
        click.echo(f"\n{click.style(f'{title}:', bold=True)}")
        click.echo(printable("\n".join(f"  {line}" for line in lines)))
