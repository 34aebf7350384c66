"""Flux's objects: a root Kustomization, one for each Cluster API layer in turn, and one for each add-on.

The Kustomizations of the add-ons are in the cluster's namespace, beside its kubeconfig. That namespace must exist
first, so a separate Kustomization applies them. If Flux refuses sources in other namespaces, that Kustomization also
applies a second GitRepository.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from gitops_gen.engines.common import (
    cluster_folders,
    engine_namespace,
    is_remote,
    make,
    path_in_git,
    repo_url,
    short_name,
    synced_addons,
)
from gitops_gen.engines.flux.releases import release_objects
from gitops_gen.model.build import CLUSTER, LAYERS, Build, Deliverable, Folder, Manifest, Output
from gitops_gen.model.layout import BOOTSTRAP, CRS, GITOPS, folder_of
from gitops_gen.spec.git_names import revision_kind
from gitops_gen.support.kube.objects import Obj

_ADDONS, _RELEASES = f"{GITOPS}/addons", f"{GITOPS}/releases"
# `Available` would deadlock: it needs ready nodes, the nodes need the CNI, and the CNI waits for this check.
_INITIALIZED = (
    "has(status.conditions) && status.conditions.exists(c, c.type == 'ControlPlaneInitialized' && c.status == 'True')"
)


def emit(build: Build, output: Output) -> Output:
    names = build.config.names
    layers = [layer for layer in LAYERS if build.deliverable("management", layer)]
    top = [
        _top(build, layer, folder_of("management", layer), layers[:place][-1:], **_health(build, layer))
        for place, layer in enumerate(layers)
    ]
    if CRS in cluster_folders(output):
        # Deleting a ClusterResourceSet deletes no workload, and a set that is left behind would keep applying.
        top.append(_top(build, "crs", CRS, layers[:1], deletionPolicy="Delete"))
    if addons := synced_addons(build):
        # The add-ons' Kustomizations must be deleted with this one, or they would keep applying. Their objects stay.
        top.append(_top(build, "addons", _ADDONS, layers[:1], deletionPolicy="Delete"))
        syncing = [one for deliverable in addons for one in _kustomizations(build, deliverable, addons)]
        if _source_namespace(build, names.namespace) != engine_namespace(build.config):
            syncing.append(_git_repository(build, names.namespace))
        output = output.with_folders(
            Folder(_ADDONS, syncing),
            *(Folder(f"{_RELEASES}/{u.name}", release_objects(build, u)) for u in addons if u.referenced_chart),
        )
    bootstrap = [_git_repository(build, engine_namespace(build.config)), _top(build, "root", GITOPS)]
    return output.with_folders(Folder(GITOPS, top), Folder(BOOTSTRAP, bootstrap, applied_by_hand=True))


def _health(build: Build, layer: str) -> Obj:
    if layer != CLUSTER:
        return {}
    names, kind = build.config.names, {"apiVersion": build.only("Cluster").body["apiVersion"], "kind": "Cluster"}
    return {
        "healthChecks": [kind | {"name": names.cluster, "namespace": names.namespace}],
        "healthCheckExprs": [kind | {"current": _INITIALIZED}],
    }


def _source_namespace(build: Build, namespace: str) -> str:
    """Return the namespace of the GitRepository that a Kustomization in `namespace` uses."""
    return engine_namespace(build.config) if build.config.keys["gitops"]["crossNamespaceRefs"] else namespace


def _git_repository(build: Build, namespace: str) -> Manifest:
    gitops = build.config.keys["gitops"]
    spec = {"interval": "1m", "url": repo_url(build), "ref": {revision_kind(gitops["revision"]): gitops["revision"]}}
    if gitops["secretRef"]:
        spec["secretRef"] = {"name": gitops["secretRef"]}
    return make("source.toolkit.fluxcd.io/v1", "GitRepository", build.config.names.cluster, namespace, spec=spec)


def _top(build: Build, name: str, folder: str, after: Sequence[str] = (), **spec: Any) -> Manifest:
    if after:
        spec["dependsOn"] = [{"name": build.config.names.with_cluster(layer)} for layer in after]
    return _kustomization(build, build.config.names.with_cluster(name), engine_namespace(build.config), folder, spec)


def _kustomizations(build: Build, deliverable: Deliverable, synced: list[Deliverable]) -> list[Manifest]:
    """Return a Kustomization for the deliverable's folder and, after it, another for its HelmRelease."""
    names = build.config.names
    layers = (
        [CLUSTER] if deliverable.side == "workload" else [name for name in deliverable.depends_on if name in LAYERS]
    )
    needs = [
        {"name": names.with_cluster(layer), "namespace": engine_namespace(build.config)}
        for layer in layers
        if build.deliverable("management", layer)
    ]
    needs += [
        {"name": names.scoped(_last_name(other))}
        for other in synced
        if other.side == deliverable.side and other.name in deliverable.depends_on
    ]
    made = []
    if deliverable.has_folder:
        spec: Obj = {"dependsOn": needs}
        if is_remote(build, deliverable):
            spec["kubeConfig"] = {"secretRef": {"name": names.kubeconfig_secret}}
        sops = build.config.keys["secrets"]["sops"]
        if sops and any(manifest.verbatim is not None for manifest in deliverable.manifests):
            spec["decryption"] = {"provider": "sops", "secretRef": {"name": sops["secretRef"]}}
        if deliverable.is_awaited and (deployments := _deployments(deliverable)):
            spec["healthChecks"] = deployments
        name = names.scoped(short_name(deliverable))
        made.append(_kustomization(build, name, names.namespace, deliverable.folder, spec))
        needs = [{"name": name}]
    if deliverable.referenced_chart:
        spec = {"dependsOn": needs, "wait": True}
        made.append(
            _kustomization(
                build, names.scoped(_last_name(deliverable)), names.namespace, f"{_RELEASES}/{deliverable.name}", spec
            )
        )
    return made


def _deployments(deliverable: Deliverable) -> list[Obj]:
    identities = sorted(manifest.identity for manifest in deliverable.manifests)
    return [
        {"apiVersion": "apps/v1", "kind": kind, "name": name, "namespace": namespace}
        for group, kind, namespace, name in identities
        if (group, kind) == ("apps", "Deployment")
    ]


def release_kustomization(addon: str) -> str:
    """Return the name of the Kustomization that applies the add-on's HelmRelease."""
    return f"{addon}.release"


def _last_name(deliverable: Deliverable) -> str:
    """Return the name of the Kustomization that is ready once the whole deliverable has been applied."""
    return release_kustomization(deliverable.name) if deliverable.referenced_chart else short_name(deliverable)


def _kustomization(build: Build, name: str, namespace: str, folder: str, spec: Obj) -> Manifest:
    source = {
        "kind": "GitRepository",
        "name": build.config.names.cluster,
        "namespace": _source_namespace(build, namespace),
    }
    common = {
        "sourceRef": source,
        "path": f"./{path_in_git(build, folder)}",
        "interval": "10m",
        "retryInterval": "30s",
        "timeout": "3m",
        "prune": True,
        "deletionPolicy": "Orphan",
    }
    return make("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, namespace, spec=common | spec)
