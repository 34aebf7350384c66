"""Readers for `provider.spec`, which has no schema and so can hold any value at any path."""

from __future__ import annotations

import functools
import ipaddress
from collections.abc import Iterator
from typing import Any

from gitops_gen.blueprint.engine import BUNDLED
from gitops_gen.spec.config import Config
from gitops_gen.support.kube.objects import dig


def in_spec(config: Config, path: str) -> Any:
    """Return the value at a dotted path through the maps of `provider.spec`, or None."""
    return dig(config.keys["provider"], "spec", *path.split("."))


def is_written(config: Config, *path: str) -> bool:
    """Return whether the key has a value that is not a bundled default."""
    node = config.source.get(*path)
    return node is not None and not node.is_null and not node.at.file.startswith(BUNDLED)


def ranges_in_spec(config: Config, path: str) -> list[tuple[str, str]]:
    """Return the key and the value of each IPv4 range at a dotted path, which goes through every item of a list."""
    found = _values(config.keys["provider"].get("spec"), path.split("."), "provider.spec")
    return [(key, str(network)) for key, value in found if (network := ipv4_range(value))]


def machine_addresses(config: Config) -> dict[str, Any]:
    """Return the machines' ranges from the provider's `addresses.yaml.j2`, keyed by what messages call each range."""
    template = f"{config.provider_folder}/addresses.yaml.j2"
    readers = {read.__name__: functools.partial(read, config) for read in (in_spec, is_written, ranges_in_spec)}
    return config.blueprint.map(template, config.template_context | readers) if config.blueprint.has(template) else {}


def ipv4_range(value: Any) -> ipaddress.IPv4Network | None:
    try:
        return ipaddress.IPv4Network(str(value), strict=False)
    except ValueError:
        return None


def _values(data: Any, steps: list[str], key: str) -> Iterator[tuple[str, Any]]:
    if isinstance(data, list):
        for index, item in enumerate(data):
            yield from _values(item, steps, f"{key}[{index}]")
    elif not steps:
        yield key, data
    elif isinstance(data, dict):
        yield from _values(data.get(steps[0]), steps[1:], f"{key}.{steps[0]}")
