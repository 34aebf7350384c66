"""The lookup from a rendered template to the settings that it was made from."""

from __future__ import annotations

from gitops_gen.model.build import Manifest
from gitops_gen.spec.layers.merge import entry_name
from gitops_gen.state.subject import Subject
from gitops_gen.support.yamlio import Node


def entry_of(subject: Subject, template: Manifest) -> Node | None:
    """Return the entry of `nodes` whose machines a kubeadm template sets up."""
    nodes = subject.settings and subject.settings.get("nodes")
    entries = nodes.items if nodes else []
    if template.body["kind"] == "KubeadmControlPlaneTemplate":
        return next((entry for entry in entries if entry.text_at("role").lower() == "control-plane"), None)
    return next((entry for entry in entries if f"pool-{entry_name(entry)}" == template.stable_name), None)
