"""All that follows from a configuration, before any object is rendered."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from gitops_gen.spec.addons import Addon
from gitops_gen.spec.config import Config
from gitops_gen.spec.topology import Topology


@dataclass(frozen=True)
class ClusterSpec:
    config: Config
    topology: Topology
    addons: Mapping[str, Addon]  # those that are on. Nothing else decides that
    context: dict[str, Any]  # what blueprint templates see; docs/reference/customising.md describes it
