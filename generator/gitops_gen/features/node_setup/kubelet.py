"""`kubelet`: a pool's KubeletConfiguration, which reaches its machines as one of kubeadm's patches."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from gitops_gen.errors import Advice, Problem, did_you_mean
from gitops_gen.features.static_pods.kubelet import MAPS_OF_TEXT
from gitops_gen.features.static_pods.rules import kubelet_problems
from gitops_gen.spec import Config
from gitops_gen.spec.cluster import ClusterSpec
from gitops_gen.spec.defaults import MACHINE_ROLES
from gitops_gen.spec.machine_text import too_long_for_a_file
from gitops_gen.spec.pools import entries
from gitops_gen.spec.rules.control_plane import SUITES
from gitops_gen.support import yamlio
from gitops_gen.support.kube.merge import without_nulls
from gitops_gen.support.yamlio import Node

_HEAD = {"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration"}
_REFUSED = {
    "registerNode": ("Cluster API replaces a machine that registers no Node", "Remove this key."),
    "registerWithTaints": ("the pool's key taints decides a node's taints", "Move these taints to that key."),
    "providerID": ("every machine of the pool would get the same value", "Remove this key."),
    "staticPodPath": ("kubeadm writes the static pods to its own folder", "Remove this key."),
}
_CHOICES = {
    "cgroupDriver": ("systemd", "cgroupfs"),
    "configMapAndSecretChangeDetectionStrategy": ("Get", "Cache", "Watch"),
    "hairpinMode": ("promiscuous-bridge", "hairpin-veth", "none"),
    "tlsMinVersion": ("VersionTLS10", "VersionTLS11", "VersionTLS12", "VersionTLS13"),
    "topologyManagerScope": ("container", "pod"),
}
_IS_DURATION = re.compile(".*(Period|PeriodCriticalPods|Frequency|Timeout|GCAge|Interval)")
_QUANTITY = r"\+?([0-9]+\.?[0-9]*|\.[0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]+)?"
_Form = tuple[str, str]  # a pattern, and an example that it matches
_DURATION: _Form = (r"0|(([0-9]+\.?[0-9]*|\.[0-9]+)(ns|us|ms|s|m|h))+", "1m30s")
_AMOUNT: _Form = (_QUANTITY, "500Mi")
_THRESHOLD: _Form = (rf"{_QUANTITY}|(100|[0-9]{{1,2}}(\.[0-9]+)?)%", "500Mi or 10%")
_DISKS = [f"{disk}fs.{what}" for disk in ("node", "image", "container") for what in ("available", "inodesFree")]
_SIGNALS = ("memory.available", "allocatableMemory.available", "pid.available", *_DISKS)
_RESOURCES = ("cpu", "memory", "ephemeral-storage", "pid")
_MAPS = {
    "evictionHard": (_SIGNALS, _THRESHOLD),
    "evictionSoft": (_SIGNALS, _THRESHOLD),
    "evictionMinimumReclaim": (_SIGNALS, _THRESHOLD),
    "evictionSoftGracePeriod": (_SIGNALS, _DURATION),
    "kubeReserved": (_RESOURCES, _AMOUNT),
    "systemReserved": (_RESOURCES, _AMOUNT),
}
_USUAL_THRESHOLDS = ("memory.available", "nodefs.available", "nodefs.inodesFree", "imagefs.available")
_FLAG_OF_FIELD = {"podPidsLimit": "pod-max-pids", "reservedSystemCPUs": "reserved-cpus"}


def _settings(config: Config) -> Iterator[tuple[tuple[str, int], Node]]:
    """Yield the path and the kubelet settings of each entry of `nodes` that has any.

    A number in a map of text, such as `cpu: 1`, is turned into text.
    """
    for path, entry in entries(config, *MACHINE_ROLES):
        if entry["kubelet"] and (node := config.source.get(*path, "kubelet")):
            fields = {
                name: _as_texts(child) if name in MAPS_OF_TEXT else child
                for name, child in node.fields.items()
                if not child.is_null
            }
            yield path, Node(fields, node.at, node.key)


def _as_texts(node: Node) -> Node:
    if not node.fields:
        return node
    kept = {key: child for key, child in node.fields.items() if not child.is_null}
    return Node({key: Node(one.value, one.at, one.key, quoted=True) for key, one in kept.items()}, node.at, node.key)


def _patch(settings: Node) -> str:
    return yamlio.dump(without_nulls(settings.plain()) | _HEAD)


def template_names(config: Config) -> dict[str, Any]:
    return {"kubelet_patches": {path[1]: _patch(node) for path, node in _settings(config) if node.fields}}


def kubelet_can_start(config: Config) -> Iterator[Problem]:
    for path, settings in _settings(config):
        if problems := list(kubelet_problems(settings, config)):
            yield from problems
            continue
        yield from too_long_for_a_file(config, (*path, "kubelet"), _patch(settings), "Set fewer fields.")
        for name, node in settings.fields.items():
            yield from _field_problems(name, node)
        fields = settings.plain()
        if (low := fields.get("imageGCLowThresholdPercent", 80)) >= fields.get("imageGCHighThresholdPercent", 85):
            message = (
                "the kubelet would not start: imageGCHighThresholdPercent must be above imageGCLowThresholdPercent, "
                f"which is {low}"
            )
            yield settings.problem(message, "Set both thresholds.", ("imageGCHighThresholdPercent",))


def _field_problems(name: str, node: Node) -> Iterator[Problem]:
    if name in _REFUSED:
        yield node.problem(*_REFUSED[name])
    elif name in _HEAD and node.text != _HEAD[name]:
        yield node.problem(f"the value must be {_HEAD[name]}", "Remove this key.")
    elif name in _CHOICES and node.text not in _CHOICES[name]:
        yield node.problem(f"{node.text} is not a valid value of {name}", did_you_mean(node.text, _CHOICES[name]))
    elif name == "containerLogMaxSize":
        yield from _unreadable(node, _AMOUNT)
    elif _IS_DURATION.fullmatch(name) and isinstance(node.plain(), str):
        yield from _unreadable(node, _DURATION)
    elif name == "tlsCipherSuites":
        for item in (item for item in node.items if item.text not in SUITES):
            yield item.problem(
                f"the kubelet would not start: {item.text} is not a cipher suite", did_you_mean(item.text, SUITES)
            )
    elif name in _MAPS:
        known, form = _MAPS[name]
        for key, child in node.fields.items():
            if key not in known:
                yield child.problem(f"the kubelet would not start: {name} has no key {key}", did_you_mean(key, known))
            yield from _unreadable(child, form)


def _unreadable(node: Node, form: _Form) -> Iterator[Problem]:
    if not re.fullmatch(form[0], node.text):
        yield node.problem(
            f"the kubelet would not start: it cannot read {node.text}", f"Write a value such as {form[1]}."
        )


def settings_do_what_they_seem_to(spec: ClusterSpec) -> Iterator[Problem]:
    config, pools = spec.config, {pool.index: pool for pool in spec.topology.pools}
    for path, settings in _settings(config):
        pool, fields = pools[path[1]], settings.plain()
        provider = config.blueprint.map(f"{config.provider_folder}/node.yaml.j2", spec.context | {"pool": pool})
        flags = provider.get("kubeletArgs", {}) | pool.kubelet_args
        for name, message, hint in _surprises(fields, flags, config):
            if config.is_written(*path, "kubelet", name):
                yield Advice(**vars(settings.problem(message, hint, (name,))))


def _surprises(fields: dict[str, Any], flags: dict[str, str], config: Config) -> Iterator[tuple[str, str, str]]:
    for name in fields:
        flag = _FLAG_OF_FIELD.get(name) or re.sub("(?<=[a-z])(?=[A-Z])", "-", name).lower()
        if flag in flags and name != "featureGates":  # The kubelet merges the gates of the flag and the field.
            yield (
                name,
                f"the kubelet's flag {flag} takes the place of this",
                "Set the value in kubeletArgs instead, or remove the flag there.",
            )
    lost = [signal for signal in _USUAL_THRESHOLDS if signal not in fields.get("evictionHard", _USUAL_THRESHOLDS)]
    if lost and not fields.get("mergeDefaultEvictionSettings"):
        hint = "List those signals too or, from Kubernetes 1.33 on, set mergeDefaultEvictionSettings: true"
        yield "evictionHard", f"this turns off the kubelet's own thresholds for {', '.join(lost)}", hint
    if fields.get("serverTLSBootstrap"):
        message = "logs, exec and metrics fail on a node until its certificate request is approved"
        yield "serverTLSBootstrap", message, "Add an approver, such as the chart kubelet-csr-approver."
    manager = config.flags_of("controllerManager")
    prefix = manager.get("node-cidr-mask-size-ipv4") or manager.get("node-cidr-mask-size") or "24"
    room = 2 ** (32 - int(prefix)) - 2
    if fields.get("maxPods", 0) > room and config.keys["network"]["cni"] not in ("calico", "none"):
        hint = "Lower maxPods, or give a new cluster a shorter node-cidr-mask-size-ipv4."
        yield "maxPods", f"a node has addresses for only {room} pods", hint


KEY_RULES = (kubelet_can_start,)
RULES = (settings_do_what_they_seem_to,)
