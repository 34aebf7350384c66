"""The options that the fleet commands share."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path

import click

folder = click.Path(file_okay=False, path_type=Path)
fleet_file = click.argument("file", metavar="FLEET.yaml", type=click.Path(path_type=Path))
output_option = click.option(
    "--output", required=True, type=folder, metavar="DIR", help="The folder that holds the clusters' repositories."
)
only_option = click.option(
    "--only",
    metavar="GLOB",
    multiple=True,
    help="Select only the clusters whose names match GLOB. You can repeat this option.",
)
group_option = click.option("--group", metavar="GROUP", help="Select only the clusters of this group.")


def _shard(_context: click.Context, _option: click.Parameter, text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise click.BadParameter("write I/N, with I from 1 to N")
    return int(match[1]), int(match[2])


def selection(function: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option(
            "--no-git", is_flag=True, help="Do not initialise git or make a first commit in a new repository."
        ),
        click.option(
            "--jobs",
            type=click.IntRange(1),
            metavar="N",
            help="The number of processes to run at once.  [default: all cores]",
        ),
        click.option(
            "--shard",
            default="1/1",
            metavar="I/N",
            callback=_shard,
            help="Split the fleet into N parts by cluster name, and select only part I.",
        ),
        group_option,
        only_option,
        output_option,
        fleet_file,
    ):
        function = option(function)
    return function
