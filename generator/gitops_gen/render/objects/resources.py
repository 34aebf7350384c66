"""The user's own manifests, from resources/management and resources/workload."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from gitops_gen.errors import InputError, Location, Problem, raise_if_any
from gitops_gen.model.build import RESOURCES, TEMPLATES, Build, Deliverable, Manifest
from gitops_gen.model.layout import SIDES, Side
from gitops_gen.spec import Config
from gitops_gen.support import paths, yamlio
from gitops_gen.support.kube.objects import dig, is_encrypted, malformed, unlisted

_MANIFEST_SUFFIXES = (".yaml", ".yml", ".json")


def add(build: Build) -> Build:
    problems: list[Problem] = []
    found: dict[Side, list[Manifest]] = defaultdict(list)
    for folder, name in _files(build.config):
        path = PurePosixPath(name)
        if path.name.startswith(".") or path.suffix.lower() == ".md":
            continue
        side = next((side for side in SIDES if name.startswith(f"{folder}/{side}/")), None)
        try:
            if not side:
                hint = f"Move the file into {folder}/management or {folder}/workload."
                message = "this file's folder does not say which cluster the file is for"
                raise InputError(Problem(message, Location(name), hint=hint))
            if manifests := list(_read(build.config, name)):
                found[side] += manifests
        except InputError as error:
            problems += error.problems
    raise_if_any(problems)
    for side, manifests in found.items():
        build = build.with_deliverable(replace(deliverable_of(build, side), manifests=tuple(manifests)))
    return build


def _files(config: Config) -> list[tuple[str, str]]:
    """Return each file of the resource folders as a pair of the resource folder and the file's path."""
    for index, folder in enumerate(config.keys["resources"]):
        if not (paths.is_inside(config.root, folder) and any((config.root / folder / one).is_dir() for one in SIDES)):
            message = f"{folder} is not a folder of this repository that has a subfolder management or workload"
            raise InputError(config.problem(("resources", index), message, "Correct the path."))
    return [(folder, name) for folder in config.resource_folders for name in paths.files_under(config.root, folder)]


def deliverable_of(build: Build, side: Side) -> Deliverable:
    """Return the deliverable of the user's manifests for one cluster, or an empty one that is not in the build yet."""
    if deliverable := build.deliverable(side, RESOURCES):
        return deliverable
    if side == "management":  # The workload cluster may need these manifests to come up, so they do not wait for it.
        return Deliverable(RESOURCES, side, depends_on=(TEMPLATES,), namespace=build.config.names.namespace)
    # The add-ons define the manifests' kinds and admit their pods.
    others = tuple(other.name for other in build.side(side))
    return Deliverable(RESOURCES, side, (), build.config.keys["gitops"]["delivery"], others, "default")


def _read(config: Config, name: str) -> Iterator[Manifest]:
    path = config.root / name
    if path.suffix.lower() not in _MANIFEST_SUFFIXES:
        hint = "End the file's name in .yaml, .yml or .json, or move the file elsewhere."
        raise InputError(Problem("this file does not have the extension of a manifest", Location(name), hint=hint))
    nodes = yamlio.read_file(path, name)
    verbatim = None
    for node in nodes:
        document = node.plain()
        if str(dig(document, "apiVersion")).startswith("kustomize.config.k8s.io/"):
            hint = "Remove this file: gitops-gen takes every manifest here as it is. Use Kustomize in patches/."
            raise InputError(node.problem("Kustomize does not run in this folder", hint))
        if is_encrypted(document) and str(document.get("kind")).startswith("ENC["):
            hint = "Encrypt only the data, with: sops --encrypt --encrypted-regex '^(data|stringData)$' FILE"
            raise InputError(node.problem("this object's kind and name are encrypted, so they cannot be read", hint))
        if is_encrypted(document):  # the file is written once, for the first object in it
            verbatim = yamlio.read_text(path, name).encode() if verbatim is None else b""
        for body in unlisted(document):
            if reason := malformed(body):
                raise InputError(node.problem(f"this document is not a Kubernetes object: {reason}"))
            yield Manifest(body, node.at, verbatim=verbatim)
    if verbatim is not None and not all(node.get("sops") for node in nodes):
        hint = "Put the encrypted objects and the plain objects in separate files."
        raise InputError(Problem("this file mixes encrypted and plain objects", Location(name), hint=hint))
