"""The fifth stage: the overlays' components and then patches/, applied by real Kustomize."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen import paths
from gitops_gen.config import Config
from gitops_gen.objects import Build
from gitops_gen.patches.component import Source, read_components

__all__ = ["apply"]


def apply(build: Build) -> None:
    components = read_components(list(_sources(build.config)))
    build.warnings += components.advice
    if components.tops:
        from gitops_gen.patches.results import run_over

        run_over(build, components)


def _sources(config: Config) -> Iterator[Source]:
    for overlay in config.overlays:
        if overlay.has_component and overlay.bundled:
            yield Source(paths.OVERLAYS, overlay.folder.name, "<overlays>/")
        elif overlay.has_component:
            yield Source(config.root, overlay.label)
    if (config.root / paths.PATCHES).exists():
        yield Source(config.root, paths.PATCHES)
