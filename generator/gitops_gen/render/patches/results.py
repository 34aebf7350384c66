"""Putting what comes back from Kustomize in its place in the build."""

from __future__ import annotations

import functools
import json
from collections.abc import Callable
from dataclasses import replace

from gitops_gen.errors import Location, Problem, raise_if_any
from gitops_gen.model.build import LAYERS, TEMPLATES, Build, Deliverable, Manifest
from gitops_gen.render.objects import namespaces, resources
from gitops_gen.render.patches import losses, order, precedence, shapes
from gitops_gen.render.patches.claims import Place, claims_on
from gitops_gen.render.patches.component import Components, Source, read_components
from gitops_gen.render.patches.merge_keys import kind_of
from gitops_gen.render.patches.misses import idle_images, unmatched
from gitops_gen.render.patches.patch import Patch
from gitops_gen.render.patches.tracking import Tracked, Trip, track
from gitops_gen.support.kube import definitions
from gitops_gen.support.kube.merge import without_nulls
from gitops_gen.support.kube.objects import Obj, annotations_of, identity, labels_of, with_metadata

_PILLARS = ("Cluster", "ClusterClass", "Namespace")


def trip_of(build: Build, components: Components) -> Trip:
    objects = [manifest.body for _, manifest in _placed(build)]
    return Trip(objects, components, definitions.nearest_minor(build.config.version))


def _placed(build: Build) -> list[tuple[Deliverable, Manifest]]:
    return [
        (deliverable, manifest)
        for deliverable in build.deliverables
        for manifest in deliverable.manifests
        if manifest.verbatim is None
    ]


def run_over(build: Build, trip: Trip, overlays: list[Source]) -> Build:
    placed, components = _placed(build), trip.components
    objects, minor = trip.objects, trip.minor
    (results, hits, lists), patches = _beneath_settings(placed, trip, overlays, build)
    problems = [unmatched(patch, build) for number, patch in enumerate(patches) if number not in hits]
    problems += idle_images(components, [*objects, *(result.body for result in results)])
    returned, added = {}, []
    for body, source, numbers in results:
        aimed = [patches[number] for number in sorted(numbers) if not patches[number].is_generated]
        at = aimed[-1].at if aimed else components.location
        if source is None:
            added.append(Manifest(body, at))
        else:
            returned[source] = (body, at, aimed)
    outcomes: dict[int, Manifest | None] = {}  # by the `id` of the manifest that a patch changed or deleted
    template_deleted_by = None
    for index, (deliverable, manifest) in enumerate(placed):
        patched, at, aimed = returned.get(index, (None, components.location, []))
        merged = lists.get(kind_of(manifest.body), {})
        if patched is manifest.body:
            continue
        patched = patched and order.restored(patched, manifest.body, aimed, merged)
        if patched is not None and _meaning(patched) == _meaning(manifest.body):
            continue
        if problem := _cannot_change(deliverable, manifest, patched, at):
            problems.append(problem)
        elif patched is None:
            outcomes[id(manifest)] = None
            template_deleted_by = at if deliverable.name == TEMPLATES else template_deleted_by
        else:
            problems += shapes.faults(manifest.body, patched, aimed, merged, minor)
            problems += losses.dropped(manifest.body, patched, aimed, merged, _unseen(deliverable, manifest, build))
            outcomes[id(manifest)] = replace(manifest, body=patched, patched_by=at)
    build = build.with_warnings(raise_if_any(problems))
    build = _with_added(_with_outcomes(build, outcomes), added)
    is_generated = build.config.origin == "generated"
    if template_deleted_by and is_generated and not (cluster_class := build.only("ClusterClass")).patched_by:
        # If the class still refers to the template, this patch is to blame.
        build = build.with_replaced(cluster_class, replace(cluster_class, patched_by=template_deleted_by))
    return namespaces.place(build)


def _beneath_settings(
    placed: list[tuple[Deliverable, Manifest]], trip: Trip, overlays: list[Source], build: Build
) -> tuple[Tracked, list[Patch]]:
    """Patch the objects. If a setting is then changed, undo what the overlays did to it, but not what patches/ did."""
    objects, minor = trip.objects, trip.minor
    components, tracked = trip.components, trip.tracked()
    count = sum(top.source in overlays for top in components.tops)
    if count and (restoring := precedence.restoring(tracked.results, placed, build)):
        if count < len(components.tops):
            restoring = precedence.restoring(track(objects, read_components(overlays), minor).results, placed, build)
        if restoring:
            components = precedence.inserted(restoring, components, count)
            tracked = track(objects, components, minor)
    return tracked, components.patches


def _unseen(deliverable: Deliverable, manifest: Manifest, build: Build) -> Callable[[Place], bool]:
    """Return a test for the items that a patch must not drop without a warning.

    These are all items in the Cluster API layers and, in an add-on, the items that come from the user's settings.
    """
    if deliverable.side == "management" and deliverable.name in LAYERS:
        return lambda _: True
    claims = functools.cache(lambda: claims_on(manifest.body, deliverable, build))
    return lambda place: any(claim[: len(place)] == place[: len(claim)] for claim in claims())


def _with_outcomes(build: Build, outcomes: dict[int, Manifest | None]) -> Build:
    def manifests_of(deliverable: Deliverable) -> tuple[Manifest, ...]:
        return tuple(filter(None, (outcomes.get(id(manifest), manifest) for manifest in deliverable.manifests)))

    return replace(
        build,
        deliverables=tuple(
            replace(deliverable, manifests=manifests_of(deliverable)) for deliverable in build.deliverables
        ),
    )


def _with_added(build: Build, added: list[Manifest]) -> Build:
    by_home: dict[tuple[str, str], tuple[Deliverable, list[Manifest]]] = {}
    for manifest in added:
        home = _home_of(manifest.body, build)
        by_home.setdefault((home.side, home.name), (home, []))[1].append(manifest)
    for home, manifests in by_home.values():
        build = build.with_deliverable(replace(home, manifests=(*home.manifests, *manifests)))
    return build


def _meaning(obj: Obj) -> object:
    """Return `obj` without the differences that Kustomize makes on its own.

    A null annotation is kept, because a patch can delete it.
    """
    notes = {key: value if isinstance(value, str) else json.dumps(value) for key, value in annotations_of(obj).items()}
    return without_nulls(with_metadata(obj, annotations=notes, labels=labels_of(obj)))


def _cannot_change(deliverable: Deliverable, manifest: Manifest, patched: Obj | None, at: Location) -> Problem | None:
    if manifest.from_chart and deliverable.delivery == "helm":
        hint = f"Set addons.{deliverable.name}.values instead, or give that add-on another delivery."
        return Problem(f"Helm installs {manifest.identity} from its chart, so this patch would be lost", at, hint=hint)
    is_pillar = deliverable.side == "management" and manifest.identity.kind in _PILLARS
    if is_pillar and (patched is None or identity(patched) != manifest.identity):
        hint = "Other objects refer to that object by the name in cluster.yaml. Narrow the patch's target."
        return Problem(f"this patch would {'rename' if patched else 'delete'} {manifest.identity}", at, hint=hint)
    return None


def _home_of(body: Obj, build: Build) -> Deliverable:
    """Return the deliverable for a new object: the add-on whose namespace it is in, or else the user's manifests."""
    group, _, namespace, _ = identity(body)
    if namespace == build.config.names.namespace or group.endswith("cluster.x-k8s.io"):
        return resources.deliverable_of(build, "management")
    addons = (
        deliverable
        for deliverable in build.side("workload")
        if deliverable.chart and not deliverable.critical and deliverable.namespace == namespace
    )
    return next(addons, None) or resources.deliverable_of(build, "workload")
