"""What the pipeline needs from the kind of control plane that a cluster has."""

from __future__ import annotations

from typing import Protocol

from gitops_gen.model.build import Build, Deliverable
from gitops_gen.model.history import History
from gitops_gen.model.lock import Retired
from gitops_gen.spec import Config
from gitops_gen.spec.cluster import ClusterSpec


class ControlPlane(Protocol):
    """The methods are called in this order."""

    def retired_pools(self, config: Config, history: History, drop: bool, /) -> Retired:
        """What must stay of the pools that have left the configuration."""

    def deliverables(self, spec: ClusterSpec, /) -> tuple[Deliverable, ...]:
        """Its objects on the management cluster, before the user's patches."""

    def finish(self, build: Build, retired_pools: Retired, /) -> tuple[Build, str]:
        """Give the patched objects their final names, and add what stays of retired pools.

        The text is for the lock, and changes when machines would get other content.
        """
