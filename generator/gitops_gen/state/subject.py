"""What checks look at: objects by the cluster that they go to, whether just rendered or read from disk."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from gitops_gen.model.build import Folder, Manifest
from gitops_gen.model.layout import Side, side_of
from gitops_gen.spec.cluster import ClusterSpec
from gitops_gen.support.yamlio import Node


@dataclass(frozen=True)
class Subject:
    management: list[Manifest]  # including the engine's own objects
    workload: list[Manifest]
    allowed_secrets: frozenset[str] = frozenset()
    settings: Node | None = None  # the settings that the objects came from, for naming the user's line
    spec: ClusterSpec | None = None  # the pools and add-ons that the objects came from. Only a render has it

    @classmethod
    def of(
        cls, folders: Sequence[Folder], allowed_secrets: Iterable[str] = (), settings: Node | None = None
    ) -> Subject:
        def manifests(side: Side) -> list[Manifest]:
            return [manifest for folder in folders if side_of(folder.path) == side for manifest in folder.manifests]

        return cls(manifests("management"), manifests("workload"), frozenset(allowed_secrets), settings)

    def on(self, side: Side) -> list[Manifest]:
        return self.management if side == "management" else self.workload

    def kubeadm_templates(self) -> list[Manifest]:
        """Return the control plane's kubeadm template, and then those of the workers."""
        return [*self.cluster_api("KubeadmControlPlaneTemplate"), *self.cluster_api("KubeadmConfigTemplate")]

    def cluster_api(self, kind: str) -> list[Manifest]:
        return [m for m in self.management if m.body["kind"] == kind and "cluster.x-k8s.io/" in m.body["apiVersion"]]
