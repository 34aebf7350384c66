"""`gitops-gen fleet show`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import click

from gitops_gen.cli.common import format_option, print_json, print_table, printable
from gitops_gen.cli.fleet.options import fleet_file, group_option, only_option, output_option
from gitops_gen.cli.plan_formats import prose
from gitops_gen.errors import InputError
from gitops_gen.fleet import read_fleet
from gitops_gen.fleet.definition import Member
from gitops_gen.fleet.inheritance import spec_of

_HEADS = ("CLUSTER", "GROUPS", "VERSION", "ADD-ONS")


@click.command("show")
@fleet_file
@output_option
@only_option
@group_option
@format_option("text", "markdown", "json")
def command(file: Path, output: Path, only: tuple[str, ...], group: str | None, style: str) -> None:
    """Print each cluster's groups, version of Kubernetes and add-ons.

    The values come from the settings, and not from the running clusters.
    """
    fleet, clusters, exit_code = read_fleet(file, output), [], 0
    for member in fleet.in_group(group, fleet.select(only)):
        try:
            clusters.append(_facts(member))
        except InputError as error:
            exit_code = error.exit_code
            click.echo(printable("\n".join(f"{member.name}: {problem}" for problem in error.problems)), err=True)
    if style == "json":
        print_json({"clusters": clusters})
    elif style == "markdown":
        for cells in (
            [head.capitalize() for head in _HEADS],
            ["---"] * len(_HEADS),
            *(map(_cell, _row(one)) for one in clusters),
        ):
            click.echo(f"| {' | '.join(cells)} |")
    else:
        print_table(_HEADS, map(_row, clusters))
    sys.exit(exit_code)


def _facts(member: Member) -> dict[str, Any]:
    spec = spec_of(member)
    addons = {name: addon.version or None for name, addon in sorted(spec.addons.items())}
    return {
        "name": member.name,
        "groups": member.groups,
        "kubernetesVersion": str(spec.config.version),
        "addons": addons,
    }


def _row(cluster: dict[str, Any]) -> list[str]:
    addons = (f"{name} {version}" if version else name for name, version in cluster["addons"].items())
    return [cluster["name"], ", ".join(cluster["groups"]), cluster["kubernetesVersion"], ", ".join(addons)]


def _cell(text: str) -> str:
    return printable(prose(text))
