"""The conversion of kind's nodes. kind lists machines one by one, and machines that are alike become a pool."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from gitops_gen.errors import Location, did_you_mean
from gitops_gen.scaffold import from_kind_patches
from gitops_gen.scaffold.from_kind_patches import CLUSTER, INIT, JOIN, KUBELET, Flags, KindPatch, apply
from gitops_gen.scaffold.from_kind_reader import Reader
from gitops_gen.spec.layers.merge import ROLES
from gitops_gen.support.kube.node_labels import label_fault
from gitops_gen.support.kube.version import DEFAULT_KUBERNETES, OLDEST_KUBERNETES, Version
from gitops_gen.support.yamlio import Node

_GATES = "feature-gates"
_IMAGE_VERSION = re.compile(r"[^@]*:v?([0-9]{1,3})\.([0-9]{1,3})\.([0-9]{1,3})(@.*)?")
_CONTROL_PLANE_TAINT = re.compile(r"node-role\.kubernetes\.io/control-plane(=.*)?:NoSchedule")

Entry = dict[str, Any]


@dataclass(frozen=True)
class _Machines:
    """One item of kind's `nodes`."""

    source: Node
    role: str
    count: int
    image: Node | None
    labels: dict[str, str]
    mounts: list[Entry]
    patches: list[KindPatch]
    kubelet_args: Flags = field(default_factory=dict)
    taints: list[Node] = field(default_factory=list)
    lacks_default_taint: bool = False


class Nodes(NamedTuple):
    """The settings that kind's nodes convert to.

    A value that came from a patch is still a YAML `Node`, so that a later note can point at its line.
    """

    version: str | None  # the version of Kubernetes, if the images name one
    entries: list[Entry]
    kubelet_args: dict[str, Any]  # the flags that every machine gets
    components: dict[str, Flags]
    is_schedulable: bool  # whether a patch has removed the control plane's taint


def convert_nodes(reader: Reader, node: Node | None, shared: list[KindPatch], gates: dict[str, str]) -> Nodes:
    """Convert kind's `nodes` into entries of cluster.yaml.

    `shared` are the patches for every node, and `gates` is the feature-gates flag that kind gives every kubelet.
    """
    listed = [_read(reader, item) for item in reader.items(node)]
    for one in listed:
        if one.role == "external-etcd":
            hint = (
                "Cluster API makes no etcd machines. To use your own etcd, add an external-etcd entry with endpoints."
            )
            reader.note(one.source, "not carried over: etcd runs on the control plane", hint)
        elif one.role == "external-load-balancer" and any(
            [one.image, one.labels, one.mounts, one.patches, one.count != 1]
        ):
            reader.note(one.source, "its settings are not carried over: the docker provider makes one load balancer")
    planes, workers = ([one for one in listed if one.role == role and one.count] for role in ROLES[:2])
    version = _cluster_version([*planes, *workers])
    planes = planes or [_Machines(Node({}, Location("")), "control-plane", 1, None, {}, [], [])]
    # The first node makes the cluster, and the others take its configuration when they join.
    whole = apply(reader, [*shared, *planes[0].patches], CLUSTER, KUBELET)
    everywhere = _with_gates(gates.get(_GATES, ""), whole.kubelet)
    gate_text = _text(everywhere.get(_GATES, ""))
    planes = [_patched(reader, one, shared, gate_text, is_first=one is planes[0]) for one in planes]
    workers = [_patched(reader, one, shared, gate_text, is_first=False) for one in workers]
    for patch in shared if len(planes) + len(workers) == 1 else ():
        if patch.kind == JOIN:
            reader.note(patch.body, "not carried over: no node joins this cluster")
    entries = [_control_plane(reader, planes, version), *_pools(reader, workers, version)]
    if any(one.role == "external-load-balancer" for one in listed):
        entries.append({"role": "external-load-balancer"})
    return Nodes(
        str(version) if version else None, entries, everywhere, whole.components, planes[0].lacks_default_taint
    )


def _patched(reader: Reader, one: _Machines, shared: list[KindPatch], gates: str, *, is_first: bool) -> _Machines:
    for patch in one.patches:
        if (patch.kind == JOIN) == is_first:
            reader.note(patch.body, f"not carried over: kind does not use the {patch.kind} of this node either")
    result = apply(reader, [*shared, *one.patches], INIT if is_first else JOIN)
    labels = {}
    for pair in _parts(result.kubelet.pop("node-labels", None)):
        key, _, value = pair.text.partition("=")
        labels[key] = replace(pair, value=value)
    taints = [*(result.taints or []), *_parts(result.kubelet.pop("register-with-taints", None))]
    return replace(
        one,
        labels=one.labels | _labels(reader, Node(labels, one.source.at)),
        kubelet_args=_with_gates(gates, result.kubelet) if _GATES in result.kubelet else result.kubelet,
        taints=taints,
        lacks_default_taint=result.taints is not None and not any(map(_is_default_taint, taints)),
    )


def _parts(flag: Node | None) -> list[Node]:
    return [replace(flag, value=part.strip()) for part in flag.text.split(",") if part.strip()] if flag else []


def _with_gates(gates: str, flags: Flags) -> dict[str, Any]:
    """Return `flags` with the kubelet's own feature gates added to `gates`, which every kubelet has."""
    if not (own := flags.get(_GATES)):
        return {**flags, _GATES: gates} if gates else dict(flags)
    values = dict(pair.partition("=")[::2] for pair in f"{gates},{own.text}".split(",") if pair)
    return flags | {_GATES: replace(own, value=",".join(f"{name}={value}" for name, value in values.items()))}


def _is_default_taint(taint: Node) -> bool:
    return bool(_CONTROL_PLANE_TAINT.fullmatch(taint.text))


def _text(data: Any) -> Any:
    """Return the settings without the places that they came from, so that they can be compared."""
    if isinstance(data, dict):
        return {key: _text(value) for key, value in data.items()}
    return [_text(item) for item in data] if isinstance(data, list) else data.text if isinstance(data, Node) else data


def _read(reader: Reader, item: Node) -> _Machines:
    fields = reader.fields(item, "role", "replicas", "image", "labels", "extraMounts", *from_kind_patches.KEYS)
    role = reader.text(fields.get("role")) or "control-plane"
    if role not in ROLES:
        reader.refuse(fields["role"], f"kind has no role called {role}", did_you_mean(role, ROLES))
    count = reader.text(fields.get("replicas")) or "1"
    if not re.fullmatch("[0-9]{1,3}", count):
        reader.refuse(fields["replicas"], "the value must be a whole number from 0 to 999")
        count = "1"
    image = fields["image"] if reader.text(fields.get("image")) else None
    mounts = [_mount(reader, mount) for mount in reader.items(fields.get("extraMounts"))]
    labels, patches = _labels(reader, fields.get("labels")), from_kind_patches.read_patches(reader, fields)
    return _Machines(item, role, int(count), image, labels, mounts, patches)


def _labels(reader: Reader, node: Node | None) -> dict[str, str]:
    labels = {}
    for key, value in reader.entries(node).items():
        if fault := label_fault(key, reader.text(value)):
            reader.note(value, f"not carried over: {fault.message}", fault.hint)
        else:
            labels[key] = value.text
    return labels


def _mount(reader: Reader, item: Node) -> Entry:
    fields = reader.fields(item, "hostPath", "containerPath", "readOnly")
    mount: Entry = {key: reader.text(fields.get(key)) for key in ("hostPath", "containerPath")}
    if not all(mount.values()):
        reader.refuse(item, "a mount needs hostPath and containerPath")
    elif not mount["hostPath"].startswith("/"):
        mount["hostPath"] = os.path.abspath(mount["hostPath"])  # noqa: PTH100  kind follows no link either
        reader.note(fields["hostPath"], f"the provider needs an absolute path, so this becomes {mount['hostPath']}")
    return mount | ({"readOnly": True} if reader.boolean(fields.get("readOnly")) else {})


def _version_of(image: Node | None) -> Version | None:
    match = _IMAGE_VERSION.fullmatch(image.text) if image else None
    return Version(int(match[1]), int(match[2]), int(match[3])) if match else None


def _cluster_version(machines: list[_Machines]) -> Version | None:
    versions = (_version_of(one.image) for one in machines)
    return next((version for version in versions if version and version >= OLDEST_KUBERNETES), None)


def _image(reader: Reader, image: Node | None, version: Version | None) -> str | None:
    """Return the image to write into cluster.yaml, if any.

    An image that the version would pick anyway is left out, so that an upgrade is one edit.
    """
    if image is None:
        return None
    own, used = _version_of(image), version or DEFAULT_KUBERNETES
    if own is None:
        reader.note(
            image,
            f"its tag names no version, so it is taken to hold {used}",
            "If the image holds another version of Kubernetes, set kubernetesVersion to that version.",
        )
    elif own != version:
        reason = f"Cluster API cannot run {own}" if own < OLDEST_KUBERNETES else "a cluster has one version"
        reader.note(image, f"not carried over: {reason}, so these machines get {used}")
        return None
    return None if image.text.removeprefix("docker.io/") == f"kindest/node:{version}" else image.text


def _settings(reader: Reader, one: _Machines, version: Version | None) -> Entry:
    machine = _given({"image": _image(reader, one.image, version), "mounts": one.mounts})
    taints = [taint for taint in one.taints if one.role == "worker" or not _is_default_taint(taint)]
    return _given({"machine": machine, "labels": one.labels, "taints": taints, "kubeletArgs": one.kubelet_args})


def _control_plane(reader: Reader, planes: list[_Machines], version: Version | None) -> Entry:
    first, *others = [_settings(reader, one, version) for one in planes]
    for one, settings in zip(planes[1:], others, strict=True):
        if _text(settings) != _text(first):
            reader.note(one.source, "control-plane nodes are all alike, so this one gets the settings of the first")
    count = sum(one.count for one in planes)
    if count % 2 == 0:
        reader.note(
            planes[-1].source, f"{count} control-plane nodes cannot keep etcd's quorum, so there are {count + 1}"
        )
        count += 1
    return {"role": "control-plane", "replicas": count} | first


def _pools(reader: Reader, workers: list[_Machines], version: Version | None) -> list[Entry]:
    shapes: list[Entry] = []
    texts: list[Entry] = []
    counts: list[int] = []
    for one in workers:
        if (text := _text(settings := _settings(reader, one, version))) not in texts:
            shapes.append(settings)
            texts.append(text)
            counts.append(0)
        counts[texts.index(text)] += one.count
    return [
        {"name": f"worker-{number}" if number > 1 else "worker", "role": "worker", "replicas": count} | settings
        for number, (settings, count) in enumerate(zip(shapes, counts, strict=True), 1)
    ]


def _given(entry: Entry) -> Entry:
    return {key: value for key, value in entry.items() if value}
