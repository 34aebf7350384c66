"""Checks of the cluster's name, version and address ranges."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterator

from gitops_gen.errors import Problem
from gitops_gen.spec import formats, provider_spec
from gitops_gen.spec.config import Config
from gitops_gen.spec.pools import most_machines
from gitops_gen.support.kube.version import DEFAULT_KUBERNETES, OLDEST_KUBERNETES
from gitops_gen.support.paths import LOCK_FILE

_NODE_PREFIX = 24  # kube-controller-manager gives each node a /24 of the pod range
_MANAGER_FLAGS = ("controlPlane", "controllerManager", "extraArgs")
_MASK, _OLDER_MASK = "node-cidr-mask-size-ipv4", "node-cidr-mask-size"  # kubeadm reads only the first
_SERVICE_PREFIXES = range(12, 29)  # kubeadm wants at most 20 host bits, and room for ten addresses


def name_is_free(config: Config) -> Iterator[Problem]:
    """Refuse a name or a namespace that the management cluster uses already.

    The namespace is deleted with the cluster, and Argo CD calls the management cluster `in-cluster`.
    """
    key, name = "namespace" if config.keys["namespace"] else "name", config.names.namespace
    if (
        name in ("default", "cert-manager", config.keys["gitops"]["namespace"])
        or name.startswith("kube-")
        or (name.endswith("-system") and name.startswith(("capi-", "caaph-", *config.blueprint.namespace_prefixes())))
    ):
        yield config.problem(
            (key,), f"the namespace {name} is reserved on the management cluster", f"Choose another {key}."
        )
    if config.name == "in-cluster":
        yield config.problem(("name",), "Argo CD calls the management cluster in-cluster", "Choose another name.")


def version_is_supported(config: Config) -> Iterator[Problem]:
    key, version = ("kubernetesVersion",), config.version
    oldest, newest = (f"{v.major}.{v.minor}" for v in (OLDEST_KUBERNETES, DEFAULT_KUBERNETES))
    if version < OLDEST_KUBERNETES or version.major != 1:
        yield config.problem(key, f"Cluster API cannot run {version}", f"Use a version from {oldest} to {newest}.")
    elif version.minor > DEFAULT_KUBERNETES.minor:
        message = f"{version} is newer than {newest}, the last version that this gitops-gen knows"
        yield config.advice(key, message, f"Check that your Cluster API supports {version}.")


def version_is_written(config: Config) -> Iterator[Problem]:
    """Warn of a rendered repository that has lost kubernetesVersion. `new-cluster` and a fleet always write it."""
    if not config.source.text_at("kubernetesVersion") and (config.root / LOCK_FILE).exists():
        message = "not set, so a newer gitops-gen would upgrade this cluster"
        yield config.advice(
            ("kubernetesVersion",), message, f"To pin the version, write kubernetesVersion: {config.version}"
        )


def ranges_are_usable(config: Config) -> Iterator[Problem]:
    pods, services = (ipaddress.ip_network(config.keys["network"][key]) for key in ("pods", "services"))
    for key, network in (("pods", pods), ("services", services)):
        if network.version != 4:
            yield config.problem(("network", key), "gitops-gen supports only IPv4 ranges")
            return
    if pods.overlaps(services):
        written = "services" if config.source.get("network", "services") else "pods"
        message = f"the pod range {pods} overlaps the Service range {services}"
        yield config.problem(("network", written), message, "Choose ranges that share no address.")
    if services.prefixlen not in _SERVICE_PREFIXES:
        yield config.problem(
            ("network", "services"),
            f"kubeadm refuses a Service range of /{services.prefixlen}",
            "Use a range from /12 to /28.",
        )
    flags = config.flags_of("controllerManager")
    node_prefix = _prefix(flags.get(_MASK) or flags.get(_OLDER_MASK) or "") or _NODE_PREFIX
    if not 0 <= node_prefix - pods.prefixlen <= 16:
        message = f"{pods} cannot be split into a /{node_prefix} for each node"
        yield config.problem(
            ("network", "pods"), message, f"Use a range from /{max(node_prefix - 16, 0)} to /{node_prefix}."
        )
        return
    if _OLDER_MASK in flags and _MASK not in flags and not 0 <= _NODE_PREFIX - pods.prefixlen <= 16:
        message = f"kubeadm does not read this flag, and refuses to split {pods} into a /{_NODE_PREFIX} for each node"
        yield config.problem((*_MANAGER_FLAGS, _OLDER_MASK), message, f"Rename the flag to {_MASK}.")
    room = 2 ** (node_prefix - pods.prefixlen)
    nodes = sum(most_machines(entry) for entry in config.keys["nodes"])
    if nodes >= room:  # a rollout adds a machine before it removes one
        message = f"{pods} has room for {room} nodes, and this cluster can reach {nodes + 1} during a rollout"
        report = config.advice if config.keys["network"]["cni"] in ("calico", "none") else config.problem
        yield report(("network", "pods"), message, "Use a wider range now, because the pod range cannot change later.")


def node_masks_are_usable(config: Config) -> Iterator[Problem]:
    flags = config.flags_of("controllerManager")
    for flag in (_MASK, _OLDER_MASK):
        if flag in flags and _prefix(flags[flag]) is None:
            yield config.problem(
                (*_MANAGER_FLAGS, flag), "expected the length of a prefix, up to 32", "Write a number such as 26."
            )
    if _prefix(flags.get(_MASK, "")) and _prefix(flags.get(_OLDER_MASK, "")):
        message = f"kube-controller-manager would not start with both this flag and {_MASK}"
        yield config.problem((*_MANAGER_FLAGS, _OLDER_MASK), message, f"Remove the flag {_OLDER_MASK}.")
    if flags.get("node-cidr-mask-size-ipv6", "0") != "0":
        message = "kube-controller-manager would not start with this flag, because the pod range is IPv4"
        yield config.problem((*_MANAGER_FLAGS, "node-cidr-mask-size-ipv6"), message, "Remove the flag.")


def _prefix(text: str) -> int | None:
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 3 and int(text) <= 32 else None


def ranges_leave_the_machines_alone(config: Config) -> Iterator[Problem]:
    template = f"{config.provider_folder}/addresses.yaml.j2"
    taken = provider_spec.machine_addresses(config) if config.is_complete else {}
    for key in ("pods", "services"):
        network = ipaddress.ip_network(config.keys["network"][key])
        for what, addresses in taken.items():
            if network.overlaps(formats.address_range(config.blueprint, template, what, addresses)):
                hint = f"Set network.{key} to a range that the machines do not use."
                yield config.problem(("network", key), f"{network} overlaps {what}, {addresses}", hint)


def cni_suits_the_provider(config: Config) -> Iterator[Problem]:
    if config.keys["network"]["cni"] == "kindnet" and not config.provider_facts["flatNetwork"]:
        message = f"kindnet routes pods without a tunnel, and {config.keys['provider']['name']} drops such packets"
        yield config.problem(("network", "cni"), message, "Use calico or cilium.")


RULES = (
    name_is_free,
    version_is_supported,
    version_is_written,
    ranges_are_usable,
    node_masks_are_usable,
    ranges_leave_the_machines_alone,
    cni_suits_the_provider,
)
