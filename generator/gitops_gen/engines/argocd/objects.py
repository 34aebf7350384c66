"""Argo CD's objects: a root Application that syncs projects and one Application for the cluster and each add-on.

These objects have no waves, hooks or finalizers. So no Application waits for nodes that need another Application,
and deleting an Application deletes nothing that it made. Only a referenced chart can bring hooks of its own.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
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
from gitops_gen.engines.protection import ARGO_COMPARISON, protected, sync_options
from gitops_gen.model.build import Build, Deliverable, Folder, Manifest, Output
from gitops_gen.model.delivered import Permission, Scope
from gitops_gen.model.layout import BOOTSTRAP, GITOPS, MANAGEMENT, DeliverableKey
from gitops_gen.support import yamlio
from gitops_gen.support.kube.merge import merge_objects
from gitops_gen.support.kube.objects import Identity, Obj, with_metadata

SYNC_OPTIONS = ("ServerSideApply=true", "SkipDryRunOnMissingResource=true")
REGISTRATION = DeliverableKey("management", "argocd-registration")  # the cluster's own Application syncs it
_API = "argoproj.io/v1alpha1"
_HERE = {"server": "https://kubernetes.default.svc"}
_PROJECTS = {"management": "cluster", "workload": "addons"}


def prunes_addon(*, is_referenced: bool, is_critical: bool) -> bool:
    """Return whether Argo CD may prune an add-on's objects.

    gitops-gen does not read a referenced chart, so it cannot mark that chart's CRDs and volumes against pruning.
    """
    return not (is_referenced or is_critical)


def emit(build: Build, output: Output, permitted_before: frozenset[Permission]) -> Output:
    namespace, addons, bases = engine_namespace(build.config), synced_addons(build), cluster_folders(output)
    children: list[Manifest] = []
    if (registration := build.deliverable(*REGISTRATION)) and not registration.chart:
        # In the cluster's Application, the registration is pruned together with its rights. With an Application
        # of its own, it would stay behind and fail.
        addons.remove(registration)
        bases += (registration.folder,)
        children, rest = _split_rights(registration, namespace)
        output = output.with_folders(rest)
    destination = _HERE | {"namespace": build.config.names.namespace}
    if bases:
        children.append(_application(build, "cluster", "cluster", [_git(build, MANAGEMENT)], destination))
        output = output.with_folders(Folder(MANAGEMENT, [], bases))
    children += [_addon(build, deliverable) for deliverable in addons]
    permitted = permitted_before  # Argo CD does not prune what a project forbids
    for side, project in _PROJECTS.items():
        deliverables = [deliverable for deliverable in addons if deliverable.side == side]
        folders = {deliverable.folder for deliverable in deliverables} | set(bases if side == "management" else ())
        objects = [m.identity for folder in output.folders if folder.path in folders for m in folder.manifests]
        if folders:
            permitted |= _needed(project, objects, deliverables)
            children.append(_child_project(build, project, deliverables, permitted))
    root_kinds = {("argoproj.io", "Application"), ("argoproj.io", "AppProject")}
    root_kinds |= {("rbac.authorization.k8s.io", "Role"), ("rbac.authorization.k8s.io", "RoleBinding")}
    bootstrap = [
        _project(build, "root", [_HERE | {"namespace": namespace}], [], namespaceResourceWhitelist=_listed(root_kinds)),
        _application(build, "root", "root", [_git(build, GITOPS)], _HERE | {"namespace": namespace}),
    ]
    return replace(output, permitted=permitted).with_folders(
        Folder(GITOPS, children), Folder(BOOTSTRAP, bootstrap, applied_by_hand=True)
    )


def _split_rights(deliverable: Deliverable, namespace: str) -> tuple[list[Manifest], Folder]:
    """Return the objects in Argo CD's namespace, and a folder with the rest.

    Whatever can write to that namespace is Argo CD's administrator, so only the root Application writes there.
    """
    rights = [manifest for manifest in deliverable.manifests if manifest.identity.namespace == namespace]
    return rights, Folder(
        deliverable.folder, [manifest for manifest in deliverable.manifests if manifest not in rights]
    )


def _git(build: Build, folder: str) -> Obj:
    revision = build.config.keys["gitops"]["revision"]
    return {"repoURL": repo_url(build), "targetRevision": revision, "path": path_in_git(build, folder)}


def _addon(build: Build, deliverable: Deliverable) -> Manifest:
    sources = [_git(build, deliverable.folder)] if deliverable.has_folder else []
    if chart := deliverable.referenced_chart:
        # The values are text, because the API server would drop a null from `valuesObject`.
        helm = {"releaseName": deliverable.name, "skipTests": True, "values": yamlio.dump(deliverable.values)}
        repo = chart.repo.removeprefix("oci://")
        sources.append({"repoURL": repo, "chart": chart.name, "targetRevision": chart.version, "helm": helm})
    cluster = {"name": build.config.names.cluster} if is_remote(build, deliverable) else _HERE
    prunes = prunes_addon(is_referenced=chart is not None, is_critical=deliverable.critical)
    automated = {"prune": False} if not prunes else {} if deliverable.chart else {"allowEmpty": True}
    destination = cluster | {"namespace": deliverable.namespace}
    application = _application(
        build, short_name(deliverable), _PROJECTS[deliverable.side], sources, destination, **automated
    )
    if any("Force=true" in sync_options(manifest.body) for manifest in deliverable.manifests):
        # The dry run fails on the very change for which the object is forced, and Argo CD then syncs nothing.
        by_client = {ARGO_COMPARISON: "ServerSideDiff=false"}
        application = application.with_body(with_metadata(application.body, annotations=by_client))
    if deliverable.autoscaled:
        application = application.with_body(merge_objects(application.body, _keeping_replicas(deliverable)))
    if chart:  # Deleting the Application runs the chart's delete hooks even without a finalizer.
        # Calico's hook takes the network down.
        return application.with_body(protected(application.body))
    return application


def _keeping_replicas(deliverable: Deliverable) -> Obj:
    """Return the fields that make Argo CD leave the replicas of autoscaled workloads alone.

    Without RespectIgnoreDifferences, Argo CD would hide the difference, but still undo it at the next sync.
    """
    ignored = [
        {key: value for key, value in one._asdict().items() if value} | {"jsonPointers": ["/spec/replicas"]}
        for one in sorted(deliverable.autoscaled)
    ]
    return {"spec": {"ignoreDifferences": ignored, "syncPolicy": {"syncOptions": ["RespectIgnoreDifferences=true"]}}}


def _application(
    build: Build, name: str, project: str, sources: list[Obj], destination: dict[str, str], **automated: bool
) -> Manifest:
    # A server-side diff is a dry run, which Cluster API's webhooks refuse until the other objects are in.
    options = {ARGO_COMPARISON: f"ServerSideDiff={str(project == 'addons').lower()}"}
    spec = {
        "project": build.config.names.with_cluster(project),
        **({"source": sources[0]} if len(sources) == 1 else {"sources": sources}),
        "destination": destination,
        "syncPolicy": {
            "automated": {"prune": True, "selfHeal": True} | automated,
            "syncOptions": list(SYNC_OPTIONS),
            "retry": {"limit": -1, "refresh": True, "backoff": {"duration": "5s", "factor": 2, "maxDuration": "1m"}},
        },
    }
    namespace = engine_namespace(build.config)
    return make(
        _API,
        "Application",
        build.config.names.with_cluster(name),
        namespace,
        metadata={"annotations": options},
        spec=spec,
    )


def _needed(project: str, objects: list[Identity], deliverables: list[Deliverable]) -> set[Permission]:
    namespaces = [*(one.namespace for one in objects), *(deliverable.namespace for deliverable in deliverables)]
    return {
        *(Permission(project, "namespace", name) for name in namespaces if name),
        *(Permission(project, "cluster-kind", one.kind, one.group) for one in objects if not one.namespace),
        *(
            Permission(project, "kind", one.kind, one.group)
            for one in objects
            if one.namespace and project == "cluster"
        ),
    }


def _child_project(
    build: Build, project: str, deliverables: list[Deliverable], permitted: frozenset[Permission]
) -> Manifest:
    own = [permission for permission in permitted if permission.project == project]
    namespaces = sorted(one.name for one in own if one.scope == "namespace")

    def kinds(scope: Scope) -> list[dict[str, str]]:
        return _listed((one.group, one.name) for one in own if one.scope == scope)

    charts = [chart for deliverable in deliverables if (chart := deliverable.referenced_chart)]
    repos = [chart.repo.removeprefix("oci://") for chart in charts]
    if project == "cluster":  # a referenced chart here may add namespaced objects, and nothing else
        destinations = [_HERE | {"namespace": name} for name in namespaces]
        namespaced = _listed([("*", "*")]) if charts else kinds("kind")
        limits = {"clusterResourceWhitelist": kinds("cluster-kind"), "namespaceResourceWhitelist": namespaced}
    else:
        names = ["*"] if charts else namespaces
        cluster = {"name": build.config.names.cluster} if build.config.names.kubeconfig_secret else _HERE
        destinations = [cluster | {"namespace": name} for name in names]
        limits = {"clusterResourceWhitelist": _listed([("*", "*")]) if charts else kinds("cluster-kind")}
    return _project(build, project, destinations, repos, **limits)


def _project(build: Build, name: str, destinations: list[dict[str, str]], repos: list[str], **limits: Any) -> Manifest:
    spec = {"sourceRepos": [repo_url(build), *sorted(set(repos))], "destinations": destinations}
    spec |= {key: kinds for key, kinds in limits.items() if kinds}
    return make(_API, "AppProject", build.config.names.with_cluster(name), engine_namespace(build.config), spec=spec)


def _listed(kinds: Iterable[tuple[str, str]]) -> list[dict[str, str]]:
    return [{"group": group, "kind": kind} for group, kind in sorted(kinds)]
