"""The first stage, which reads the layers of a configuration and merges them, weakest first."""

from __future__ import annotations

import posixpath
from pathlib import Path

from gitops_gen.blueprint import Blueprint
from gitops_gen.errors import InputError, Location, Problem
from gitops_gen.spec.layers.git_sources import NOT_VENDORED, blueprint_source
from gitops_gen.spec.layers.merge import merge, merge_all
from gitops_gen.spec.layers.overlays import Overlay, find_overlays
from gitops_gen.support import paths, yamlio
from gitops_gen.support.yamlio import Node

__all__ = ["Overlay", "blueprint_of", "merge", "merge_all", "provider_name", "read_layer", "read_written", "stack"]

DEFAULT_PROVIDER = "docker"


def read_written(root: Path) -> Node:
    """Return the settings of the repository at `root`: cluster.yaml merged over inherited.yaml."""
    names = [paths.INHERITED_FILE] if (root / paths.INHERITED_FILE).exists() else []
    return merge_all([read_layer(root, name) for name in [*names, paths.CONFIG_FILE]])


def blueprint_of(root: Path, written: Node) -> Blueprint:
    """Return the repository's blueprint, including the shared blueprint that the key `blueprint` names."""
    own, entry = Blueprint.of(root), written.get("blueprint")
    if not entry or _has_own_key(own, "blueprint"):
        return own
    if source := blueprint_source(written):
        if not (root / source.folder).is_dir():
            raise InputError(entry.problem("this blueprint is not vendored yet", NOT_VENDORED))
        return Blueprint.of(root, source.folder)
    folder = posixpath.normpath(entry.text)
    if entry.text and not (folder != "." and paths.is_inside(root, folder) and (root / folder).is_dir()):
        raise InputError(
            entry.problem(f"{entry.text} is not a folder of this repository", "Copy the blueprint into the repository.")
        )
    return Blueprint.of(root, folder) if entry.text else own


def _has_own_key(blueprint: Blueprint, key: str) -> bool:
    """Return whether the user's schema defines `key` itself. Such a key keeps the meaning that the user gave it."""
    declared = (blueprint.mapping(name).text_at("cluster", key) for name in blueprint.under("schema"))
    return any(text and "added=True" not in text for text in declared)


def stack(written: Node, root: Path, blueprint: Blueprint, edition: int) -> tuple[Node, tuple[Overlay, ...]]:
    """Return `written` merged over its overlays and the provider's and the blueprint's defaults, and the overlays."""
    overlays = find_overlays(written, root, edition)
    chosen = [*(overlay.settings for overlay in overlays), written]
    provider = provider_name(merge_all(chosen))
    first = "defaults.yaml" if blueprint.origin_of(provider) == "generated" else "made-elsewhere/defaults.yaml"
    defaults = [blueprint.mapping(first), blueprint.mapping(f"providers/{provider}/defaults.yaml")]
    return merge_all([*defaults, *chosen]), overlays


def provider_name(source: Node) -> str:
    return source.text_at("provider", "name").lower() or DEFAULT_PROVIDER


def read_layer(root: Path, name: str) -> Node:
    if not paths.is_inside(root, name):
        raise InputError(Problem("this file is a symbolic link that leads out of the repository", Location(name)))
    return yamlio.read_mapping_file(root / name, name)
