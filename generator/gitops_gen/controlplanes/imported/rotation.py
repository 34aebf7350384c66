"""An imported template keeps its name until its content changes, and then gets one that ends in a hash."""

from __future__ import annotations

import hashlib
import json
from typing import Any

from gitops_gen.model.build import LAYERS, Build, Deliverable, Manifest
from gitops_gen.support.kube.merge import without_nulls
from gitops_gen.support.kube.names import shorten
from gitops_gen.support.kube.objects import Obj, annotations_of, with_metadata
from gitops_gen.support.kube.references import with_references_renamed
from gitops_gen.support.kube.templates import HASH_LENGTH, is_template, without_hash

# This annotation is in the template's own file, and not in the lock, because a lock can be rebuilt.
_IMPORTED_SPEC = "gitops-gen/imported-spec"


def marked(obj: Obj) -> Obj:
    """Return the object for its file in `imported/`. A template gets the digest of its content as an annotation."""
    notes = annotations_of(obj) | {_IMPORTED_SPEC: _digest(obj.get("spec"))}
    return with_metadata(obj, annotations=notes) if is_template(obj) else obj


def rotate(build: Build) -> tuple[Build, str]:
    """Return the build with its final names, and a digest of the content that machines get."""
    layers = [one.body for layer in build.side("management") if layer.name in LAYERS for one in layer.manifests]
    names: dict[tuple[str, str], str] = {}
    # A template that others refer to, such as a Metal3DataTemplate, is named first, because its name is in their hash.
    for body in sorted(filter(is_template, layers), key=lambda one: one["kind"].endswith("MachineTemplate")):
        name, digest = body["metadata"]["name"], _digest(with_references_renamed(body.get("spec"), names))
        if digest != annotations_of(body).get(_IMPORTED_SPEC):
            names[body["kind"], name] = f"{shorten(without_hash(name), 62 - HASH_LENGTH)}-{digest[:HASH_LENGTH]}"

    def renamed(deliverable: Deliverable, manifest: Manifest) -> Manifest:
        body, (_, kind, _, name) = manifest.body, manifest.identity
        if deliverable.side != "management" or manifest.verbatim is not None or "spec" not in body:
            return manifest
        if deliverable.name in LAYERS and is_template(body):
            notes = {key: value for key, value in annotations_of(body).items() if key != _IMPORTED_SPEC}
            body = with_metadata(body, name=names.get((kind, name), name), annotations=notes)
        return manifest.with_body(body | {"spec": with_references_renamed(body["spec"], names)})

    planes = [body["spec"].get("kubeadmConfigSpec") for body in layers if body["kind"] == "KubeadmControlPlane"]
    return build.with_manifests(renamed), _digest([sorted(names.values()), planes])


def _digest(data: Any) -> str:
    """Return a digest that ignores nulls, which Kustomize drops from a patched object, as the API server does."""
    return hashlib.sha256(json.dumps(without_nulls(data), sort_keys=True).encode()).hexdigest()[:16]
