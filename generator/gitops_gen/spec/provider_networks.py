"""More rules for `validation.rules`: existing networks, internal load balancers and static addresses."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from ipaddress import IPv4Network
from typing import Any

from gitops_gen.errors import REQUIRED
from gitops_gen.spec import pools
from gitops_gen.spec.config import Config
from gitops_gen.spec.defaults import MACHINE_ROLES
from gitops_gen.spec.provider_rules import Finding, Key
from gitops_gen.spec.provider_spec import ipv4_range, is_written
from gitops_gen.support.kube.objects import dig

_VNET = ("provider", "vnet")
_RESERVED_BY_AZURE = 4  # addresses at the start of each subnet


def _needs(config: Config, reason: str, *keys: str) -> Iterator[Finding]:
    for key in keys:
        if not (config.keys["provider"].get(key) or (not config.is_complete and is_written(config, "provider", key))):
            yield Finding(("provider", key), REQUIRED, reason)


def _unused(config: Config, key: str, reason: str) -> Iterator[Finding]:
    if is_written(config, "provider", key):
        yield Finding(("provider", key), f"this key has no effect, because {reason}", "Remove the key.")


def aws_network_is_whole(config: Config) -> Iterator[Finding]:
    if config.keys["provider"].get("vpc"):
        yield from _needs(
            config, "List the subnets' IDs, because the provider creates no subnets in an existing VPC.", "subnets"
        )
        yield from _unused(config, "zoneCount", "the VPC has its subnets already")
    elif config.keys["provider"].get("subnets"):
        yield from _needs(config, "Give the ID of the VPC that holds provider.subnets.", "vpc")


def gcp_network_is_whole(config: Config) -> Iterator[Finding]:
    if config.keys["provider"]["loadBalancer"] == "internal":
        reason = "An internal load balancer needs an existing network, its subnet and that subnet's range."
        yield from _needs(config, reason, "network", "subnet", "nodeCIDR")
    elif config.keys["provider"].get("nodeCIDR"):
        yield from _needs(config, "Name the existing network whose range is provider.nodeCIDR.", "network")


def openstack_network_is_whole(config: Config) -> Iterator[Finding]:
    if config.keys["provider"].get("network"):
        yield from _unused(config, "nameservers", "an existing subnet has its own DNS servers")
    elif config.keys["provider"].get("subnet"):
        yield from _needs(config, "Name the network that holds provider.subnet.", "network")


def azure_vnet_holds_its_subnets(config: Config) -> Iterator[Finding]:
    if not (config.is_complete and (vnet := config.keys["provider"].get("vnet"))):
        return
    whole = ipv4_range(vnet["cidr"])
    plane, workers = (ipv4_range(vnet[key]["cidr"]) for key in ("controlPlaneSubnet", "workerSubnet"))
    for key, subnet in (("controlPlaneSubnet", plane), ("workerSubnet", workers)):
        if not (whole and subnet and subnet.subnet_of(whole)):
            message = f"the value is not an IPv4 range inside the virtual network, {vnet['cidr']}"
            yield Finding((*_VNET, key, "cidr"), message, "Copy the ranges of the network and the subnet from Azure.")
    if (plane and workers and plane.overlaps(workers)) or len(
        {vnet[key]["name"] for key in vnet if "Subnet" in key}
    ) < 2:
        yield Finding(
            (*_VNET, "workerSubnet"),
            "the workers' subnet has the name of the control plane's subnet, or overlaps it",
            "Give the workers a separate subnet.",
        )
    if plane:
        yield from _azure_address(vnet["loadBalancerIP"], plane, config.keys["provider"]["loadBalancer"] == "internal")


def _azure_address(text: str | None, subnet: IPv4Network, is_internal: bool) -> Iterator[Finding]:
    key, address = (*_VNET, "loadBalancerIP"), ipv4_range(text)
    if not is_internal:
        if text:
            yield Finding(
                key,
                "only an internal load balancer takes this key",
                "Remove the key, or set provider.loadBalancer: internal",
            )
    elif not text:
        yield Finding(key, REQUIRED, f"Give the internal load balancer a free address in {subnet}.")
    elif not (address and _RESERVED_BY_AZURE <= int(address[0]) - int(subnet[0]) < subnet.num_addresses - 1):
        hint = f"Choose an address in {subnet}, other than the first four and the last."
        yield Finding(key, "the load balancer cannot have this address", hint)


def _address_pools(config: Config) -> Iterator[tuple[Key, Any, dict[str, Any]]]:
    for path, entry in pools.entries(config, *MACHINE_ROLES):
        if written := entry["machine"].get("addressPool"):
            yield (*path, "machine", "addressPool"), written, entry["machine"]


def vsphere_addresses_work(config: Config) -> Iterator[Finding]:
    for key, written, _ in _address_pools(config):
        if dig(written, "interface"):
            yield Finding((*key, "interface"), "only the metal3 provider takes this key", "Remove the key.")
        if not dig(written, "nameservers"):
            message = "without DHCP these machines get no DNS server, so they cannot look up a registry"
            yield Finding(key, message, "Write addressPool: {name: POOL, nameservers: [ADDRESS]}", warning=True)


def metal3_addresses_work(config: Config) -> Iterator[Finding]:
    for key, written, machine in _address_pools(config):
        if dig(written, "kind") not in (None, "IPPool"):
            yield Finding(
                (*key, "kind"), "on metal3 the address pool must be an IPPool of ipam.metal3.io", "Remove the key."
            )
        if dig(machine, "dataTemplate", "networkData"):
            yield Finding(
                key,
                "dataTemplate.networkData sets the hosts' addresses already",
                "Remove either addressPool or dataTemplate.networkData.",
            )


NAMED: dict[str, Callable[[Config], Iterator[Finding]]] = {
    "awsNetwork": aws_network_is_whole,
    "azureVnet": azure_vnet_holds_its_subnets,
    "gcpNetwork": gcp_network_is_whole,
    "openstackNetwork": openstack_network_is_whole,
    "vsphereAddresses": vsphere_addresses_work,
    "metal3Addresses": metal3_addresses_work,
}
