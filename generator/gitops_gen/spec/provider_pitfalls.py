"""More rules for `validation.rules`: settings that a provider's CRD accepts, but that break the cluster."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any

from gitops_gen.spec import machine_types, pools
from gitops_gen.spec.config import Config
from gitops_gen.spec.defaults import MACHINE_ROLES
from gitops_gen.spec.provider_rules import Finding
from gitops_gen.spec.provider_spec import in_spec, ipv4_range, is_written, ranges_in_spec
from gitops_gen.support.kube.objects import dig, map_at, maps_at, texts_at

_SPEC = ("provider", "spec")
_ONLY_IN_AZURE_CLUSTER = ("resourceGroup", *(f"networkSpec.vnet.{field}" for field in ("id", "name", "resourceGroup")))
_HYPERDISK_ONLY = "(n4[ad]?|c4[ad]?|m4|x4|a4x?|h4d|g4)-.+"
_FIRST_GCP_MINOR_FOR_ARM = 34


def aws_takes_the_load_balancer(config: Config) -> Iterator[Finding]:
    """Report an endpoint whose load balancer has the type `disabled`, which is the default with an endpoint.

    The provider's machine controller has no case for that type.
    """
    balancer = in_spec(config, "controlPlaneLoadBalancer")
    if dig(balancer, "loadBalancerType") not in (None, "disabled"):
        return
    for path, entry in pools.entries(config, "external-load-balancer"):
        if entry["endpoint"] and dig(balancer, "name"):
            message = "with an endpoint, the provider refuses a load balancer that has a name but no type"
            hint = "Set loadBalancerType too, or remove the endpoint, which the provider reads from the load balancer."
            yield Finding((*_SPEC, "controlPlaneLoadBalancer", "name"), message, hint)
        elif entry["endpoint"]:
            message = (
                "the aws provider fails on each control-plane machine behind a load balancer that it does not know, "
                "and then neither records the machine's addresses nor updates its security groups"
            )
            hint = (
                "For a new cluster, remove the endpoint, and give the load balancer's name and loadBalancerType "
                "in provider.spec.controlPlaneLoadBalancer."
            )
            yield Finding((*path, "endpoint"), message, hint, warning=True)


def aws_range_is_known(config: Config) -> Iterator[Finding]:
    if not in_spec(config, "network.vpc.cidrBlock"):
        yield from _range_is_known(config, "vpc", "network.vpc.id", "network.vpc.ipamPool")


def openstack_range_is_known(config: Config) -> Iterator[Finding]:
    if not ranges_in_spec(config, "subnets.filter.cidr"):
        yield from _range_is_known(config, "network", "network", "subnets")


def _range_is_known(config: Config, key: str, *in_the_spec: str) -> Iterator[Finding]:
    """Warn if `provider.KEY` or a path of `provider.spec` names an existing network, and nodeCIDR is not set."""
    paths: list[tuple[str, ...]] = [("provider", key)] if config.keys["provider"].get(key) else []
    paths += [(*_SPEC, *path.split(".")) for path in in_the_spec if in_spec(config, path)]
    if paths and not is_written(config, "provider", "nodeCIDR"):
        message = "the range of this network is not known, so the ranges of pods and Services may overlap it"
        yield Finding(paths[0], message, "Set provider.nodeCIDR to the network's range.", warning=True)


def azure_control_plane_has_an_identity(config: Config) -> Iterator[Finding]:
    for path, entry in pools.entries(config, "control-plane"):
        if map_at(entry["machine"], "spec").get("identity", "UserAssigned") not in ("UserAssigned", "SystemAssigned"):
            message = (
                "without a managed identity, a service principal's secret is written to /etc/kubernetes/azure.json "
                "on the control plane, where every user of a machine can read it"
            )
            yield Finding((*path, "machine", "spec", "identity"), message, "Remove the key.", warning=True)


def azure_network_can_be_made(config: Config) -> Iterator[Finding]:
    for path in _ONLY_IN_AZURE_CLUSTER:
        if in_spec(config, path) is not None:
            hint = "Remove the key. For an existing network, use provider.vnet."
            yield Finding((*_SPEC, *path.split(".")), "an AzureClusterTemplate has no such field", hint)
    if config.keys["provider"].get("vnet"):
        return
    written = [ipv4_range(text) for _, text in ranges_in_spec(config, "networkSpec.vnet.cidrBlocks")]
    vnet = [network for network in written or [ipv4_range("10.0.0.0/8")] if network]
    for key, text in _azure_subnets(in_spec(config, "networkSpec")):
        if (subnet := ipv4_range(text)) and not any(subnet.network_address in network for network in vnet):
            message = f"the subnet {subnet} is outside the virtual network, {', '.join(map(str, vnet))}"
            hint = (
                "List a control-plane and a node subnet in provider.spec.networkSpec.subnets, "
                "each with cidrBlocks inside networkSpec.vnet.cidrBlocks."
            )
            yield Finding((*_SPEC, "networkSpec", *key), message, hint)


def _azure_subnets(network: Any) -> Iterator[tuple[tuple[str | int, ...], str]]:
    """Yield the key that decides each subnet's range, and the range. The provider adds missing subnets and ranges."""
    subnets, nodes = maps_at(network, "subnets"), 0
    by_default = ("vnet", "cidrBlocks")
    for index, subnet in enumerate(subnets):
        role = subnet.get("role")
        nodes += role == "node"
        if written := texts_at(subnet, "cidrBlocks"):
            yield from ((("subnets", index, "cidrBlocks", number), text) for number, text in enumerate(written))
        elif role in ("cluster", "control-plane", "node"):
            yield by_default, f"10.{nodes if role == 'node' else 0}.0.0/16"
    for role, text in (("control-plane", "10.0.0.0/16"), ("node", "10.1.0.0/16")):
        if not any(subnet.get("role") in (role, "cluster") for subnet in subnets):
            yield by_default, text


def azure_private_server_can_start(config: Config) -> Iterator[Finding]:
    is_seen_to = config.keys["provider"]["loadBalancer"] == "internal"
    if in_spec(config, "networkSpec.apiServerLB.type") != "Internal" or is_seen_to:
        return
    lacks = []
    if in_spec(config, "networkSpec.controlPlaneOutboundLB") is None:
        lacks.append("Set provider.spec.networkSpec.controlPlaneOutboundLB, so that the machine can pull images.")
    commands = (one for _, entry in pools.entries(config, "control-plane") for one in entry["preKubeadmCommands"])
    if not any("/etc/hosts" in command for command in commands):
        lacks.append("In the control plane's preKubeadmCommands, map the API server's name to 127.0.0.1 in /etc/hosts.")
    if lacks:
        message = "behind an internal load balancer, the first control-plane machine may not be able to start"
        yield Finding((*_SPEC, "networkSpec", "apiServerLB", "type"), message, "\n".join(lacks), warning=True)


def gcp_internal_balancer_has_a_subnet(config: Config) -> Iterator[Finding]:
    is_internal = in_spec(config, "loadBalancer.loadBalancerType") in ("Internal", "InternalExternal")
    if is_internal and not in_spec(config, "network.subnets"):
        message = "the provider finds no subnet for an internal load balancer, and so makes none"
        hint = "List the machines' subnet in provider.spec.network.subnets."
        yield Finding((*_SPEC, "loadBalancer", "loadBalancerType"), message, hint, warning=True)


def gcp_disks_fit_their_machines(config: Config) -> Iterator[Finding]:
    for path, entry in pools.entries(config, *MACHINE_ROLES):
        machine, name = entry["machine"], machine_types.type_of(config, entry)
        disk = str(dig(machine, "spec", "rootDeviceType") or machine.get("diskType"))
        if disk.startswith("pd-") and re.fullmatch(_HYPERDISK_ONLY, name):
            message = f"Compute Engine starts {name} only from a Hyperdisk, and the disk's type is {disk}"
            hint = "Write diskType: hyperdisk-balanced"
            yield Finding((*path, "machine", "instanceType"), message, hint, warning=True)


def gcp_cloud_controller_can_run(config: Config) -> Iterator[Finding]:
    has_own_image = is_written(config, "addons", "cloud-controller", "values", "image")
    for path, entry in pools.entries(config, "control-plane"):
        is_too_old = config.version.minor < _FIRST_GCP_MINOR_FOR_ARM and not has_own_image
        if is_too_old and machine_types.has(config, entry, "arm64"):
            message = f"the cloud controller has no arm64 image before Kubernetes 1.{_FIRST_GCP_MINOR_FOR_ARM}"
            hint = "Give the control plane an amd64 instance type."
            yield Finding((*path, "machine", "instanceType"), message, hint, warning=True)


def static_hosts_reach_out(config: Config) -> Iterator[Finding]:
    """Warn of hosts whose static network data gives them no default route or no DNS server.

    Network data replaces DHCP, and an IPPool's gateway and DNS servers are used only if the network data asks for them.
    """
    for path, entry in pools.entries(config, *MACHINE_ROLES):
        data = map_at(entry["machine"], "dataTemplate", "networkData")
        static = [*maps_at(data, "networks", "ipv4"), *maps_at(data, "networks", "ipv6")]
        if not static or any(dig(data, "networks", kind) for kind in ("ipv4DHCP", "ipv6DHCP", "ipv6SLAAC")):
            continue
        key = (*path, "machine", "dataTemplate", "networkData")
        routes = [route for network in static for route in maps_at(network, "routes")]
        if not any(route.get("network") in ("0.0.0.0", "::") and not route.get("prefix") for route in routes):
            message = "these hosts get no default route, so they reach no registry outside their own network"
            hint = "In one of the networks, add routes: [{network: 0.0.0.0, prefix: 0, gateway: {fromIPPool: POOL}}]"
            yield Finding((*key, "networks"), message, hint, warning=True)
        if not any(dig(one, "services", field) for one in (data, *routes) for field in ("dns", "dnsFromIPPool")):
            message = "these hosts get no DNS server, so they cannot look up a registry"
            yield Finding(key, message, "Set services.dns, or add services: {dnsFromIPPool: POOL}", warning=True)


NAMED: dict[str, Callable[[Config], Iterator[Finding]]] = {
    "awsLoadBalancer": aws_takes_the_load_balancer,
    "awsRange": aws_range_is_known,
    "openstackRange": openstack_range_is_known,
    "azureIdentity": azure_control_plane_has_an_identity,
    "azureNetwork": azure_network_can_be_made,
    "azurePrivateServer": azure_private_server_can_start,
    "gcpInternalBalancer": gcp_internal_balancer_has_a_subnet,
    "gcpDisk": gcp_disks_fit_their_machines,
    "gcpArm": gcp_cloud_controller_can_run,
    "networkData": static_hosts_reach_out,
}
