"""The conversion of kind's kubeadm patches into the flags, labels and taints of cluster.yaml."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from gitops_gen.errors import InputError
from gitops_gen.scaffold.from_kind_reader import Reader
from gitops_gen.support import yamlio
from gitops_gen.support.kube.control_plane import COMPONENTS, Component
from gitops_gen.support.kube.mounts import is_mounted
from gitops_gen.support.kube.objects import pointer_steps
from gitops_gen.support.kube.taints import Taint
from gitops_gen.support.yamlio import Node

KEYS = ("kubeadmConfigPatches", "kubeadmConfigPatchesJSON6902", "kubeadmConfigPatchesJson6902")
CLUSTER, INIT, JOIN, KUBELET = "ClusterConfiguration", "InitConfiguration", "JoinConfiguration", "KubeletConfiguration"
_HEAD = ("apiVersion", "kind", "metadata")
_ELSEWHERE = "To keep this setting, apply it to the kubeadm templates with a patch in patches/."
# The fields of KubeletConfiguration that have a flag of the same meaning.
_KUBELET_FLAGS = {
    "allowedUnsafeSysctls": "allowed-unsafe-sysctls",
    "containerLogMaxFiles": "container-log-max-files",
    "containerLogMaxSize": "container-log-max-size",
    "cpuManagerPolicy": "cpu-manager-policy",
    "featureGates": "feature-gates",
    "kubeReserved": "kube-reserved",
    "maxPods": "max-pods",
    "podPidsLimit": "pod-max-pids",
    "reservedSystemCPUs": "reserved-cpus",
    "serializeImagePulls": "serialize-image-pulls",
    "systemReserved": "system-reserved",
    "topologyManagerPolicy": "topology-manager-policy",
}

Flags = dict[str, Node]  # each value has the place of its patch


class KindPatch(NamedTuple):
    kind: str
    body: Node
    appends: bool = False  # whether the patch adds to its one list, which a merge patch would replace


@dataclass
class KindSettings:
    """The combined settings of several patches."""

    kubelet: Flags = field(default_factory=dict)
    taints: list[Node] | None = None  # None leaves kubeadm's default
    components: dict[str, Flags] = field(default_factory=dict)


def read_patches(reader: Reader, fields: dict[str, Node]) -> list[KindPatch]:
    """Return the patches of the cluster or of one node, in the order in which kind applies them."""
    patches = [
        KindPatch(body.text_at("kind"), body)
        for item in reader.items(fields.get(KEYS[0]))
        for body in _documents(reader, item)
    ]
    for item in (item for key in KEYS[1:] for item in reader.items(fields.get(key))):
        parts = reader.fields(item, "group", "version", "kind", "name", "namespace", "patch")
        for document in _documents(reader, parts["patch"]) if "patch" in parts else ():
            patches += _operations(reader, reader.text(parts.get("kind")), document)
    for patch in patches:
        if not patch.kind:
            reader.note(patch.body, "not carried over: this patch names no kind")
        elif patch.kind not in (CLUSTER, INIT, JOIN, KUBELET):
            reader.note(patch.body, f"not carried over: cluster.yaml has nothing like a {patch.kind}")
    return [patch for patch in patches if patch.kind in (CLUSTER, INIT, JOIN, KUBELET)]


def apply(reader: Reader, patches: list[KindPatch], *kinds: str) -> KindSettings:
    """Return the settings that the patches of these `kinds` make. Each field that cannot be converted gets a note."""
    result = KindSettings()
    for patch in (patch for patch in patches if patch.kind in kinds):
        for key, node in patch.body.fields.items():
            component = next((one for one in COMPONENTS if one.key == key), None)
            if patch.kind == CLUSTER and component:
                _component(reader, component, node, result.components.setdefault(key, {}))
            elif patch.kind in (INIT, JOIN) and key == "nodeRegistration":
                _registration(reader, node, patch.appends, result)
            elif patch.kind == KUBELET and key in _KUBELET_FLAGS:
                _kubelet_field(_KUBELET_FLAGS[key], node, result.kubelet)
            elif key not in _HEAD:
                hint = "Set the matching flag in kubeletArgs." if patch.kind == KUBELET else _ELSEWHERE
                reader.note(node, "not carried over", hint)
    return result


def _documents(reader: Reader, item: Node) -> list[Node]:
    try:
        return [_placed(one, item, item.key) for one in yamlio.read_documents(reader.text(item), item.at.file)]
    except InputError as error:
        reader.refuse(item, f"this patch is not YAML: {error.problems[0].message}")
        return []


def _placed(node: Node, item: Node, key: str) -> Node:
    """Return `node` with every value placed at the line of `item`, because a patch is one string in kind's file."""
    if isinstance(node.value, dict):
        return Node({name: _placed(child, item, f"{key}.{name}") for name, child in node.value.items()}, item.at, key)
    if isinstance(node.value, list):
        return Node([_placed(child, item, f"{key}[{n}]") for n, child in enumerate(node.value)], item.at, key)
    return replace(node, at=item.at, key=key)


def _operations(reader: Reader, kind: str, document: Node) -> Iterator[KindPatch]:
    for operation in reader.items(document):
        op, steps = operation.text_at("op"), pointer_steps(operation.text_at("path"))
        value = Node.of(None, operation.at) if op == "remove" else operation.get("value")
        if op not in ("add", "replace", "remove") or not (value and steps) or any(map(str.isdecimal, steps)):
            reader.note(operation, "not carried over", _ELSEWHERE)
            continue
        for step in reversed(steps):
            value = Node([value] if step == "-" else {step: value}, operation.at)
        yield KindPatch(kind, _placed(value, operation, operation.key), appends=steps[-1] == "-")


def _only(reader: Reader, node: Node | None, *wanted: str) -> dict[str, Node]:
    entries = reader.entries(node)
    for key in entries.keys() - wanted:
        reader.note(entries[key], "not carried over", _ELSEWHERE)
    return entries


def _component(reader: Reader, component: Component, node: Node, flags: Flags) -> None:
    for step in (*component.path[2:], "extraArgs"):
        node = _only(reader, node, step).get(step) or Node({}, node.at)
    _set_flags(reader, node, flags)
    for name, value in list(flags.items()):
        if value.text.startswith("/") and not is_mounted({}, component, value.text):
            hint = "Mount the path with controlPlane.patches, and then set the flag in extraArgs."
            reader.note(flags.pop(name), f"not carried over: {value.text} is not mounted into {component.pod}", hint)


def _registration(reader: Reader, node: Node, appends: bool, result: KindSettings) -> None:
    fields = _only(reader, node, "kubeletExtraArgs", "taints")
    if "kubeletExtraArgs" in fields:
        _set_flags(reader, fields["kubeletExtraArgs"], result.kubelet)
    if taints := fields.get("taints"):
        given = [
            replace(item, value=str(Taint(*(item.text_at(part) for part in Taint._fields))), quoted=True)
            for item in reader.items(taints)
        ]
        result.taints = None if taints.is_null else [*((result.taints or []) if appends else []), *given]


def _set_flags(reader: Reader, node: Node, flags: Flags) -> None:
    """Add the flags in `node` to `flags`. kubeadm's v1beta3 has a map, and v1beta4 a list of `name` and `value`."""
    if isinstance(node.value, list):
        pairs = [
            (item.text_at("name"), item.get("value") or replace(item, value="", quoted=True)) for item in node.items
        ]
    else:
        pairs = list(reader.entries(node).items())
    seen = set()
    for name, value in pairs:
        if name in seen:
            reader.note(value, f"not carried over: Cluster API allows the flag {name} only once")
        elif value.is_null:
            flags.pop(name.lstrip("-"), None)
        else:
            flags[name.lstrip("-")] = replace(value, value=reader.text(value), quoted=True)
        seen.add(name)


def _kubelet_field(flag: str, node: Node, flags: Flags) -> None:
    earlier = flags.pop(flag, None)
    if node.fields:
        pairs = dict(pair.partition("=")[::2] for pair in earlier.text.split(",")) if earlier else {}
        pairs |= {key: value.text for key, value in node.fields.items()}
        text = ",".join(f"{key}={value}" for key, value in pairs.items() if value)
    else:
        text = node.text or ",".join(item.text for item in node.items)
    if text:
        flags[flag] = replace(node, value=text, quoted=True)
