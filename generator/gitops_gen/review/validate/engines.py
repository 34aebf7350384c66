"""A check that every path, project, source and dependency that an engine's object names is rendered."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from gitops_gen.engines import CONTROLLERS
from gitops_gen.errors import Problem
from gitops_gen.model.layout import is_engine_folder
from gitops_gen.state import Snapshot
from gitops_gen.support.kube.objects import dig, maps_at


def dangling_references(snapshot: Snapshot, path_in_git: str) -> Iterator[Problem]:
    ours = [manifest for manifest in snapshot.subject.management if is_engine_folder(manifest.origin.file)]
    present = {manifest.identity[1:] for manifest in ours}
    folders = {posixpath.normpath(f"{path_in_git}/{folder.path}") for folder in snapshot.folders}
    for manifest in ours:
        spec = manifest.body.get("spec")
        for source in (spec, dig(spec, "source"), *maps_at(spec, "sources")):
            if (path := dig(source, "path")) and posixpath.normpath(str(path)) not in folders:
                yield manifest.problem(f"this object syncs {path}, where there is no kustomization")
        references = (found for one in CONTROLLERS.values() for found in one.references(manifest.body))
        for kind, reference in references:
            namespace = reference.get("namespace") or manifest.identity.namespace
            if (kind, namespace, str(reference.get("name"))) not in present:
                yield manifest.problem(
                    f"this object refers to the {kind} {namespace}/{reference.get('name')}, which is not rendered"
                )
