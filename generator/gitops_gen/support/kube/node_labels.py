"""The two routes by which a label reaches a Node, and the labels that can take neither."""

from __future__ import annotations

from typing import NamedTuple

from gitops_gen.support.kube.names import is_label_key, is_label_value

CONTROL_PLANE_LABEL = "node-role.kubernetes.io/control-plane"
_SYNCED_DOMAINS = ("node-restriction.kubernetes.io", "node.cluster.x-k8s.io")
_KUBELET_DOMAINS = ("node.kubernetes.io", "kubelet.kubernetes.io")
_KUBELET_LABELS = (
    "topology.kubernetes.io/zone",
    "topology.kubernetes.io/region",
    "failure-domain.beta.kubernetes.io/zone",
    "failure-domain.beta.kubernetes.io/region",
    "beta.kubernetes.io/instance-type",
)
_SET_BY_KUBELET = (
    "kubernetes.io/hostname",
    "kubernetes.io/os",
    "kubernetes.io/arch",
    "beta.kubernetes.io/os",
    "beta.kubernetes.io/arch",
)
_SYNTAX = "at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end"


class SettingFault(NamedTuple):
    message: str
    hint: str


def is_synced(key: str) -> bool:
    """Return whether Cluster API copies the label from a Machine to its Node. The kubelet must set any other label."""
    return key.rpartition("/")[0] == "node-role.kubernetes.io" or _is_under(key, _SYNCED_DOMAINS)


def syntax_fault(key: str, value: str, noun: str) -> SettingFault | None:
    """Return the syntax fault of a label or a taint, if it has one. Labels and taints share their syntax."""
    if not is_label_key(key):
        return SettingFault(
            f"this is not a valid {noun} key", f"Write NAME or example.com/NAME, where NAME is {_SYNTAX}."
        )
    if not is_label_value(value):
        return SettingFault(f"this is not a valid {noun} value", f"Use {_SYNTAX}.")
    return None


def label_fault(key: str, value: str) -> SettingFault | None:
    if fault := syntax_fault(key, value, "label"):
        return fault
    if key in _SET_BY_KUBELET:
        return SettingFault("the kubelet sets this label itself", "Remove the label.")
    is_allowed = is_synced(key) or key in _KUBELET_LABELS or _is_under(key, _KUBELET_DOMAINS)
    if not is_allowed and _is_under(key, ("kubernetes.io", "k8s.io")):
        name = key.rpartition("/")[2]
        hint = f"Use a domain of your own, or the key node-restriction.kubernetes.io/{name}."
        return SettingFault("a kubelet with this label refuses to start, and Cluster API does not copy it", hint)
    return None


def _is_under(key: str, domains: tuple[str, ...]) -> bool:
    return f".{key.rpartition('/')[0]}".endswith(tuple(f".{domain}" for domain in domains))
