"""The options that the fleet commands share."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path

import click

folder = click.Path(file_okay=False, path_type=Path)
fleet_file = click.argument("file", metavar="FLEET.yaml", type=click.Path(path_type=Path))
output_option = click.option(
    "--output", required=True, type=folder, metavar="DIR", help="The folder of the repositories."
)
only_option = click.option("--only", metavar="GLOB", multiple=True, help="Only the clusters whose names match.")
group_option = click.option("--group", metavar="GROUP", help="Only the clusters of this group.")


def _shard(_context: click.Context, _option: click.Parameter, text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise click.BadParameter("write I/N, with I from 1 to N")
    return int(match[1]), int(match[2])


def selection(function: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--no-git", is_flag=True, help="Neither initialise git nor make first commits."),
        click.option("--jobs", type=click.IntRange(1), metavar="N", help="How many processes.  [default: all cores]"),
        click.option("--shard", default="1/1", metavar="I/N", callback=_shard, help="Only the I-th of N parts."),
        group_option,
        only_option,
        output_option,
        fleet_file,
    ):
        function = option(function)
    return function
