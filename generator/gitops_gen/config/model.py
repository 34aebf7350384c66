"""A checked configuration: what was written, plus defaults."""

from __future__ import annotations

import functools
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gitops_gen.blueprint.blueprint import BUNDLED, Blueprint
from gitops_gen.errors import Advice, Problem
from gitops_gen.kube.version import Version
from gitops_gen.layers import Overlay
from gitops_gen.yamlio.node import KeyPath, Node


@dataclass(frozen=True)
class Config:
    """`data` has every key of the schema: an absent map or list is empty, anything else absent is None.

    Each entry of `nodes` has its `name`, and `nodeDefaults` merged in.
    """

    data: dict[str, Any]
    source: Node  # the merged layers, which know where each value was written
    root: Path  # the repository; paths in `data` are relative to it
    blueprint: Blueprint
    overlays: tuple[Overlay, ...] = ()
    warnings: tuple[Problem, ...] = ()

    def __getitem__(self, key: str) -> Any:
        return self.data[key]

    @property
    def name(self) -> str:
        """The cluster's name, which is also its namespace and its ClusterClass."""
        return str(self.data["name"])

    @property
    def version(self) -> Version:
        return Version.parse(self.data["kubernetesVersion"])

    def problem(self, path: KeyPath, message: str, hint: str = "") -> Problem:
        """A problem at the line that set `path`, such as `("nodes", 0, "replicas")`."""
        nodes = (self.source.get(*path[:depth]) for depth in range(len(path), -1, -1))
        # A default of ours has no line that the user can edit, so take the nearest key above it that has.
        written = next((node for node in nodes if node and not node.at.file.startswith(BUNDLED)), self.source)
        return replace(self.source.problem(message, hint, path), at=written.at)

    def advice(self, path: KeyPath, message: str, hint: str = "") -> Advice:
        """A warning at the line that set `path`."""
        return Advice(**vars(self.problem(path, message, hint)))

    @functools.cached_property
    def provider_facts(self) -> dict[str, Any]:
        """The provider's `provider.yaml`."""
        return self.blueprint.provider_facts(self.data["provider"]["name"])

    @property
    def provider_folder(self) -> str:
        return f"providers/{self.data['provider']['name']}"

    @property
    def template_context(self) -> dict[str, Any]:
        """What every blueprint template can see. Later stages add what they derive."""
        return {
            "config": self.data,
            "name": self.name,
            "version": self.version,
            "settings": self.data["settings"],
            "provider": self.data["provider"],
            "provider_folder": self.provider_folder,
            "facts": self.provider_facts,
        }

    def addon_switch(self, name: str) -> bool | None:
        """What `addons.NAME.enabled` says, if it is set."""
        enabled: bool | None = self.data["addons"].get(name, {}).get("enabled")
        return enabled
