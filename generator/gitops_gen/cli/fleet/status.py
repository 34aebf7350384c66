"""`gitops-gen fleet status`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import click

from gitops_gen.cli.common import format_option, print_json, print_table
from gitops_gen.cli.fleet.options import fleet_file, group_option, only_option, output_option
from gitops_gen.cli.live import kubectl_options, saved_objects, source_of
from gitops_gen.errors import CheckError, InputError
from gitops_gen.fleet import read_fleet


@click.command("status")
@fleet_file
@output_option
@only_option
@group_option
@click.option(
    "--from",
    "saved",
    type=saved_objects,
    metavar="FILE",
    help="Read the objects that kubectl saved in FILE, instead of the management cluster.",
)
@kubectl_options
@format_option("text", "json")
def command(
    file: Path, output: Path, only: tuple[str, ...], group: str | None, saved: Path | None, style: str, **access: Any
) -> None:
    """Say for each cluster whether its rendered output has arrived.

    The command only reads from the management cluster. It exits with 1 unless every selected cluster is in sync.
    """
    from gitops_gen.review.live.status import status_of

    source, fleet, clusters = source_of(saved, **access), read_fleet(file, output), []
    for member in fleet.in_group(group, fleet.select(only)):
        try:
            clusters.append(status_of(member.root, source).as_json())
        except InputError:
            if member.root.is_dir():
                raise
            problem = {
                "state": "absent",
                "subject": "cluster",
                "message": "The cluster is not rendered yet. Run: gitops-gen fleet render",
            }
            clusters.append({"cluster": member.name, "state": "absent", "pools": [], "problems": [problem]})
    if style == "json":
        print_json({"clusters": [{"name": cluster["cluster"]} | cluster for cluster in clusters]})
    else:
        print_table(("CLUSTER", "STATE", "READY", "UP TO DATE", "VERSION", "WHY"), map(_row, clusters))
    sys.exit(CheckError.exit_code if any(cluster["state"] != "in-sync" for cluster in clusters) else 0)


def _row(cluster: dict[str, Any]) -> list[str]:
    pools = cluster["pools"]
    ready, current, desired = (sum(pool[key] or 0 for pool in pools) for key in ("ready", "upToDate", "desired"))
    versions = ", ".join(sorted({pool["version"] for pool in pools} - {""}))
    why = next((f"{one['subject']}: {one['message']}" for one in cluster["problems"]), "")
    counts = [f"{count}/{desired}" if pools else "" for count in (ready, current)]
    return [cluster["cluster"], cluster["state"], *counts, versions, why]
