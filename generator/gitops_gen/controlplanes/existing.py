"""A cluster that another tool created. Git has no objects for its machines."""

from __future__ import annotations

from gitops_gen.model.build import Build, Deliverable
from gitops_gen.model.history import History
from gitops_gen.model.lock import Retired
from gitops_gen.spec import Config
from gitops_gen.spec.cluster import ClusterSpec


class Existing:
    def retired_pools(self, _config: Config, _history: History, _drop: bool) -> Retired:
        return {}

    def deliverables(self, _spec: ClusterSpec) -> tuple[Deliverable, ...]:
        return ()

    def finish(self, build: Build, _retired_pools: Retired) -> tuple[Build, str]:
        return build, ""
