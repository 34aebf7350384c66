"""Everything that is derived from a configuration before any object is rendered."""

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
    addons: Mapping[str, Addon]  # the add-ons that are on; no later stage turns one on or off
    context: dict[str, Any]  # what blueprint templates see; docs/reference/customising.md describes it
