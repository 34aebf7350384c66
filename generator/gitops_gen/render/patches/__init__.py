"""Applying the overlays' components, and then patches/, with the real Kustomize."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from gitops_gen.errors import GitopsGenError
from gitops_gen.model.build import Build
from gitops_gen.render.hooks.old_targets import retarget
from gitops_gen.render.patches.component import Components, Source, read_components
from gitops_gen.render.patches.patch import Patch
from gitops_gen.spec import Config
from gitops_gen.support import paths

if TYPE_CHECKING:
    from gitops_gen.render.patches.tracking import Trip

__all__ = ["Unpatched", "apply", "files_read", "prepare", "run_together"]


class Unpatched(NamedTuple):
    """A build that Kustomize has not patched yet. `trip` is None if there is nothing to apply."""

    build: Build
    trip: Trip | None
    overlays: list[Source]


def prepare(build: Build) -> Unpatched:
    sources = list(_overlays(build.config))
    components = read_components([*sources, *_own(build.config)])
    build = build.with_warnings(components.advice)
    if not components.tops:
        return Unpatched(build, None, sources)
    from gitops_gen.render.patches.results import trip_of

    return Unpatched(build, trip_of(build, _with_hooks_in_reach(components, build)), sources)


def run_together(waiting: Iterable[Unpatched]) -> None:
    """Do as much as possible of `apply`'s work for many builds in advance, with few starts of Kustomize."""
    if jobs := [job for one in waiting if one.trip for job in one.trip.jobs_to_share()]:
        from gitops_gen.render.patches.together import answer

        # `apply` meets the same error, and reports it for its cluster.
        with contextlib.suppress(GitopsGenError, OSError):
            answer(jobs)


def apply(unpatched: Unpatched) -> Build:
    if not unpatched.trip:
        return unpatched.build
    from gitops_gen.render.patches.results import run_over

    return run_over(unpatched.build, unpatched.trip, unpatched.overlays)


def _with_hooks_in_reach(components: Components, build: Build) -> Components:
    if not any(manifest.hook for manifest in build.manifests()):
        return components

    def aimed(patches: list[Patch]) -> list[Patch]:
        return [replace(patch, target=target) for patch in patches for target in retarget(patch.target, build)]

    return replace(
        components, all={key: replace(one, patches=aimed(one.patches)) for key, one in components.all.items()}
    )


def files_read(config: Config) -> list[str]:
    """Return the files of the repository that its Kustomize components consist of."""
    components = read_components([source for source in (*_overlays(config), *_own(config)) if not source.prefix])
    return [*components.files, *(one.source.label(one.file) for one in components.all.values())]


def _own(config: Config) -> list[Source]:
    return [Source(config.root, paths.PATCHES)] if (config.root / paths.PATCHES).exists() else []


def _overlays(config: Config) -> Iterator[Source]:
    for overlay in config.overlays:
        if overlay.has_component and overlay.bundled:
            yield Source(paths.OVERLAYS, overlay.folder.name, "<overlays>/")
        elif overlay.has_component:
            yield Source(config.root, overlay.label)
