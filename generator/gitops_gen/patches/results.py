"""Putting what comes back from Kustomize in its place in the build."""

from __future__ import annotations

from gitops_gen.errors import Location, Problem, raise_if_any
from gitops_gen.kube import definitions
from gitops_gen.kube.merge import without_nulls
from gitops_gen.kube.objects import Obj, annotations_of, identity, maps_at, with_metadata
from gitops_gen.objects import Build, Manifest, Unit, namespaces, resources
from gitops_gen.objects.model import TEMPLATES
from gitops_gen.patches.component import Components
from gitops_gen.patches.misses import idle_images, unmatched
from gitops_gen.patches.tracking import track

_PILLARS = ("Cluster", "ClusterClass", "Namespace")


def run_over(build: Build, components: Components) -> None:
    placed = [(unit, manifest) for unit in build.units for manifest in unit.manifests if manifest.verbatim is None]
    objects, patches = [manifest.body for _, manifest in placed], components.patches
    results, hits = track(objects, components, definitions.nearest_minor(build.config.version))
    problems = [unmatched(patch, build) for number, patch in enumerate(patches) if number not in hits]
    problems += idle_images(components, [*objects, *(result.body for result in results)])
    returned = {}
    for body, source, numbers in results:
        at = patches[max(numbers)].at if numbers else components.location
        if source is None:
            _home_of(body, build).manifests.append(Manifest(body, at))
        else:
            returned[source] = (body, at)
    for index, (unit, manifest) in enumerate(placed):
        patched, at = returned.get(index, (None, components.location))
        if patched is not None and _meaning(patched) == _meaning(manifest.body):
            continue
        if problem := _cannot_change(unit, manifest, patched, at):
            problems.append(problem)
        elif patched is None:
            unit.manifests.remove(manifest)
            if unit.name == TEMPLATES:  # if the class still refers to it, this patch is to blame
                build.only("ClusterClass").patched_by = at
        else:
            manifest.body, manifest.patched_by = _with_patches_in_order(patched, manifest.body), at
    raise_if_any(problems)
    namespaces.settle(build)


def _meaning(obj: Obj) -> object:
    """`obj` without what Kustomize drops on its own."""
    return without_nulls(with_metadata(obj, annotations=annotations_of(obj)))


def _cannot_change(unit: Unit, manifest: Manifest, patched: Obj | None, at: Location) -> Problem | None:
    if manifest.from_chart and unit.delivery == "helm":
        hint = f"set addons.{unit.name}.values instead, or give that add-on another delivery"
        return Problem(f"Helm installs {manifest.identity} from its chart, so this patch would be lost", at, hint=hint)
    is_pillar = unit.side == "management" and manifest.identity.kind in _PILLARS
    if is_pillar and (patched is None or identity(patched) != manifest.identity):
        hint = "everything refers to it by the name in cluster.yaml; aim this at fewer objects"
        return Problem(f"this would {'rename' if patched else 'delete'} {manifest.identity}", at, hint=hint)
    return None


def _with_patches_in_order(patched: Obj, original: Obj) -> Obj:
    """Kustomize puts new items first, but a class's patches run in order and the user's belong last."""
    if original["kind"] != "ClusterClass" or not (entries := maps_at(patched, "spec", "patches")):
        return patched
    order = [entry.get("name") for entry in maps_at(original, "spec", "patches")]
    entries.sort(key=lambda entry: [*order, entry.get("name")].index(entry.get("name")))
    return patched | {"spec": patched["spec"] | {"patches": entries}}


def _home_of(body: Obj, build: Build) -> Unit:
    """A new object travels with the add-on whose namespace it is in, or else with the user's manifests."""
    group, _, namespace, _ = identity(body)
    if namespace == build.config.name or group.endswith("cluster.x-k8s.io"):
        return resources.unit_of(build, "management")
    addons = (
        unit for unit in build.side("workload") if unit.chart and not unit.critical and unit.namespace == namespace
    )
    return next(addons, None) or resources.unit_of(build, "workload")
