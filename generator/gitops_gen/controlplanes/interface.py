"""What the pipeline needs from the kind of control plane that a cluster has."""

from __future__ import annotations

from typing import Protocol

from gitops_gen.model.build import Build, Deliverable
from gitops_gen.model.history import History
from gitops_gen.model.lock import Retired
from gitops_gen.spec import Config
from gitops_gen.spec.cluster import ClusterSpec


class ControlPlane(Protocol):
    """One kind of control plane. The pipeline calls the methods in the order in which they are listed."""

    def retired_pools(self, config: Config, history: History, drop: bool, /) -> Retired:
        """Return the classes and templates that must stay for the pools that have left the configuration."""

    def deliverables(self, spec: ClusterSpec, /) -> tuple[Deliverable, ...]:
        """Return the cluster's objects on the management cluster, before the user's patches."""

    def finish(self, build: Build, retired_pools: Retired, /) -> tuple[Build, str]:
        """Give the patched objects their final names, and add the classes and templates of retired pools.

        Also return a digest for the lock, which changes when machines would get other content.
        """
