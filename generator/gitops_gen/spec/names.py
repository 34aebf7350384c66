"""The names of a cluster and of its objects on the management cluster."""

from __future__ import annotations

from typing import NamedTuple

from gitops_gen.support.kube.names import shorten


class Names(NamedTuple):
    cluster: str
    namespace: str
    kubeconfig_secret: str = ""  # a Secret in `namespace`; empty if the engine runs in the workload cluster
    shares_namespace: bool = False

    def scoped(self, name: str) -> str:
        """Return the name for an object in the cluster's namespace. If that is shared, the cluster's name is added."""
        return self.with_cluster(name) if self.shares_namespace else name

    def with_cluster(self, name: str) -> str:
        """Return the name for an object in the engine's namespace, which every cluster shares."""
        return shorten(f"{self.cluster}-{name}")
