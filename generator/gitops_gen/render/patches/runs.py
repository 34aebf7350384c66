"""Dividing the objects among runs of Kustomize.

Kustomize's time grows with the square of the number of objects, so each run gets few objects, and objects that nothing
can change are left out.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gitops_gen.render.patches.component import GENERATOR_FIELDS, Components
from gitops_gen.render.patches.targets import Index, may_match, may_select
from gitops_gen.support.kube.objects import Identity, Obj, identity, strings

_EVERYWHERE = {"labels", "commonLabels", "commonAnnotations"}
_HARMLESS = {"apiVersion", "kind", "metadata", "components", "sortOptions"}
# These fields act on each object alone, and do not fail in a run that lacks their objects.
SELF_CONTAINED = {*_HARMLESS, *_EVERYWHERE, "images"}
# Names show which objects these fields affect. Any other field, such as `replacements`, needs all objects in one run.
_BY_NAME = {*GENERATOR_FIELDS, "generatorOptions", "replicas", "resources", "bases"}
_MOST_OBJECTS = 150
_MOST_WORK = 25_000  # after each patch, Kustomize compares each object with every other


class Run(NamedTuple):
    positions: list[int]  # the positions of the run's objects
    numbers: list[int]  # the numbers of the run's patches
    is_whole: bool  # if false, the run has only the `SELF_CONTAINED` fields of each kustomization
    is_first: bool = False  # only the first run's new objects are kept


def plain(objects: list[Obj], components: Components) -> list[Run]:
    """Return runs that apply every patch to every object."""
    numbers = list(range(len(components.patches)))
    return [Run(batch, numbers, True, not place) for place, batch in enumerate(_batches(objects))]


def divided(objects: list[Obj], components: Components) -> list[Run]:
    """Return smaller runs that give the same result as `plain`. An object that is in no run stays unchanged."""
    if not components.fields <= {*SELF_CONTAINED, *_BY_NAME}:
        return plain(objects, components)
    index, patches = Index(objects), components.patches
    numbers_of: dict[int, list[int]] = {}
    for number, patch in enumerate(patches):
        for position in index.named_by(patch.target):
            numbers_of.setdefault(position, []).append(number)
    # An object that no patch selects as it is gets no new label either, so no later patch selects it.
    reached = {
        position
        for position, numbers in numbers_of.items()
        if any(may_select(patches[number].target, objects[position]) for number in numbers)
    }
    reached.update(range(len(objects)) if components.fields & _EVERYWHERE else _with_images(objects, components))
    tied = _tied(objects, components, {position: numbers_of.get(position, []) for position in reached})
    runs: list[Run] = []
    for whole in plain(objects, components):
        together = [position for position in whole.positions if position in tied]
        alone = (position for position in whole.positions if position in reached and position not in tied)
        parts = list(_parts(alone, numbers_of))
        if together or (whole.is_first and components.fields - SELF_CONTAINED):
            together += parts.pop().positions if len(parts) == 1 else []
            runs.append(whole._replace(positions=sorted(together)))
        runs += parts
    # Run Kustomize even with nothing to change, so that it still checks the components.
    return runs or [Run([], list(range(len(patches))), True, True)]


def _with_images(objects: list[Obj], components: Components) -> Iterator[int]:
    if patterns := [f"{entry.text_at('name')}(:.*|@.*|)" for entry in components.entries("images")]:
        patterns = [pattern.replace("@", r"\@") for pattern in patterns]
        for position, obj in enumerate(objects):
            if any(may_match(pattern, text) for text in set(strings(obj)) for pattern in patterns):
                yield position


def _tied(objects: list[Obj], components: Components, numbers_of: dict[int, list[int]]) -> set[int]:
    """Return the positions of the objects that hold a name that Kustomize may change, assign or look for."""
    patches = components.patches
    names = {obj["metadata"]["name"] for obj in components.added}
    names.update(entry.text_at("name") for field in GENERATOR_FIELDS for entry in components.entries(field))
    names.update(name for patch in patches for name in patch.new_names)
    for position, numbers in numbers_of.items():
        if any(patches[number].renames for number in numbers):
            names.add(objects[position]["metadata"]["name"])
    scaled = {entry.text_at("name") for entry in components.entries("replicas")}
    tied = {position for position, obj in enumerate(objects) if obj["metadata"]["name"] in scaled}
    if names:
        naming = {number for number, patch in enumerate(patches) if not names.isdisjoint(strings(patch.body))}
        tied.update(position for position, numbers in numbers_of.items() if not naming.isdisjoint(numbers))
        tied.update(position for position, obj in enumerate(objects) if not names.isdisjoint(strings(obj)))
    return tied


def _parts(positions: Iterable[int], numbers_of: dict[int, list[int]]) -> Iterator[Run]:
    part: list[int] = []
    numbers: set[int] = set()
    for position in positions:
        if len(part) >= _MOST_OBJECTS or len(part) ** 2 * len(numbers) >= _MOST_WORK:
            yield Run(part, sorted(numbers), False)
            part, numbers = [], set()
        part.append(position)
        numbers.update(numbers_of.get(position, []))
    if part:
        yield Run(part, sorted(numbers), False)


def _batches(objects: list[Obj]) -> list[list[int]]:
    """Split the objects' positions into batches in which no identity repeats.

    The management and workload clusters can each have an object of one name, which Kustomize would refuse in one run.
    """
    batches: list[dict[Identity, int]] = []
    for position, key in enumerate(map(identity, objects)):
        if all(key in batch for batch in batches):
            batches.append({})
        next(batch for batch in batches if key not in batch)[key] = position
    return [list(batch.values()) for batch in batches]
