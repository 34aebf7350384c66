"""`gitops-gen show`."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from gitops_gen.cli.common import format_option, print_json, repository, specified
from gitops_gen.spec import Config
from gitops_gen.spec.made_elsewhere import keys_in_effect
from gitops_gen.support import yamlio
from gitops_gen.support.yamlio.node import child_key


@click.group("show")
def command() -> None:
    """Print the configuration, or what follows from it, such as the nodes, add-ons, images and Secrets.

    \b
    Examples:
      gitops-gen show config --origins
      gitops-gen show nodes --format json
      gitops-gen show static-pods --diff
      gitops-gen show secrets
      gitops-gen show images
    """


@command.command("config")
@repository
@format_option("text", "json")
@click.option("--origins", is_flag=True, help="Print the file and line that set each value.")
def show_config(root: Path, style: str, origins: bool) -> None:
    """Print the configuration, with every layer merged and the defaults filled in."""
    settings = specified(root).config
    data = _given(settings.own_keys if settings.origin == "generated" else keys_in_effect(settings))
    rows = list(_origins(data, settings, ())) if origins else []
    if style == "json":
        print_json({key: {"value": value, "origin": origin} for key, value, origin in rows} if origins else data)
    elif origins:
        for key, value, origin in rows:
            line = f"{key}: {_on_one_line(value)}"
            click.echo(f"{line:70}  {click.style(f'# {origin}', dim=True)}")
    else:
        click.echo(yamlio.dump(data, sort=False), nl=False)


def _given(data: Any) -> Any:
    """Return `data` without the keys that nothing has set. Helm values stay as written, because a null counts there."""
    if isinstance(data, dict):
        fields = {key: value if key == "values" else _given(value) for key, value in data.items()}
        return {key: value for key, value in fields.items() if value not in (None, [], {})}
    return [_given(item) for item in data] if isinstance(data, list) else data


def _origins(data: Any, settings: Config, path: tuple[str | int, ...], key: str = "") -> Iterator[tuple[str, Any, str]]:
    if isinstance(data, dict) and data:
        for name, value in data.items():
            yield from _origins(value, settings, (*path, name), child_key(key, name))
    elif path == ("nodes",):
        for index, entry in enumerate(data):
            yield from _origins(entry, settings, (*path, index), child_key(key, entry["name"]))
    else:
        node = settings.source.get(*path)
        is_written = node is not None and not node.is_null and not node.key.startswith("nodes.control-plane")
        yield key, data, f"{node.at.file}:{node.at.line}" if node and is_written else "default"


def _on_one_line(value: Any) -> str:
    text = yamlio.dump(value).removesuffix("...\n").strip()
    return json.dumps(value) if "\n" in text or isinstance(value, list) else text


@command.command("nodes")
@repository
@format_option("text", "json")
def show_nodes(root: Path, style: str) -> None:
    """Print the machines: each pool, its zones and their MachineDeployments."""
    from gitops_gen.cli.show_nodes import show

    show(root, style)


@command.command("static-pods")
@repository
@format_option("text", "json")
@click.option("--diff", is_flag=True, help="Print only the differences from the pods that kubeadm writes by default.")
def show_static_pods(root: Path, style: str, diff: bool) -> None:
    """Print the control plane's static pods.

    The command runs real kubeadm on the control-plane configuration, and prints the pods that kubeadm writes.
    """
    from gitops_gen.cli.show_static_pods import show

    show(root, style, diff)


@command.command("secrets")
@repository
@format_option("text", "json")
def show_secrets(root: Path, style: str) -> None:
    """Print each Secret that must exist and is not in git.

    Each Secret comes with the command that creates it. That command reads a key's value from a file that is named after
    the key. The file should not end in a line break.
    """
    from gitops_gen.cli.show_secrets import show

    show(root, style)


@command.command("addons")
@repository
@format_option("text", "json")
def show_addons(root: Path, style: str) -> None:
    """Print the add-ons that are on, and those on offer.

    The add-ons on offer are those of the catalogue that this cluster can turn on.
    """
    from gitops_gen.cli import show_inventory

    show_inventory.show_addons(root, style)


@command.command("charts")
@repository
@format_option("text", "json")
def show_charts(root: Path, style: str) -> None:
    """Print a line for each remote chart.

    A line has the chart's name, its version, its source, and its target in charts.mirror.
    """
    from gitops_gen.cli import show_inventory

    show_inventory.show_charts(root, style)


@command.command("images")
@repository
@format_option("text", "json")
def show_images(root: Path, style: str) -> None:
    """Print a line for each image that the cluster pulls.

    A line has the image's source, and its target if images.mirror is set. Notes about images that may be missing from
    the list go to standard error.

    \b
    Example:
      gitops-gen show images | xargs -n 2 crane copy
    """
    from gitops_gen.cli import show_inventory

    show_inventory.show_images(root, style)
