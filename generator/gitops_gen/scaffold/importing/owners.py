"""The tool that applies the imported objects today, and the labels and annotations by which it tracks them."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import NamedTuple

from gitops_gen.support.kube.objects import Obj, annotations_of, labels_of

_INSTANCE = "app.kubernetes.io/instance"  # Argo CD 2 tracks by this label
_MARKS = re.compile(
    r"argocd\.argoproj\.io/(tracking-id|instance|sync-wave)|(helm|kustomize)\.toolkit\.fluxcd\.io/name(space)?"
    r"|meta\.helm\.sh/.*|helm\.sh/chart|app\.kubernetes\.io/(instance|managed-by)"
    r"|kubectl\.kubernetes\.io/last-applied-configuration"
    # Controllers write these, and an engine that had them in git would put old values back.
    r"|machinedeployment\.clusters\.x-k8s\.io/.*|cluster\.x-k8s\.io/conversion-data|clusterctl\.cluster\.x-k8s\.io/block-move"
    r"|topology\.internal\.cluster\.x-k8s\.io/.*|runtime\.cluster\.x-k8s\.io/.*|sigs\.k8s\.io/cluster-api-provider-.*last-applied.*"
)


class Owner(NamedTuple):
    kind: str  # Application, Kustomization, HelmRelease, or "release" for a release of plain Helm
    namespace: str  # empty if the labels and annotations do not name it
    name: str


def owner_of(obj: Obj) -> Owner | None:
    labels, notes = labels_of(obj), annotations_of(obj)
    if tracked := notes.get("argocd.argoproj.io/tracking-id"):
        namespace, _, name = str(tracked).partition(":")[0].rpartition("_")
        return Owner("Application", namespace, name)
    for kind, prefix in (("HelmRelease", "helm"), ("Kustomization", "kustomize")):
        if name := labels.get(f"{prefix}.toolkit.fluxcd.io/name", ""):
            return Owner(kind, str(labels.get(f"{prefix}.toolkit.fluxcd.io/namespace", "")), str(name))
    if release := notes.get("meta.helm.sh/release-name"):
        return Owner("release", str(notes.get("meta.helm.sh/release-namespace", "")), str(release))
    application = labels.get("argocd.argoproj.io/instance") or ("uid" in obj["metadata"] and labels.get(_INSTANCE))
    return Owner("Application", "", str(application)) if application else None


def as_written(obj: Obj, selected_by: Collection[str]) -> Obj:
    """Return the object without its status, the metadata that the server adds, and the owner's marks.

    A label in `selected_by` stays, because a selector reads it.
    """
    metadata = {key: obj["metadata"][key] for key in ("name", "namespace") if obj["metadata"].get(key)}
    for field, given in (("labels", labels_of(obj)), ("annotations", annotations_of(obj))):
        if rest := {key: value for key, value in given.items() if key in selected_by or not _MARKS.fullmatch(key)}:
            metadata[field] = rest
    return {key: value for key, value in obj.items() if key != "status"} | {"metadata": metadata}
