"""Which values in an object come from what the user wrote in cluster.yaml.

Templates and charts do not say where a value came from. So each object is compared with the settings that can reach
it: a flag is known by its name, a file by its path, and anything else by its value and the keys that lead to it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from gitops_gen.model.build import RESOURCES, Build, Deliverable
from gitops_gen.render.patches.patch import Fields
from gitops_gen.spec.layers.overlays import SETTINGS_FILE
from gitops_gen.spec.topology.model import Pool
from gitops_gen.support.kube.control_plane import COMPONENTS
from gitops_gen.support.kube.objects import Obj, dig, maps_at
from gitops_gen.support.yamlio import Node

Place = tuple[str, ...]  # the path to a value, with a step from `item_steps` for each item of a list

_NOT_VALUES = ("name", "role", "enabled", "cni", "extraArgs", "kubeletArgs", "files")
_WORD = re.compile(r"[^\s=:,\"']+")
_TOPOLOGY = ("spec", "topology")


class Claim(NamedTuple):
    setting: Node
    word: str = ""  # the setting's text, if it is only one word of a longer value

    def survives_in(self, value: Any) -> bool:
        return bool(self.word) and self.word in _WORD.findall(str(value))


Claims = dict[Place, list[Claim]]


def item_steps(items: list[Any]) -> list[str]:
    """Return a step for each item: `[=NAME]` if all items have a name, or else `[POSITION]`.

    A repeated name is followed by a count.
    """
    for key in ("name", "path", "class"):
        if all(isinstance(dig(item, key), str) for item in items):
            counts: dict[str, int] = {}
            steps = []
            for name in (item[key] for item in items):
                counts[name] = counts.get(name, -1) + 1
                steps.append(f"[={name}]{counts[name] or ''}")
            return steps
    return [f"[{position}]" for position in range(len(items))]


def claims_on(obj: Obj, deliverable: Deliverable, build: Build) -> Claims:
    written = _Written(build)
    found: Claims = {}
    for place, claim in _claims(obj, deliverable, written):
        found.setdefault(place, []).append(claim)
    return found


class _Written:
    """The settings that are the user's or the fleet's, as opposed to a default's or an overlay's."""

    def __init__(self, build: Build) -> None:
        self.source, self.pools = build.config.source, build.spec.topology.pools
        self._weaker = ("<", "blueprint/", *(f"{one.label}/{SETTINGS_FILE}" for one in build.config.overlays))

    def has(self, node: Node | None) -> bool:
        return node is not None and not node.is_blank and not node.at.file.startswith(self._weaker)

    def entry(self, pool: Pool) -> Node:
        return self.source.get("nodes", pool.index) or Node({}, self.source.at)

    def under(self, node: Node | None, *names: str) -> dict[str, Node]:
        """Return the entries that the user wrote in the map at `names` below `node`."""
        found = node and node.get(*names)
        return {name: child for name, child in found.fields.items() if self.has(child)} if found else {}

    def values(self, node: Node | None, fields: Fields = ()) -> Iterator[tuple[Fields, Node]]:
        if node and node.text and self.has(node):
            yield fields, node
        for name, child in node.fields.items() if node else []:
            if name not in _NOT_VALUES or {"values", "spec"} & {*fields}:
                yield from self.values(child, (*fields, name))
        for item in node.items if node else []:
            yield from self.values(item, fields)

    def sections(self, node: Node, *names: str) -> list[tuple[Fields, Node]]:
        return [value for name in names for value in self.values(node.get(name), (name,))]


def _claims(obj: Obj, deliverable: Deliverable, written: _Written) -> Iterator[tuple[Place, Claim]]:
    source, kind, name = written.source, obj["kind"], obj["metadata"]["name"]
    pool = next((pool for pool in written.pools if pool.stem == name), None)
    if deliverable.name == RESOURCES:
        return
    if kind == "TASPolicy":
        for strategy, node in written.under(source, "telemetry", "policies", name).items():
            yield ("spec", "strategies", strategy), Claim(node)
    elif deliverable.side == "workload" or deliverable.chart:
        own = written.values(source.get("addons", deliverable.name, "values"), ("values",))
        yield from _by_value(obj, (), [*own, *written.sections(source, "images", "network")])
    elif kind == "Cluster":
        yield from _of_cluster(obj, written)
    elif pool and kind.startswith("Kubeadm"):
        yield from _of_kubeadm(obj, pool, written)
    elif pool:
        yield from _by_value(obj, (), written.sections(written.entry(pool), "machine"), any_number=True)
        yield from _by_value(obj, (), written.sections(source, "provider"))
    elif kind.endswith("ClusterTemplate"):
        yield from _by_value(obj, (), written.sections(source, "provider", "network"))


def _of_cluster(obj: Obj, written: _Written) -> Iterator[tuple[Place, Claim]]:
    if (version := written.source.get("kubernetesVersion")) and written.has(version):
        yield (*_TOPOLOGY, "version"), Claim(version)
    network = written.sections(written.source, "network")
    yield from _by_value(dig(obj, "spec", "clusterNetwork"), ("spec", "clusterNetwork"), network)
    entries = maps_at(obj, *_TOPOLOGY, "workers", "machineDeployments")
    for pool in written.pools:
        named = zip(item_steps(entries), entries, strict=True)
        parts: dict[Place, Any] = {
            ("workers", "machineDeployments", step): one for step, one in named if one.get("class") == pool.name
        }
        parts = {("controlPlane",): dig(obj, *_TOPOLOGY, "controlPlane")} if pool.is_control_plane else parts
        entry = written.entry(pool)
        for place, part in parts.items():
            yield from _by_value(part, (*_TOPOLOGY, *place), written.values(entry))
            for size in (entry.get("replicas"), *written.under(entry, "autoscale").values()):
                if size and written.has(size) and not size.is_null:  # it may be split over zones, or left out
                    yield (*_TOPOLOGY, *place, "replicas"), Claim(size)
            for bound, node in written.under(entry, "autoscale").items():
                note = f"cluster.x-k8s.io/cluster-api-autoscaler-node-group-{bound}-size"
                yield (*_TOPOLOGY, *place, "metadata", "annotations", note), Claim(node)


def _of_kubeadm(obj: Obj, pool: Pool, written: _Written) -> Iterator[tuple[Place, Claim]]:
    source, entry = written.source, written.entry(pool)
    top = ("spec", "template", "spec", *(["kubeadmConfigSpec"] if pool.is_control_plane else []))
    for file in files.items if (files := entry.get("files")) else []:
        given = {"owner", "permissions"} & written.under(file).keys()
        for key in ("content", "contentFrom", "encoding", "append", *given) if written.has(file) else ():
            yield (*top, "files", f"[={file.text_at('path')}]", key), Claim(file)
    for stage in ("initConfiguration", "joinConfiguration"):
        registration = (*top, stage, "nodeRegistration")
        for flag, node in written.under(entry, "kubeletArgs").items():
            yield (*registration, "kubeletExtraArgs", f"[={flag}]"), Claim(node)
        if (taints := entry.get("taints")) and taints.items and written.has(taints):
            for step in item_steps(maps_at(obj, *registration, "taints")):
                yield (*registration, "taints", step), Claim(taints)
    for component in COMPONENTS if pool.is_control_plane else []:
        for flag, node in written.under(source, "controlPlane", component.key, "extraArgs").items():
            yield (*top, *component.path, "extraArgs", f"[={flag}]"), Claim(node)
    shared = written.sections(source, "controlPlane", "podSecurity", "images") if pool.is_control_plane else []
    own = written.sections(entry, "labels", "preKubeadmCommands", "postKubeadmCommands")
    yield from _by_value(dig(obj, *top), top, [*shared, *own, *written.sections(source, "provider")])


def _by_value(
    data: Any, top: Place, settings: Iterable[tuple[Fields, Node]], *, any_number: bool = False
) -> Iterator[tuple[Place, Claim]]:
    """Yield a claim on the places that hold a setting's value and whose keys are most like the setting's keys.

    A number or a boolean is too common to be recognised by its value alone.
    """
    whole: dict[str, list[Place]] = {}
    within: dict[str, list[Place]] = {}
    for place, text in _leaves(data, top):
        whole.setdefault(text, []).append(place)
        for word in {*_WORD.findall(text)} - {text}:
            within.setdefault(word, []).append(place)
    for fields, node in settings:
        value = node.plain()
        is_rare = isinstance(value, str) and len(value) > 1 and not re.fullmatch(r"\d{1,3}|true|false", value)
        if fields[-1].endswith("GiB") and isinstance(value, int) and (in_mib := whole.get(str(value * 1024))):
            yield from ((place, Claim(node)) for place in in_mib)
            continue
        is_number = any_number and not isinstance(value, str | bool)
        likeness = {
            place: _likeness(fields, place) for text in {node.text, _text(value)} for place in whole.get(text, [])
        }
        best = max(likeness.values(), default=0)
        if best or is_rare or is_number:
            yield from ((place, Claim(node)) for place, score in likeness.items() if score == best)
        if is_rare and not likeness:
            yield from ((place, Claim(node, node.text)) for place in within.get(node.text, []))


def _leaves(data: Any, place: Place) -> Iterator[tuple[Place, str]]:
    if isinstance(data, dict | list):
        for step, part in data.items() if isinstance(data, dict) else zip(item_steps(data), data, strict=True):
            yield from _leaves(part, (*place, step))
    elif data is not None:
        yield place, _text(data)


def _text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _likeness(fields: Fields, place: Place) -> int:
    """Return how many of the last keys of `fields` and `place` are alike, as `replicaCount` and `replicas` are."""
    keys = [step for step in place if not step.startswith("[")]
    count = 0
    for ours, theirs in zip(reversed(fields), reversed(keys), strict=False):
        if (
            ours.lower().removesuffix("s") not in theirs.lower()
            and theirs.lower().removesuffix("s") not in ours.lower()
        ):
            break
        count += 1
    return count
