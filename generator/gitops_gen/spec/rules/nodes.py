"""Checks of the entries of `nodes`: their roles, names and images, and the external load balancer and etcd."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Iterator

from gitops_gen.errors import Problem
from gitops_gen.spec.config import Config
from gitops_gen.spec.defaults import MACHINE_ROLES
from gitops_gen.spec.layers.merge import ROLES
from gitops_gen.spec.pools import entries, split_endpoint
from gitops_gen.support.kube.names import is_dns_subdomain

_VERSION_IN_NAME = re.compile(r"(?<![0-9.])v?1[-.]([2-9][0-9])[-.]([0-9]{1,2})(?![0-9])")
_OWN_KEYS = {"endpoint": "external-load-balancer", "endpoints": "external-etcd"}
_EXTERNAL_HINTS = {
    "external-load-balancer": (
        "Remove the key. Set only endpoint for a load balancer that you run, or nothing for the provider's own."
    ),
    "external-etcd": "Remove the key. Run etcd's machines yourself, and list them under endpoints.",
}


def roles_take_their_keys(config: Config) -> Iterator[Problem]:
    for path, entry in entries(config, *ROLES):
        role, written = entry["role"], config.source.get(*path)
        for key in (key for key, node in (written.fields if written else {}).items() if not node.is_null):
            if key in ("role", "name", "enabled") or _OWN_KEYS.get(key) == role:
                continue
            if key in _OWN_KEYS:
                yield config.problem((*path, key), f"only an {_OWN_KEYS[key]} entry takes this key", "Remove the key.")
            elif role not in MACHINE_ROLES:
                yield config.problem((*path, key), f"Cluster API makes no machines for {role}", _EXTERNAL_HINTS[role])
            elif key == "autoscale" and role == "control-plane":
                yield config.problem((*path, key), "the control plane cannot be autoscaled", "Set replicas instead.")


def entries_are_distinct(config: Config) -> Iterator[Problem]:
    roles, names = set(), set()
    for path, entry in sorted(entries(config, *ROLES), key=lambda found: found[1]["role"] == "worker"):
        role, name = entry["role"], entry["name"]
        if role in roles and role != "worker":
            hint = "Keep one entry, and raise its replicas." if role == "control-plane" else "Keep one entry."
            yield config.problem((*path, "role"), f"a cluster can have only one {role} entry", hint)
        elif name in names:
            message = f"there is already an entry called {name}"
            yield config.problem((*path, "name"), message, "Give each entry a name of its own.")
        roles.add(role)
        names.add(name)


def etcd_keeps_quorum(config: Config) -> Iterator[Problem]:
    is_external = any(entries(config, "external-etcd"))
    for path, entry in entries(config, "control-plane"):
        count, key = entry["replicas"], (*path, "replicas")
        if count == 0:
            yield config.problem(key, "a cluster needs a control-plane node", "Use 1, 3 or 5 replicas.")
        elif count and count % 2 == 0 and not is_external:
            yield config.problem(
                key, f"{count} control-plane nodes cannot keep etcd's quorum", "Use 1, 3 or 5 replicas."
            )


def external_etcd_is_reachable(config: Config) -> Iterator[Problem]:
    for path, entry in entries(config, "external-etcd"):
        if not entry["endpoints"]:
            hint = "For example, write endpoints: [https://etcd-1.example.com:2379]"
            yield config.problem(
                (*path, "endpoints"),
                "Cluster API does not create etcd's machines, so their endpoints must be listed",
                hint,
            )
        for number, url in enumerate(entry["endpoints"]):
            if url and url in entry["endpoints"][:number]:
                yield config.problem(
                    (*path, "endpoints", number), f"{url} is listed twice", "Remove one of the two entries."
                )
            elif url and (fault := _address_fault(url.removeprefix("https://").rstrip("/"))):
                yield config.problem((*path, "endpoints", number), fault)
        if config.flags_of("etcd"):
            message = "etcd is external, so these flags would have no effect"
            yield config.problem(("controlPlane", "etcd", "extraArgs"), message, "Set the flags where you run etcd.")


def endpoint_is_usable(config: Config) -> Iterator[Problem]:
    for path, entry in entries(config, "external-load-balancer"):
        if not entry["endpoint"]:
            continue
        if not config.provider_facts["acceptsEndpoint"]:
            message = f"the {config.keys['provider']['name']} provider always creates its own load balancer"
            yield config.problem((*path, "endpoint"), message, "Remove the key.")
        elif fault := _address_fault(entry["endpoint"]):
            yield config.problem((*path, "endpoint"), fault, "For example, write: api.example.com:6443")


def _address_fault(address: str) -> str:
    host, port = split_endpoint(address)
    if not 0 < port < 2**16:
        return f"the port {port} is not between 1 and 65535"
    try:
        ipaddress.ip_address(host)
    except ValueError:
        if not is_dns_subdomain(host.lower()) or host.replace(".", "").isdecimal():
            return f"{host} is neither a host name nor an address"
    return ""


def images_hold_the_clusters_version(config: Config) -> Iterator[Problem]:
    """Warn of an image whose name has another Kubernetes version than the cluster.

    The kubelet comes from the image, whatever the Cluster says. A name is only a clue, so the finding is not an error.
    """
    for path, entry in entries(config, *MACHINE_ROLES):
        image = entry["machine"].get("image")
        versions = [f"v1.{minor}.{patch}" for minor, patch in _VERSION_IN_NAME.findall(str(image))]
        if versions and str(config.version) not in versions:
            message = f"this image seems to hold {versions[-1]}, and kubernetesVersion is {config.version}"
            yield config.advice(
                (*path, "machine", "image"), message, "Change the image and kubernetesVersion together."
            )


RULES = (
    roles_take_their_keys,
    entries_are_distinct,
    etcd_keeps_quorum,
    external_etcd_is_reachable,
    endpoint_is_usable,
    images_hold_the_clusters_version,
)
