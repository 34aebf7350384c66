"""The rules for the cluster.yaml of a cluster whose machines gitops-gen did not create."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gitops_gen.blueprint.engine import BUNDLED
from gitops_gen.errors import Problem
from gitops_gen.spec.config import Config
from gitops_gen.spec.layers.overlays import BUNDLED_OVERLAYS, Overlay
from gitops_gen.spec.rules import cluster, gitops, secrets, upgrade
from gitops_gen.support import paths
from gitops_gen.support.kube.version import OLDEST_KUBERNETES
from gitops_gen.support.yamlio import Node

_OF_THE_CONTROL_PLANE = ("controlPlane", "podSecurity")
_SIZE_KEYS = ("role", "name", "enabled", "replicas", "autoscale")
# For each key that an imported cluster refuses, the kinds of object that hold the setting, with the likeliest first.
_PLANE = ("kubeadmcontrolplane", "kubeadmcontrolplanetemplate")
_BOOTSTRAP = ("kubeadmconfigtemplate", *_PLANE)
_KINDS = {
    **dict.fromkeys(("zones", "rollout", "healthCheck", "role"), ("machinedeployment", "cluster")),
    **dict.fromkeys(_OF_THE_CONTROL_PLANE, _PLANE),
    **dict.fromkeys(("network", "upgrade"), ("cluster",)),
    "machine": ("*machinetemplate",),
    "provider": ("?*cluster", "*clustertemplate"),
}


def refused_keys(source: Node, overlays: tuple[Overlay, ...], origin: str, root: Path) -> Iterator[Problem]:
    """Yield a problem for each key and each bundled overlay that would change the machines.

    These problems are reported before any other, because the schema would first ask the user to complete such a key.
    """
    for node, topic, is_of_plane in _machine_keys(source, origin):
        if node.is_null or node.at.file.startswith((BUNDLED, BUNDLED_OVERLAYS)):
            continue
        if origin == "existing":
            needed = "the control plane" if is_of_plane else "the machines"
            message = f"this key changes {needed}, which gitops-gen does not manage in an existing cluster"
            yield node.problem(message, _for_existing(node, topic))
        else:
            message = "an imported cluster takes only its version and the sizes of its pools from cluster.yaml"
            yield node.problem(message, f"Remove the key, and make the change in {_files(root, topic, is_of_plane)}.")
    for overlay in overlays:
        if overlay.bundled and any(_machine_keys(overlay.settings, origin)):
            message = f"the overlay {Path(overlay.label).name} changes the machines, which gitops-gen did not create"
            yield source.problem(message, "Remove the overlay.", ("overlays",))


def _machine_keys(source: Node, origin: str) -> Iterator[tuple[Node, str, bool]]:
    """Yield each key that would change the machines, its topic, and whether it is about the control plane."""

    def among(holder: Node | None, *keys: str) -> Iterator[Node]:
        return (node for key, node in (holder.fields if holder else {}).items() if key.rstrip("+-") in keys)

    for key in _OF_THE_CONTROL_PLANE:
        for section in among(source, key):
            yield from ((node, key, True) for node in section.fields.values())
    yield from ((node, "provider", False) for node in among(source.get("provider"), "spec", "loadBalancer", "tags"))
    yield from ((node, "files", False) for node in among(source.get("network"), "proxy"))
    yield from ((node, "upgrade", False) for node in among(source.get("upgrade"), "order", "hold", "concurrency"))
    for cell in (source.get("cells") or Node({}, source.at)).fields.values():
        yield from ((node, "labels", False) for node in among(cell, "pools", "zones"))
    if origin == "existing":
        yield from ((node, "nodes", False) for node in among(source, "nodes", "nodeDefaults") if node.value)
        return
    yield from ((node, "network", False) for node in among(source.get("network"), "pods", "services"))
    for entry in (*among(source, "nodeDefaults"), *(one for nodes in among(source, "nodes") for one in nodes.items)):
        role = entry.text_at("role").lower()
        keys = ["role"] if role.startswith("external-") else [key for key in entry.fields if key not in _SIZE_KEYS]
        yield from ((entry.fields[key], key.rstrip("+-"), role == "control-plane") for key in keys)


def _for_existing(node: Node, topic: str) -> str:
    if topic == "labels":
        label = f"cell.node.cluster.x-k8s.io/{node.key.split('.')[1]}=true"
        return f"Remove the key, and give the cell's nodes the label {label} with the tool that creates the nodes."
    return "Remove the key, and make the change with the tool that created the cluster."


def _files(root: Path, topic: str, is_of_plane: bool) -> str:
    """Return the imported files that probably hold the setting. `import` names a file by its object's kind and name."""
    kinds = _KINDS.get(topic) or (_PLANE if is_of_plane else _BOOTSTRAP)
    for kind in (*kinds, "cluster"):
        if found := sorted((root / paths.IMPORTED).glob(f"{kind}-*.yaml")):
            return " or ".join(f"{paths.IMPORTED}/{path.name}" for path in found[:4])
    return f"the folder {paths.IMPORTED}"


def keys_in_effect(config: Config) -> dict[str, Any]:
    """Return the keys without the defaults for machines, which do not describe this cluster."""
    keys = {key: value for key, value in config.own_keys.items() if key not in (*_OF_THE_CONTROL_PLANE, "nodeDefaults")}
    network = {
        key: value for key, value in keys["network"].items() if key == "cni" or config.is_written("network", key)
    }
    nodes = [{key: entry[key] for key in _SIZE_KEYS} for entry in keys["nodes"] if config.origin == "imported"]
    return keys | {"network": network, "nodes": nodes}


def version_is_known(config: Config) -> Iterator[Problem]:
    """Require the version, since no default can know what the cluster runs. An old imported cluster only warns."""
    key = ("kubernetesVersion",)
    if not config.source.text_at(*key) and (config.origin == "imported" or (config.root / paths.LOCK_FILE).exists()):
        yield config.problem(
            key, "the version of the cluster is not set", "Set kubernetesVersion to the version that the cluster runs."
        )
    elif config.version < OLDEST_KUBERNETES and config.origin == "imported":
        message = f"{config.version} is older than {OLDEST_KUBERNETES}, which the bundled add-ons need"
        yield config.advice(
            key, message, "Upgrade the cluster, one minor version at a time, before you turn on a bundled add-on."
        )
    else:
        yield from cluster.version_is_supported(config)


def delivery_is_possible(config: Config) -> Iterator[Problem]:
    if config.origin != "existing":
        return
    choices: dict[tuple[str, ...], str | None] = {("gitops", "delivery"): config.keys["gitops"]["delivery"]}
    choices |= {("addons", name, "delivery"): addon["delivery"] for name, addon in config.keys["addons"].items()}
    for path in (path for path, delivery in choices.items() if delivery == "crs"):
        yield config.problem(
            path, "a ClusterResourceSet reaches only clusters that Cluster API manages", "Use sync or helm."
        )
    if config.names.kubeconfig_secret and config.keys["gitops"]["engine"] == "none":
        message = "only an engine reads this kubeconfig, and gitops.engine is none"
        yield config.problem(("provider", "secretRef"), message, "Remove the key.")
    if config.names.kubeconfig_secret and config.name == "in-cluster":
        yield config.problem(("name",), "Argo CD calls its own cluster in-cluster", "Choose another name.")


def network_is_there(config: Config) -> Iterator[Problem]:
    cni = config.keys["network"]["cni"]
    if cni != "none" and (config.origin == "imported" or cni == "kindnet"):
        hint = "Remove the key. To manage the cluster's CNI here, give its chart, repo and version under addons."
        yield config.problem(("network", "cni"), "this key would install a second CNI in the cluster", hint)
    elif cni != "none" and not config.is_written("network", "pods"):
        yield config.problem(("network", "cni"), "the CNI needs the cluster's pod range", "Set network.pods.")


def pools_have_one_size(config: Config) -> Iterator[Problem]:
    names: set[str] = set()
    for index, entry in enumerate(config.keys["nodes"]):
        path, limits = ("nodes", index), entry["autoscale"]
        if (name := entry["name"] if entry["role"] == "worker" else entry["role"]) in names:
            yield config.problem(path, f"there is already an entry for {name}", "Remove one of the two entries.")
        names.add(name)
        if limits and entry["role"] == "control-plane":
            yield config.problem((*path, "autoscale"), "a control plane cannot be autoscaled", "Set replicas instead.")
        elif limits and entry["replicas"] is not None:
            yield config.problem((*path, "replicas"), "the autoscaler sets the size of this pool", "Remove replicas.")
        elif limits and limits["min"] > limits["max"]:
            yield config.problem((*path, "autoscale", "min"), "min is above max", "Lower min, or raise max.")


RULES = (
    version_is_known,
    delivery_is_possible,
    network_is_there,
    pools_have_one_size,
    upgrade.reached_is_not_ahead,
    *gitops.RULES,
    *secrets.RULES,
)
