"""Marking what neither engine may ever delete.

Both engines' marks are always there, so that a change of engine or delivery passes through no
moment without them.
"""

from __future__ import annotations

from gitops_gen.hashing import is_template
from gitops_gen.kube.objects import Obj, annotations_of, with_metadata
from gitops_gen.objects import Build
from gitops_gen.objects.model import LAYERS

_ARGO_OPTIONS = "argocd.argoproj.io/sync-options"
ARGO_COMPARISON = "argocd.argoproj.io/compare-options"
FLUX_PRUNE = "kustomize.toolkit.fluxcd.io/prune"
IRREPLACEABLE_KINDS = ("CustomResourceDefinition", "Namespace", "PersistentVolume", "PersistentVolumeClaim")


def protect(build: Build) -> None:
    for unit in build.units:
        for manifest in unit.manifests:
            if manifest.verbatim is not None or (manifest.from_chart and unit.delivery == "helm"):
                continue  # what is reviewed is what is applied, and these are applied without our marks
            body = manifest.body
            is_machinery = unit.name in LAYERS or is_template(body) or body["kind"] in ("Cluster", "ClusterClass")
            if unit.critical or is_machinery or body["kind"] in IRREPLACEABLE_KINDS:
                manifest.body = protected(body)


def is_protected(obj: Obj) -> bool:
    return bool(annotations_of(obj).get(FLUX_PRUNE) == "disabled")


def protected(obj: Obj) -> Obj:
    notes = annotations_of(obj)
    marks = {
        _ARGO_OPTIONS: _with_options(notes.get(_ARGO_OPTIONS, ""), "Prune=false", "Delete=false"),
        # Otherwise, once it has left git, Argo CD stays OutOfSync and tries to heal that for ever.
        ARGO_COMPARISON: _with_options(notes.get(ARGO_COMPARISON, ""), "IgnoreExtraneous"),
        FLUX_PRUNE: "disabled",
    }
    return with_metadata(obj, annotations=notes | marks)


def _with_options(written: object, *ours: str) -> str:
    """Ours, then those of a comma-separated list that set something else."""
    taken = {"", *(option.partition("=")[0] for option in ours)}
    theirs = (option.strip() for option in str(written).split(","))
    return ",".join([*ours, *(option for option in theirs if option.partition("=")[0] not in taken)])
