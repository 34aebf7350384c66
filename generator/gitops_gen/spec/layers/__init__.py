"""The first stage: read the layers of a configuration and merge them, weakest first."""

from __future__ import annotations

from pathlib import Path

from gitops_gen.blueprint import Blueprint
from gitops_gen.errors import InputError, Location, Problem
from gitops_gen.spec.layers.merge import merge, merge_all
from gitops_gen.spec.layers.overlays import Overlay, find_overlays
from gitops_gen.support import paths, yamlio
from gitops_gen.support.yamlio import Node

__all__ = ["Overlay", "merge", "merge_all", "provider_name", "read_layer", "read_written", "stack"]

DEFAULT_PROVIDER = "docker"


def read_written(root: Path) -> Node:
    """What the repository at `root` says: cluster.yaml over inherited.yaml."""
    names = [paths.INHERITED_FILE] if (root / paths.INHERITED_FILE).exists() else []
    return merge_all([read_layer(root, name) for name in [*names, paths.CONFIG_FILE]])


def stack(written: Node, root: Path, blueprint: Blueprint, edition: int) -> tuple[Node, tuple[Overlay, ...]]:
    """`written` over its overlays, over the provider's and the blueprint's defaults."""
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
        raise InputError(Problem("this is a symbolic link that leaves the repository", Location(name)))
    return yamlio.read_mapping_file(root / name, name)
