"""Reading the folder `imported/`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import PurePosixPath

from gitops_gen.errors import InputError, Location, Problem, did_you_mean, raise_if_any
from gitops_gen.model.build import LAYERS, Build, Manifest
from gitops_gen.spec import Config
from gitops_gen.support import paths, yamlio
from gitops_gen.support.kube.objects import malformed, unlisted, with_metadata
from gitops_gen.support.kube.references import needed_by
from gitops_gen.support.kube.scope import cluster_scoped_kinds


def read(config: Config) -> list[Manifest]:
    found = []
    for name in paths.files_under(config.root, paths.IMPORTED):
        path = PurePosixPath(name)
        if path.name.startswith(".") or path.suffix.lower() == ".md":
            continue
        if path.suffix.lower() not in (".yaml", ".yml", ".json"):
            hint = f"Give the file the extension .yaml, .yml or .json, or move it out of {paths.IMPORTED}/."
            raise InputError(Problem("this file does not look like a manifest", Location(name), hint=hint))
        for node in yamlio.read_file(config.root / name, name):
            for body in unlisted(node.plain()):
                if reason := malformed(body):
                    raise InputError(node.problem(f"this document is not a Kubernetes object: {reason}"))
                found.append(Manifest(body, node.at))
    unscoped = cluster_scoped_kinds(one.body for one in found)
    placed = [
        one
        if one.identity.namespace or one.identity[:2] in unscoped
        else one.with_body(with_metadata(one.body, namespace=config.names.namespace))
        for one in found
    ]
    raise_if_any(_of_cluster(config, placed))
    return placed


def _of_cluster(config: Config, manifests: list[Manifest]) -> Iterator[Problem]:
    clusters = [one for one in manifests if one.identity[:2] == ("cluster.x-k8s.io", "Cluster")]
    if not clusters:
        hint = "To make a repository for a running cluster, run: gitops-gen import"
        yield config.problem(("provider", "name"), f"the folder {paths.IMPORTED} has no Cluster", hint)
    for other in clusters[1:]:
        message = f"{clusters[0].origin.file} already has a Cluster"
        yield other.problem(message, "Give each cluster its own repository.")
    for cluster in clusters[:1]:
        for key, written, real in zip(("name", "namespace"), config.names, cluster.identity[:1:-1], strict=False):
            if written != real:
                message = f"the Cluster in {cluster.origin.file} has the {key} {real}, which cannot change"
                yield config.problem((key,), message, f"Write {key}: {real}")


def missing_templates(build: Build) -> Iterator[Problem]:
    present = [one.identity for one in build.manifests("management")]
    known = {f"{one.kind}/{one.name}" for one in present} | set(build.config.own_keys["provider"]["shared"])
    for manifest in (one for layer in build.side("management") if layer.name in LAYERS for one in layer.manifests):
        for needed in needed_by(manifest.body):
            if (name := f"{needed.kind}/{needed.name}") not in known:
                near = did_you_mean(needed.name, (one.name for one in present if one.kind == needed.kind))
                hint = f"{near}\nIf it is managed elsewhere, add {name} to provider.shared.".lstrip()
                message = f"this object refers to the {needed.kind} {needed.name}, which is not in this repository"
                yield manifest.problem(message, hint)
