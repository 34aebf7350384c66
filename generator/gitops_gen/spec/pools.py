"""Readers for the entries of `nodes`, which the rules and the topology share."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator

from gitops_gen.spec.config import Config
from gitops_gen.spec.keys import NodeKeys
from gitops_gen.support.kube.names import shorten, slug

API_SERVER_PORT = 6443


def entries(config: Config, *roles: str) -> Iterator[tuple[tuple[str, int], NodeKeys]]:
    """Yield the path and the content of each entry of `nodes` that has one of these roles."""
    for index, entry in enumerate(config.keys["nodes"]):
        if entry["role"] in roles:
            yield ("nodes", index), entry


def most_machines(entry: NodeKeys) -> int:
    return entry["autoscale"]["max"] if entry["autoscale"] else entry["replicas"] or 0


def deployment_name(pool: str, zone: str | None) -> str:
    """Return the MachineDeployment's name. It depends only on `pool` and `zone`, so no other change can rename it."""
    if not zone:
        return pool
    if slug(zone) == zone:
        return shorten(f"{pool}-{zone}")
    mark = hashlib.sha256(zone.encode()).hexdigest()[:5]  # keeps AZ_1 apart from az-1
    return shorten(slug(f"{pool}-{zone}-{mark}"))


def split_endpoint(address: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    if not (host and port.isdecimal()):
        return address.strip("[]"), API_SERVER_PORT
    return host.strip("[]"), int(port)
