"""Sending a build's objects through Kustomize, and putting what comes back in their places."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator

from gitops_gen.errors import InputError, Location, Problem, raise_if_any
from gitops_gen.kube import definitions
from gitops_gen.kube.merge import without_nulls
from gitops_gen.kube.objects import (
    Identity,
    Obj,
    annotations_of,
    containers,
    identity,
    maps_at,
    pod_template,
    with_metadata,
)
from gitops_gen.objects import Build, Manifest, Unit, namespaces, resources
from gitops_gen.objects.model import TEMPLATES
from gitops_gen.patches.component import Components, Patch
from gitops_gen.patches.stage import MARK, KustomizeError, all_patches, kustomize

_INDEX = "gitops-gen/index"


def run_over(build: Build, components: Components) -> None:
    placed = [(unit, manifest) for unit in build.units for manifest in unit.manifests if manifest.verbatim is None]
    patches, whole = all_patches(components), _whole(components)
    results, hits = _results(build, [manifest for _, manifest in placed], components)
    unmatched = [_unmatched(patch, build) for number, patch in enumerate(patches) if number not in hits]
    problems = [*unmatched, *_idle_images(build, components, results)]
    returned = {}
    for body in results:
        notes = annotations_of(body)
        marks = [int(key.removeprefix(MARK)) for key in notes if key.startswith(MARK)]
        at = patches[max(marks)].at if marks else whole
        body = with_metadata(body, annotations={k: v for k, v in notes.items() if not k.startswith((MARK, _INDEX))})
        if _INDEX in notes:
            returned[int(notes[_INDEX])] = (body, at)
        else:
            _home_of(body, build).manifests.append(Manifest(body, at))
    for index, (unit, manifest) in enumerate(placed):
        patched, at = returned.get(index, (None, whole))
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


def _whole(components: Components) -> Location:
    last = components.tops[-1]
    return Location(last.source.label(last.file))


def _results(build: Build, manifests: list[Manifest], components: Components) -> tuple[list[Obj], set[int]]:
    """The objects after patching, and the numbers of the patches that matched something."""
    minor = definitions.nearest_minor(build.config.version)
    batches: list[dict[Identity, Obj]] = []  # the two clusters can each have an object of the same name
    for index, manifest in enumerate(manifests):
        if not (batch := next((batch for batch in batches if manifest.identity not in batch), None)):
            batches.append(batch := {})
        notes = annotations_of(manifest.body) | {_INDEX: str(index)}
        batch[manifest.identity] = with_metadata(manifest.body, annotations=notes)
    results: list[Obj] = []
    hits: set[int] = set()
    for batch in batches:
        objects = list(batch.values())
        try:
            patched = kustomize(objects, components, minor, lambda _: True)
        except KustomizeError as error:
            raise InputError(_blame(objects, components, minor, error)) from None
        results += [obj for obj in patched if batch is batches[0] or _INDEX in annotations_of(obj)]
        hits |= _marks(patched)
        if sum(_INDEX in annotations_of(obj) for obj in patched) < len(
            objects
        ):  # a deleted object took its marks along
            hits |= _marks(kustomize(objects, components, minor, lambda _: False))
    return results, hits


def _marks(objects: list[Obj]) -> set[int]:
    return {int(key.removeprefix(MARK)) for obj in objects for key in annotations_of(obj) if key.startswith(MARK)}


def _blame(objects: list[Obj], components: Components, minor: int, error: KustomizeError) -> Problem:
    """Kustomize does not say which patch failed, so find the first with which it does."""
    patches = all_patches(components)
    low, high = 0, len(patches)  # the run with the first `high` patches fails
    while low < high:
        middle = (low + high) // 2
        try:
            kustomize(objects, components, minor, middle.__gt__)
            low = middle + 1
        except KustomizeError as earlier:
            high, error = middle, earlier
    return Problem(f"Kustomize: {error}", patches[high - 1].at if high else _whole(components))


def _unmatched(patch: Patch, build: Build) -> Problem:
    target = patch.entry["target"]
    wanted = " ".join(str(target[key]).replace("\\", "") for key in ("kind", "name") if key in target)
    names = {f"{one.kind} {one.name}": str(one) for one in (manifest.identity for manifest in build.manifests())}
    nearest = difflib.get_close_matches(wanted, names, n=3, cutoff=0.3)
    hints = [f"the nearest objects are: {', '.join(names[name] for name in nearest)}"] if nearest else []
    if "Template" in wanted:
        hints.append("templates go by their names without the hash")
    elif referenced := [unit.name for unit in build.units if unit.referenced_chart]:
        hints.append(f"to patch {', '.join(referenced)}, first run: gitops-gen vendor")
    return Problem("this patch matches nothing", patch.at, hint="\n".join(hints))


def _idle_images(build: Build, components: Components, results: list[Obj]) -> Iterator[Problem]:
    """Kustomize is silent about an `images` entry that matches nothing, too."""
    templates = filter(None, map(pod_template, [*(manifest.body for manifest in build.manifests()), *results]))
    images = {str(container.get("image")) for template in templates for container in containers(template["spec"])}
    names = {re.sub(r"(:[^/@]*)?(@.*)?$", "", image) for image in images}  # with no tag or digest
    for kustomization in components.all.values():
        for entry in listed.items if (listed := kustomization.node.get("images")) else []:
            if (name := entry.text_at("name")) not in names | images and "*" not in name:
                nearest = difflib.get_close_matches(name, sorted(names), n=3, cutoff=0.3)
                yield entry.problem(
                    "no container has this image",
                    f"the nearest are: {', '.join(nearest)}" * bool(nearest),
                    ("name",),
                )


def _meaning(obj: Obj) -> object:
    """`obj` without what Kustomize drops on its own."""
    return without_nulls(with_metadata(obj, annotations=annotations_of(obj)))


def _cannot_change(unit: Unit, manifest: Manifest, patched: Obj | None, at: Location) -> Problem | None:
    if manifest.from_chart and unit.delivery == "helm":
        hint = f"set addons.{unit.name}.values instead, or give that add-on another delivery"
        return Problem(f"Helm installs {manifest.identity} from its chart, so this patch would be lost", at, hint=hint)
    is_pillar = unit.side == "management" and manifest.identity.kind in (
        "Cluster",
        "ClusterClass",
        "Namespace",
    )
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
