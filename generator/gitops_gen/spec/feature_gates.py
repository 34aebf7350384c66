"""The feature gates that a version of Kubernetes refuses, from the blueprint's `feature-gates.yaml`."""

from __future__ import annotations

from gitops_gen.spec.config import Config
from gitops_gen.support.kube.control_plane import KUBERNETES_OWN
from gitops_gen.support.kube.feature_gates import EMULATION_FLAG, KUBEADM, Gate, emulated_minor
from gitops_gen.support.yamlio import Node

TABLE = "feature-gates.yaml"


def is_known(config: Config, minor: int) -> bool:
    return f"1.{minor}" in _history(config, "components")


def refusal(config: Config, gate: Gate, minor: int, emulated: int | None = None) -> str:
    """Return why the gate's program refuses the gate in `minor`, or "" if it does not or the table cannot tell.

    A program that emulates an earlier minor version has that version's locks, but gets no removed gate back.
    """
    if not is_known(config, minor):
        return ""
    history = _history(config, KUBEADM if gate.program == KUBEADM else "components")
    for since in range(minor, 0, -1):
        if not (changes := history.get(f"1.{since}")):
            continue
        if (removed := changes.get("removed")) and any(item.text == gate.name for item in removed.items):
            effect = "would refuse its configuration" if gate.program == KUBEADM else "would not start"
            return f"{gate.program} lost the feature gate {gate.name} in 1.{since}, and {effect}"
        locked = changes.text_at("locked", gate.name)
        if {locked, gate.value} == {"true", "false"} and since <= (emulated or minor):
            # kubeadm reads a configuration without checking whether a gate is locked.
            effect = "no longer supports" if gate.program == KUBEADM else "would not start with"
            fact = f"{gate.program} has the feature gate {gate.name} locked to {locked} since 1.{since}"
            return f"{fact}, and {effect} {gate.value}"
    return ""


def configured_refusal(config: Config, gate: Gate) -> str:
    """Return the `refusal` for the version and the flags that cluster.yaml gives the gate's program."""
    flags = {component.pod: config.flags_of(component.key) for component in KUBERNETES_OWN}
    emulated = emulated_minor(flags.get(gate.program, {}).get(EMULATION_FLAG) or "")
    return refusal(config, gate, config.version.minor, emulated)


def _history(config: Config, section: str) -> dict[str, Node]:
    found = config.blueprint.mapping(TABLE).get(section)
    return found.fields if found else {}
