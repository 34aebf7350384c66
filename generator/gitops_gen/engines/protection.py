"""Marking the objects that neither Argo CD nor Flux may ever delete.

Such an object always has the marks of both engines, so that it stays protected during a change of engine or delivery.
"""

from __future__ import annotations

from gitops_gen.model.build import LAYERS, Build, Deliverable, Manifest
from gitops_gen.support.kube.objects import Obj, annotations_of, with_metadata
from gitops_gen.support.kube.stock_objects import maker_of
from gitops_gen.support.kube.templates import is_template

ARGO_OPTIONS = "argocd.argoproj.io/sync-options"
ARGO_COMPARISON = "argocd.argoproj.io/compare-options"
FLUX_PRUNE = "kustomize.toolkit.fluxcd.io/prune"
IRREPLACEABLE_KINDS = ("CustomResourceDefinition", "Namespace", "PersistentVolume", "PersistentVolumeClaim")


def protect(build: Build) -> Build:
    return build.with_manifests(
        lambda deliverable, one: one.with_body(protected(one.body)) if _must_stay(deliverable, one) else one
    )


def _must_stay(deliverable: Deliverable, manifest: Manifest) -> bool:
    if manifest.verbatim is not None or (manifest.from_chart and deliverable.delivery == "helm"):
        return False  # These objects are applied without the marks, and git must show what is applied.
    body = manifest.body
    is_machinery = deliverable.name in LAYERS or is_template(body) or body["kind"] in ("Cluster", "ClusterClass")
    is_irreplaceable = body["kind"] in IRREPLACEABLE_KINDS or is_marked_keep(body) or maker_of(body)
    return bool(deliverable.critical or is_machinery or is_irreplaceable)


def is_marked_keep(obj: Obj) -> bool:
    """Return whether Helm would leave the object in the cluster when its release no longer has it."""
    return str(annotations_of(obj).get("helm.sh/resource-policy")).strip().lower() == "keep"


def protected(obj: Obj) -> Obj:
    notes = annotations_of(obj)
    marks = {
        ARGO_OPTIONS: _with_options(notes.get(ARGO_OPTIONS, ""), "Prune=false", "Delete=false"),
        # Otherwise, once the object has left git, Argo CD stays OutOfSync and tries to heal that for ever.
        ARGO_COMPARISON: _with_options(notes.get(ARGO_COMPARISON, ""), "IgnoreExtraneous"),
        FLUX_PRUNE: "disabled",
    }
    return with_metadata(obj, annotations=notes | marks)


def sync_options(body: Obj) -> set[str]:
    """Return the sync options that the object's annotation gives to Argo CD."""
    return {option.strip() for option in str(annotations_of(body).get(ARGO_OPTIONS)).split(",")}


def _with_options(written: object, *required: str) -> str:
    """Return the `required` options, followed by those of the comma-separated `written` that set something else."""
    taken = {"", *(option.partition("=")[0] for option in required)}
    given = (option.strip() for option in str(written).split(","))
    return ",".join([*required, *(option for option in given if option.partition("=")[0] not in taken)])
