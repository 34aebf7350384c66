"""Checks of a pool's labels, taints and kubelet flags. If the kubelet refuses any of them, the machine never joins."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gitops_gen.errors import Problem, did_you_mean
from gitops_gen.spec.config import Config
from gitops_gen.spec.defaults import MACHINE_ROLES
from gitops_gen.spec.pools import entries
from gitops_gen.support.kube.node_labels import CONTROL_PLANE_LABEL, SettingFault, is_synced, label_fault, syntax_fault
from gitops_gen.support.kube.taints import EFFECTS, Taint

_CELL_DOMAINS = ("cell.node.cluster.x-k8s.io/", "cell-candidate.node.cluster.x-k8s.io/")
_MANAGED_TAINTS = ("node.kubernetes.io/", "node.cloudprovider.kubernetes.io/", "node.cluster.x-k8s.io/")
_MAX_LABELS_TEXT = 960  # Cluster API allows 1,024 characters in a flag, and a provider may add a label

_FROM_KUBEADM = SettingFault("kubeadm sets this flag, and the node cannot join with another value", "Remove the flag.")
_PER_MACHINE = SettingFault("every machine of the pool would get the same value", "Remove the flag.")
_REFUSED_FLAGS = {
    "node-labels": SettingFault(
        "this flag is made from the pool's labels", "Move the flag's items to the pool's labels."
    ),
    "register-with-taints": SettingFault(
        "this flag is made from the pool's taints", "Move the flag's items to the pool's taints."
    ),
    "register-node": SettingFault("Cluster API replaces a machine that registers no Node", "Remove the flag."),
    "bootstrap-kubeconfig": _FROM_KUBEADM,
    "config": SettingFault(_FROM_KUBEADM.message, "Write the settings under the pool's key kubelet."),
    "kubeconfig": _FROM_KUBEADM,
    "hostname-override": _PER_MACHINE,
    "provider-id": _PER_MACHINE,
}
# Removed flags that older guides still recommend. Each maps to the first minor version without the flag, or to 0 if no
# supported version has it.
REMOVED_FLAGS = dict.fromkeys(
    (
        *("allow-privileged", "azure-container-registry-config", "cni-bin-dir", "cni-conf-dir", "container-runtime"),
        *("docker-endpoint", "dynamic-config-dir", "keep-terminated-pod-volumes", "log-dir", "log-file"),
        *("logtostderr", "network-plugin"),
    ),
    0,
) | {"cloud-config": 34, "register-schedulable": 34, "pod-infra-container-image": 35}


def labels_reach_the_node(config: Config) -> Iterator[Problem]:
    for path, entry in entries(config, *MACHINE_ROLES):
        labels = entry["labels"]
        for key, value in labels.items():
            if fault := label_fault(key, value) or _reserved_label(key, entry["role"]):
                yield config.problem((*path, "labels", key), *fault)
        size = len(",".join(f"{key}={value}" for key, value in labels.items() if not is_synced(key)))
        if size > _MAX_LABELS_TEXT:
            message = f"these labels take {size} characters of one kubelet flag, which has room for {_MAX_LABELS_TEXT}"
            yield config.problem(
                (*path, "labels"),
                message,
                "Move some labels under node.cluster.x-k8s.io, where they need no room in the flag.",
            )


def _reserved_label(key: str, role: str) -> SettingFault | None:
    if key == CONTROL_PLANE_LABEL and role == "worker":
        return SettingFault("this label would attract the control plane's pods to workers", "Remove the label.")
    if key.startswith(_CELL_DOMAINS):
        return SettingFault("labels of this domain mark cells", "Remove the label, and name the pool under cells.")
    return None


def taints_are_valid(config: Config) -> Iterator[Problem]:
    for path, entry in entries(config, *MACHINE_ROLES):
        seen = set()
        for number, taint in ((n, Taint.parse(text)) for n, text in enumerate(entry["taints"]) if text):
            if fault := _taint_fault(taint):
                yield config.problem((*path, "taints", number), *fault)
            elif (taint.key, taint.effect) in seen:
                message = f"{taint.key} has the effect {taint.effect} twice"
                yield config.problem((*path, "taints", number), message, "Remove one of the two taints.")
            seen.add((taint.key, taint.effect))


def _taint_fault(taint: Taint) -> SettingFault | None:
    if not taint.effect:
        return SettingFault(
            "this taint lacks an effect, such as NoSchedule",
            "Add an effect, as in key=value:NoSchedule or key:NoSchedule.",
        )
    if taint.effect not in EFFECTS:
        return SettingFault(f"{taint.effect} is not an effect", did_you_mean(taint.effect, EFFECTS))
    if taint.key.startswith(_MANAGED_TAINTS):
        return SettingFault("controllers add and remove the taints of this domain", "Use a domain of your own.")
    return syntax_fault(taint.key, taint.value, "taint")


def kubelet_flags_let_it_start(config: Config) -> Iterator[Problem]:
    for path, entry in entries(config, *MACHINE_ROLES):
        for flag, value in entry["kubeletArgs"].items():
            if fault := _flag_fault(flag, value, config.version.minor):
                yield config.problem((*path, "kubeletArgs", flag), *fault)


def _flag_fault(flag: str, value: str, minor: int) -> SettingFault | None:
    if flag in _REFUSED_FLAGS:
        return _REFUSED_FLAGS[flag]
    if REMOVED_FLAGS.get(flag, minor + 1) <= minor:
        return SettingFault(f"the kubelet of 1.{minor} no longer has this flag", "Remove the flag.")
    if flag == "cloud-provider" and value != "external":
        return SettingFault(
            "the kubelet has no cloud providers built in", "Remove the flag. The provider sets it where it is needed."
        )
    if re.search(r'[\s"]', value) and "{{" not in value:  # another rule reports cloud-init's syntax
        return SettingFault(
            "kubeadm passes this on without quotes, so it cannot hold a space or a quote",
            "Remove spaces and quotes from the value, and join its items with commas.",
        )
    return None


RULES = (labels_reach_the_node, taints_are_valid, kubelet_flags_let_it_start)
