"""The rules that a `provider.yaml` can name under `validation.rules`, for what a pattern cannot say."""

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
    """An item of what a `checks.yaml.j2` gives."""

    key: Key
    message: str
    hint: str
    warning: bool = False


def validation_of(config: Config, provider: str) -> Node:
    """An own `provider.yaml` that has no `validation` keeps that of the bundled file which it replaces."""
    facts = f"providers/{provider}/provider.yaml"
    own, bundled = config.blueprint.mapping(facts), Blueprint.bundled().mapping(facts)
    return own.get("validation") or bundled.get("validation") or Node({}, own.at)


def entries(config: Config) -> list[tuple[int, NodeKeys]]:
    return list(enumerate(config.keys["nodes"]))


def control_plane_is_not_spot(config: Config) -> Iterator[Finding]:
    for index, entry in entries(config):
        if entry["role"] == "control-plane" and entry["machine"].get("spot"):
            message = "the cloud can take back every spot machine of the control plane at once"
            hint = "write spot: false in the control plane's machine"
            yield Finding(("nodes", index, "machine", "spot"), message, hint, warning=True)


def api_server_has_one_address(config: Config) -> Iterator[Finding]:
    key, virtual_ip = ("provider", "virtualIP"), config.keys["provider"].get("virtualIP")
    has_endpoint = any(entry["role"] == "external-load-balancer" and entry["endpoint"] for _, entry in entries(config))
    if has_endpoint and virtual_ip:
        message = "the external-load-balancer entry gives the API server's address already"
        yield Finding(key, message, "keep one of the two")
    elif not has_endpoint and not virtual_ip:
        yield Finding(key, REQUIRED, "for example, virtualIP: 10.20.0.10")


def zones_get_subnets(config: Config) -> Iterator[Finding]:
    """For a provider that makes subnets in the first `zoneCount` zones. `zoneLetters` lists the irregular regions."""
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
                hint = "raise provider.zoneCount before the cluster is made, or list subnets in provider.spec.network"
                yield Finding(("nodes", index, "zones", number), message, hint, warning=True)


def subnet_has_a_network(config: Config) -> Iterator[Finding]:
    if config.keys["provider"].get("subnet") and not config.keys["provider"].get("network"):
        message = "the network that the provider makes has no such subnet"
        yield Finding(("provider", "subnet"), message, "give provider.network too")


def host_selectors_are_labels(config: Config) -> Iterator[Finding]:
    for index, entry in entries(config):
        for key, value in map_at(entry["machine"], "hostSelector").items():
            is_key = re.fullmatch(f"([-a-z0-9.]+/)?{_LABEL_VALUE}", key)
            if not is_key or (value and not re.fullmatch(_LABEL_VALUE, value)):
                hint = "use at most 63 letters, digits, '-', '_' and '.'"
                yield Finding(("nodes", index, "machine", "hostSelector", key), "no host can have this label", hint)


def checksums_fit_their_type(config: Config) -> Iterator[Finding]:
    for index, entry in entries(config):
        checksum, kind = entry["machine"].get("checksum"), entry["machine"].get("checksumType")
        digits = 128 if kind == "sha512" else 64
        if checksum and not checksum.startswith("http") and len(checksum) != digits:
            message = f"a {kind} checksum has {digits} digits"
            yield Finding(("nodes", index, "machine", "checksum"), message, "set checksumType to match")


NAMED: dict[str, Callable[[Config], Iterator[Finding]]] = {
    "spot": control_plane_is_not_spot,
    "virtualIP": api_server_has_one_address,
    "zoneCount": zones_get_subnets,
    "subnet": subnet_has_a_network,
    "hostSelector": host_selectors_are_labels,
    "checksum": checksums_fit_their_type,
}
