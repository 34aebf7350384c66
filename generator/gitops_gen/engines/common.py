"""What the engines share: the repository's address, its well-known folders, and the shape of an object."""

from __future__ import annotations

import posixpath
from typing import Any

from gitops_gen.errors import Location
from gitops_gen.model.build import LAYERS, RESOURCES, Build, Deliverable, Manifest, Output
from gitops_gen.model.layout import CRS, folder_of
from gitops_gen.spec import Config
from gitops_gen.support.paths import CONFIG_FILE


def make(api_version: str, kind: str, name: str, namespace: str, **fields: Any) -> Manifest:
    metadata = {"name": name, "namespace": namespace} | fields.pop("metadata", {})
    return Manifest({"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}, Location(CONFIG_FILE))


def repo_url(build: Build) -> str:
    config = build.config
    return config.keys["gitops"]["repoURL"] or f"https://set-gitops-repo-url.invalid/{config.names.cluster}.git"


def path_in_git(build: Build, folder: str) -> str:
    return posixpath.normpath(f"{build.config.keys['gitops']['path']}/{folder}")


def engine_namespace(config: Config) -> str:
    """Return the namespace in which Argo CD or Flux runs.

    Every cluster shares that namespace, so the names in it come from `Names.with_cluster`.
    """
    namespace = config.keys["gitops"]["namespace"]
    assert namespace is not None, "the defaults give every controller a namespace"
    return namespace


def short_name(deliverable: Deliverable) -> str:
    """Return a name for the deliverable that is unique across the management cluster and the workload cluster."""
    return (
        f"management-{RESOURCES}"
        if (deliverable.side, deliverable.name) == ("management", RESOURCES)
        else deliverable.name
    )


def synced_addons(build: Build) -> list[Deliverable]:
    """Return the deliverables that the engine syncs, other than the Cluster API layers."""
    deliverables = (
        deliverable
        for deliverable in build.deliverables
        if deliverable.delivery == "sync" and deliverable.name not in LAYERS
    )
    return [deliverable for deliverable in deliverables if deliverable.has_folder or deliverable.referenced_chart]


def precedes_nodes(build: Build, deliverable: Deliverable) -> bool:
    """Return whether nodes stay unready without this deliverable, in which case nothing may wait for its pods."""
    return deliverable.key in build.needed_by_nodes


def cluster_folders(output: Output) -> tuple[str, ...]:
    """Return the cluster's folders of Cluster API objects, in the order of applying."""
    present = {folder.path for folder in output.folders}
    return tuple(path for path in (*(folder_of("management", layer) for layer in LAYERS), CRS) if path in present)


def is_remote(build: Build, deliverable: Deliverable) -> bool:
    """Return whether the deliverable goes to a cluster other than the one in which the engine runs."""
    return deliverable.side == "workload" and bool(build.config.names.kubeconfig_secret)
