"""A checked configuration: what was written, plus defaults."""

from __future__ import annotations

import functools
import posixpath
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gitops_gen.blueprint.blueprint import Blueprint
from gitops_gen.blueprint.engine import BUNDLED
from gitops_gen.errors import Advice, Problem
from gitops_gen.spec import formats
from gitops_gen.spec.keys import Keys, ProviderFacts
from gitops_gen.spec.layers import Overlay
from gitops_gen.spec.layers.overlays import BUNDLED_OVERLAYS
from gitops_gen.spec.names import Names
from gitops_gen.spec.versions import Versions
from gitops_gen.support.kube.control_plane import ComponentKey
from gitops_gen.support.kube.version import Version
from gitops_gen.support.yamlio.node import KeyPath, Node


@dataclass(frozen=True)
class Config:
    """The checked settings of one cluster.

    `keys` has every key of the schema: an absent map or list is empty, and anything else that is absent is None. Each
    entry of `nodes` has its `name`, and has `nodeDefaults` merged in.
    """

    keys: Keys
    own_keys: dict[str, Any]  # like `keys`, but with the values of the keys that the user's blueprint redefines
    source: Node  # the merged layers, which know where each value was written
    root: Path  # the repository; paths in `keys` are relative to it
    blueprint: Blueprint
    inherited_edition: int  # the cluster's edition, unless `keys` name another
    overlays: tuple[Overlay, ...] = ()
    warnings: tuple[Problem, ...] = ()
    is_complete: bool = True  # false while `keys` has stand-ins for bad values, which no template may be given
    lagging_minor: int = 0  # during a minor upgrade, the minor version that the API server may still run

    @property
    def name(self) -> str:
        return self.keys["name"]

    @property
    def names(self) -> Names:
        namespace, secret = self.keys["namespace"], f"{self.name}-kubeconfig"
        if self.origin == "existing" and not (secret := self.own_keys["provider"]["secretRef"] or ""):
            namespace = namespace or self.keys["gitops"]["namespace"]
        return Names(self.name, namespace or self.name, secret, shares_namespace=self.origin != "generated")

    @property
    def origin(self) -> str:
        """Return where the machines come from: `generated`, `imported` or `existing`."""
        return self.blueprint.origin_of(self.keys["provider"]["name"])

    @property
    def _infrastructure(self) -> str:
        """Return the name of the provider whose `provider.yaml` applies."""
        named = self.own_keys["provider"]["infrastructure"] if self.origin == "imported" else ""
        return named or self.keys["provider"]["name"]

    @property
    def version(self) -> Version:
        return Version.parse(self.keys["kubernetesVersion"])

    @property
    def edition(self) -> int:
        return self.keys["edition"] or self.inherited_edition

    def flags_of(self, component: ComponentKey) -> dict[str, str]:
        return self.keys["controlPlane"][component]["extraArgs"]

    def is_written(self, *path: str | int) -> bool:
        """Return whether the key has a value that is not from the bundled defaults or a bundled overlay."""
        node = self.source.get(*path)
        return node is not None and not node.is_null and not node.at.file.startswith((BUNDLED, BUNDLED_OVERLAYS))

    def problem(self, path: KeyPath, message: str, hint: str = "") -> Problem:
        """Return a problem at the line that set `path`, such as `("nodes", 0, "replicas")`."""
        nodes = (self.source.get(*path[:depth]) for depth in range(len(path), -1, -1))
        # A bundled default has no line that the user can edit, so take the nearest key above it that has such a line.
        written = next((node for node in nodes if node and not node.at.file.startswith(BUNDLED)), self.source)
        return replace(self.source.problem(message, hint, path), at=written.at)

    def advice(self, path: KeyPath, message: str, hint: str = "") -> Advice:
        """Return a warning at the line that set `path`."""
        return Advice(**vars(self.problem(path, message, hint)))

    @property
    def provider_facts(self) -> ProviderFacts:
        return formats.provider_facts(self.blueprint, self._infrastructure)

    @functools.cached_property
    def _written_facts(self) -> dict[str, Any]:
        """Return `provider.yaml` as it is written, because templates may read keys that its format does not list."""
        return self.blueprint.provider_facts(self._infrastructure)

    @property
    def resource_folders(self) -> list[str]:
        """Return the folders that hold the user's manifests in their subfolders `management` and `workload`."""
        return list(dict.fromkeys([*map(posixpath.normpath, self.keys["resources"]), "resources"]))

    @property
    def provider_folder(self) -> str:
        return f"providers/{self.keys['provider']['name']}"

    @property
    def template_context(self) -> dict[str, Any]:
        """Return the variables that every blueprint template can see. Later stages add what they derive."""
        return {
            "config": self.own_keys | {"edition": self.edition},
            "keys": self.keys,
            "name": self.name,
            "cluster_namespace": self.names.namespace,
            "names": self.names,
            "origin": self.origin,
            "has_workload_resources": lambda: any(
                any((self.root / one / "workload").glob("[!.]*")) for one in self.resource_folders
            ),
            "version": self.version,
            "versions": Versions(self.blueprint, self.source, self.version, self.lagging_minor),
            "settings": self.keys["settings"],
            "provider": self.own_keys["provider"],
            "provider_folder": self.provider_folder,
            "facts": self._written_facts,
        }
