"""The conversion of a kind configuration into a cluster.yaml."""

from __future__ import annotations

import ipaddress
from pathlib import Path
from typing import Any

from gitops_gen.errors import InputError, Problem, in_file_order
from gitops_gen.scaffold import from_kind_patches
from gitops_gen.scaffold.from_kind_nodes import convert_nodes
from gitops_gen.scaffold.from_kind_patches import Flags
from gitops_gen.scaffold.from_kind_reader import Reader
from gitops_gen.scaffold.from_kind_refused import without_refused
from gitops_gen.spec import API_VERSION
from gitops_gen.support import yamlio
from gitops_gen.support.kube.names import is_dns_label, shorten, slug
from gitops_gen.support.yamlio import Node

_KINDS = {
    "kind.x-k8s.io/v1alpha4": "Cluster",
    "kind.sigs.k8s.io/v1alpha3": "Cluster",
    "kind.sigs.k8s.io/v1alpha2": "Config",
}
_SUBNETS = {"pods": ("podSubnet", "10.244.0.0/16"), "services": ("serviceSubnet", "10.96.0.0/16")}  # kind's defaults
_KEYS = ("apiVersion", "kind", "name", "nodes", "networking", "featureGates", "runtimeConfig")
POD_SECURITY = (
    "kind enforces no Pod Security level. This cluster enforces baseline by default, which refuses privileged pods\n"
    "and those with a hostPath or a hostPort. To allow them as kind does, set podSecurity.enforce to privileged."
)
_HEAD = "# Converted from a kind configuration.\n" + "".join(f"# {line}\n" for line in POD_SECURITY.splitlines())


def convert(path: Path) -> tuple[str, list[Problem]]:
    """Return the text of a cluster.yaml, and a warning for each setting that cannot be carried over."""
    source = yamlio.read_mapping_file(path, str(path))
    _check_format(source)
    reader = Reader()
    fields = reader.fields(source, *_KEYS, *from_kind_patches.KEYS)
    gates = _feature_gates(reader, fields.get("featureGates"))
    nodes = convert_nodes(reader, fields.get("nodes"), from_kind_patches.read_patches(reader, fields), gates)
    control_plane = _control_plane(gates, _runtime_config(reader, fields.get("runtimeConfig")), nodes.components)
    settings = {
        "apiVersion": API_VERSION,
        "kind": "ClusterConfig",
        "name": _name(reader, fields.get("name")),
        "kubernetesVersion": nodes.version,
        "provider": {"name": "docker"},
        "network": _network(reader, fields.get("networking")),
        "nodeDefaults": {"kubeletArgs": nodes.kubelet_args},
        "nodes": nodes.entries,
        "controlPlane": control_plane | {"schedulable": nodes.is_schedulable or None},
    }
    if reader.errors:
        raise InputError(*in_file_order(reader.errors))
    text = yamlio.dump(without_refused(reader, settings), sort=False)
    return _HEAD + text, in_file_order(reader.notes)


def _check_format(source: Node) -> None:
    version, kind = source.text_at("apiVersion"), source.text_at("kind")
    if version.startswith("gitops-gen/"):
        raise InputError(
            source.problem(
                "this file is already a gitops-gen configuration", "Pass the file to --config instead.", ("apiVersion",)
            )
        )
    if version not in _KINDS:
        hint = f"The apiVersion of a kind configuration is one of: {', '.join(_KINDS)}"
        raise InputError(source.problem("this file is not a kind configuration", hint, ("apiVersion",)))
    if kind not in _KINDS.values():
        raise InputError(
            source.problem(f"the kind must be {_KINDS[version]}, but it is {kind or 'not set'}", path=("kind",))
        )


def _name(reader: Reader, node: Node | None) -> str:
    written = reader.text(node) or "kind"
    if node is None or is_dns_label(written):
        return written
    name = shorten(slug(written)) or "kind"
    reader.note(node, f"this cannot name a namespace, so the cluster is called {name}")
    return name


def _network(reader: Reader, node: Node | None) -> dict[str, str]:
    fields = reader.fields(node, "podSubnet", "serviceSubnet", "disableDefaultCNI", "ipFamily", "kubeProxyMode")
    network = {ours: _subnet(reader, fields.get(theirs), default) for ours, (theirs, default) in _SUBNETS.items()}
    if reader.boolean(fields.get("disableDefaultCNI")):
        network["cni"] = "none"
    for key, supported in (("ipFamily", "ipv4"), ("kubeProxyMode", "iptables")):
        if reader.text(fields.get(key)) not in ("", supported):
            reader.note(fields[key], f"not carried over: the cluster uses {supported}")
    return network


def _subnet(reader: Reader, node: Node | None, default: str) -> str:
    if node is None or not (written := reader.text(node)):
        return default
    try:
        ranges = [ipaddress.ip_network(part.strip(), strict=False) for part in written.split(",")]
    except ValueError:
        reader.refuse(node, "this value is not an address range", f"Write a range such as {default}.")
        return default
    kept = next((str(one) for one in ranges if one.version == 4), default)
    if len(ranges) > 1 or ranges[0].version != 4:
        reader.note(node, f"only one IPv4 range is supported, so this becomes {kept}")
    return kept


def _feature_gates(reader: Reader, node: Node | None) -> dict[str, str]:
    gates = [f"{name}={str(reader.boolean(value)).lower()}" for name, value in sorted(reader.entries(node).items())]
    if node is None or not gates:
        return {}
    reader.note(node, "these reach the control plane and the kubelets, but not kube-proxy")
    return {"feature-gates": ",".join(gates)}


def _runtime_config(reader: Reader, node: Node | None) -> dict[str, str]:
    apis = [f"{name}={reader.text(value)}" for name, value in sorted(reader.entries(node).items())]
    return {"runtime-config": ",".join(apis)} if apis else {}


def _control_plane(gates: dict[str, str], apis: dict[str, str], patched: dict[str, Flags]) -> dict[str, Any]:
    flags = {"apiServer": gates | apis, "controllerManager": gates, "scheduler": gates, "etcd": {}}
    return {component: {"extraArgs": {**given, **patched.get(component, {})}} for component, given in flags.items()}
