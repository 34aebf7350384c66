"""What a cluster and its companions are called on the management cluster."""

from __future__ import annotations

from typing import NamedTuple

from gitops_gen.support.kube.names import shorten


class Names(NamedTuple):
    cluster: str
    namespace: str
    kubeconfig_secret: str = ""  # in that namespace. There is none where the engine runs in the cluster itself
    shares_namespace: bool = False

    def scoped(self, name: str) -> str:
        """A name in the cluster's namespace."""
        return self.with_cluster(name) if self.shares_namespace else name

    def with_cluster(self, name: str) -> str:
        """A name in the engine's namespace, which every cluster shares."""
        return shorten(f"{self.cluster}-{name}")
