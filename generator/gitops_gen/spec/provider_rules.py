"""The rules that a `provider.yaml` can name under `validation.rules`, for checks that a pattern cannot express."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from gitops_gen.blueprint import Blueprint
from gitops_gen.errors import REQUIRED
from gitops_gen.spec.config import Config
from gitops_gen.spec.keys import NodeKeys
from gitops_gen.support.kube.objects import map_at
from gitops_gen.support.yamlio import Node

_LABEL_VALUE = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?"

Key = tuple[str | int, ...]


class Finding(NamedTuple):
    """One item of the list that a `checks.yaml.j2` gives."""

    key: Key
    message: str
    hint: str
    warning: bool = False


def validation_of(config: Config, provider: str) -> Node:
    """Return the provider's `validation`. If the user's `provider.yaml` has none, that of the bundled file applies."""
    facts = f"providers/{provider}/provider.yaml"
    own, bundled = config.blueprint.mapping(facts), Blueprint.bundled().mapping(facts)
    return own.get("validation") or bundled.get("validation") or Node({}, own.at)


def entries(config: Config) -> list[tuple[int, NodeKeys]]:
    return list(enumerate(config.keys["nodes"]))


def control_plane_is_not_spot(config: Config) -> Iterator[Finding]:
    for index, entry in entries(config):
        if entry["role"] == "control-plane" and entry["machine"].get("spot"):
            message = "the cloud can take back every spot machine of the control plane at once"
            hint = "Set machine.spot to false in the control plane's entry."
            yield Finding(("nodes", index, "machine", "spot"), message, hint, warning=True)


def api_server_has_one_address(config: Config) -> Iterator[Finding]:
    key, virtual_ip = ("provider", "virtualIP"), config.keys["provider"].get("virtualIP")
    has_endpoint = any(entry["role"] == "external-load-balancer" and entry["endpoint"] for _, entry in entries(config))
    if has_endpoint and virtual_ip:
        message = "the external-load-balancer entry gives the API server's address already"
        yield Finding(key, message, "Remove either provider.virtualIP or that entry's endpoint.")
    elif not has_endpoint and not virtual_ip:
        yield Finding(key, REQUIRED, "For example, write virtualIP: 10.20.0.10")


def zones_get_subnets(config: Config) -> Iterator[Finding]:
    """Warn of a zone that may get no subnet, where the provider creates subnets in the first `zoneCount` zones.

    `zoneLetters` lists the regions whose zones are not lettered in the usual order.
    """
    provider = config.keys["provider"]
    region, count, network = provider.get("region"), provider.get("zoneCount"), map_at(provider, "spec", "network")
    if not region or provider.get("vpc") or "subnets" in network or "id" in map_at(network, "vpc"):
        return
    letters = validation_of(config, provider["name"]).text_at("zoneLetters", region) or "abcdef"
    covered = [region + letter for letter in letters[:count]]
    for index, entry in entries(config):
        for number, zone in enumerate(entry["zones"]):
            if zone and zone not in covered:
                message = f"the VPC gets subnets in the region's first {count} zones, and {zone} may not be one"
                hint = (
                    "Raise provider.zoneCount before the cluster is created, or list subnets in provider.spec.network."
                )
                yield Finding(("nodes", index, "zones", number), message, hint, warning=True)


def subnet_has_a_network(config: Config) -> Iterator[Finding]:
    if config.keys["provider"].get("subnet") and not config.keys["provider"].get("network"):
        message = "the network that the provider creates has no such subnet"
        yield Finding(("provider", "subnet"), message, "Set provider.network to the network that holds the subnet.")


def host_selectors_are_labels(config: Config) -> Iterator[Finding]:
    for index, entry in entries(config):
        for key, value in map_at(entry["machine"], "hostSelector").items():
            is_key = re.fullmatch(f"([-a-z0-9.]+/)?{_LABEL_VALUE}", key)
            if not is_key or (value and not re.fullmatch(_LABEL_VALUE, value)):
                hint = "Use at most 63 characters, each a letter, a digit, '-', '_' or '.'."
                yield Finding(("nodes", index, "machine", "hostSelector", key), "no host can have this label", hint)


def checksums_fit_their_type(config: Config) -> Iterator[Finding]:
    for index, entry in entries(config):
        checksum, kind = entry["machine"].get("checksum"), entry["machine"].get("checksumType")
        digits = 128 if kind == "sha512" else 64
        if checksum and not checksum.startswith("http") and len(checksum) != digits:
            message = f"a {kind} checksum has {digits} digits, but this checksum has {len(checksum)}"
            yield Finding(
                ("nodes", index, "machine", "checksum"),
                message,
                "Correct the checksum, or set checksumType to match it.",
            )


NAMED: dict[str, Callable[[Config], Iterator[Finding]]] = {
    "spot": control_plane_is_not_spot,
    "virtualIP": api_server_has_one_address,
    "zoneCount": zones_get_subnets,
    "subnet": subnet_has_a_network,
    "hostSelector": host_selectors_are_labels,
    "checksum": checksums_fit_their_type,
}
