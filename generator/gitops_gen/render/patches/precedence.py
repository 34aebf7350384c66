"""Giving the user's settings precedence: where an overlay's patch changed a setting, a further patch restores it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gitops_gen.errors import Location
from gitops_gen.model.build import Build, Deliverable, Manifest
from gitops_gen.render.patches.claims import Claims, Place, claims_on, item_steps
from gitops_gen.render.patches.component import Components, Kustomization, Source
from gitops_gen.render.patches.patch import Patch
from gitops_gen.render.patches.targets import target_of
from gitops_gen.render.patches.tracking import Patched
from gitops_gen.support import paths
from gitops_gen.support.kube.objects import identity
from gitops_gen.support.yamlio import Node

_AT = Location(paths.CONFIG_FILE)


def restoring(results: list[Patched], placed: list[tuple[Deliverable, Manifest]], build: Build) -> list[Patch]:
    """Return patches that restore in `results` the values that came from the user's settings."""
    patches = []
    for body, source, _ in results:
        if source is None or body == placed[source][1].body:
            continue
        deliverable, manifest = placed[source]
        wanted = _Restorer(claims_on(manifest.body, deliverable, build)).value(manifest.body, body, ())
        if operations := list(_operations(body, wanted, "")):
            patches.append(Patch(operations, target_of(*identity(body)), _AT, is_generated=True))
    return patches


def inserted(patches: list[Patch], components: Components, place: int) -> Components:
    """Return `components` with a new component for `patches`, which runs after the first `place` components."""
    head = Node.of({"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component"}, _AT)
    added = Kustomization(Source(paths.OVERLAYS, "settings", "<restored>/"), "kustomization.yaml", head, patches)
    tops = [*components.tops[:place], added, *components.tops[place:]]
    return replace(components, tops=tops, all={added.source.label(): added} | components.all)


class _Restorer:
    """A merger that puts the claimed values back into a patched object. None stands for an absent value."""

    def __init__(self, claims: Claims) -> None:
        self._claims = claims
        self._leading = {place[:depth] for place in claims for depth in range(len(place) + 1)}

    def value(self, original: Any, patched: Any, place: Place) -> Any:
        if place not in self._leading or original == patched:
            return patched
        if place in self._claims:
            return patched if all(claim.survives_in(patched) for claim in self._claims[place]) else original
        if isinstance(original or patched, dict) and isinstance(patched or {}, dict):
            return self._map(original or {}, patched, place)
        if isinstance(original or patched, list) and isinstance(patched or [], list):
            return self._list(original or [], patched or [], place) or (patched and None)
        return original

    def _map(self, original: dict[str, Any], patched: dict[str, Any] | None, place: Place) -> Any:
        given = patched or {}
        values = {key: self.value(original.get(key), given.get(key), (*place, key)) for key in given | original}
        kept = {key: value for key, value in values.items() if value is not None or given.get(key, True) is None}
        return patched if kept == given else kept or None

    def _list(self, original: list[Any], patched: list[Any], place: Place) -> list[Any]:
        before, after = (dict(zip(item_steps(items), items, strict=True)) for items in (original, patched))
        if all(step.startswith("[=") for step in before | after):
            items = {step: self.value(before.get(step), after.get(step), (*place, step)) for step in after | before}
            # An item that was removed comes back whole.
            return [item if step in after else before[step] for step, item in items.items() if item is not None]
        lost = [
            item
            for step, item in before.items()
            if all(self.value(item, other, (*place, step)) != other for other in patched or [None])
        ]
        if not lost:
            return patched
        if place[-1].endswith("Commands"):
            return patched + lost
        if all(isinstance(item, str) and item.startswith("-") for item in lost):
            flags = {item.partition("=")[0] for item in lost}
            return [item for item in patched if str(item).partition("=")[0] not in flags] + lost
        return original


def _operations(now: Any, wanted: Any, pointer: str) -> Iterator[dict[str, Any]]:
    if now == wanted:
        return
    if isinstance(now, dict) and isinstance(wanted, dict):
        for key in now | wanted:
            below = f"{pointer}/{key.replace('~', '~0').replace('/', '~1')}"
            if key not in wanted:
                yield {"op": "remove", "path": below}
            elif key not in now:
                yield {"op": "add", "path": below, "value": wanted[key]}
            else:
                yield from _operations(now[key], wanted[key], below)
    elif isinstance(now, list) and isinstance(wanted, list) and len(now) == len(wanted):
        for position, (item, other) in enumerate(zip(now, wanted, strict=True)):
            yield from _operations(item, other, f"{pointer}/{position}")
    else:
        yield {"op": "replace", "path": pointer, "value": wanted}
