"""Following objects through Kustomize, to learn which input each result came from and which patches reached it."""

from __future__ import annotations

from typing import Any, NamedTuple

from gitops_gen.errors import InputError, Problem
from gitops_gen.render.patches import runs, shapes, steps
from gitops_gen.render.patches.component import Components, Kustomization
from gitops_gen.render.patches.merge_keys import Kind, Lists, merged_lists, openapi
from gitops_gen.render.patches.runs import Run
from gitops_gen.render.patches.stage import MARK, KustomizeError, entry, kustomize, marker
from gitops_gen.render.patches.stand_ins import StandIns
from gitops_gen.render.patches.together import Job
from gitops_gen.support.kube.objects import Obj, annotations_of, identity, maps_at, with_metadata

Marks = dict[int, list[int]]  # for the number in a mark, the patches that it stands for

_INDEX = "gitops-gen/index"
# With no other fields than these, only a patch can change a name.
_KEEP_NAMES = {
    *runs.SELF_CONTAINED,
    "configMapGenerator",
    "secretGenerator",
    "generatorOptions",
    "replicas",
    "resources",
}


class Patched(NamedTuple):
    body: Obj
    source: int | None  # its position among the input objects; None for a new object
    patches: set[int]  # the numbers of the patches that targeted it


class Tracked(NamedTuple):
    results: list[Patched]  # includes the objects that Kustomize did not get, but not those that it deleted
    hits: set[int]  # the numbers of all the patches that matched something
    lists: dict[Kind, Lists]  # the lists that were merged by key


def track(objects: list[Obj], components: Components, minor: int) -> Tracked:
    return Trip(objects, components, minor).tracked()


class Trip:
    """The Kustomize runs for one set of objects, and what the runs share: the merged lists and the stand-ins."""

    def __init__(self, objects: list[Obj], components: Components, minor: int) -> None:
        self.objects, self.components, self.minor = objects, components, minor
        self._runs, patches = runs.divided(objects, components), components.patches
        self._keeps_names = components.fields <= _KEEP_NAMES and not any(patch.renames for patch in patches)
        self.lists = merged_lists(
            [*objects, *components.added], [*patches, *components.in_transformers], minor, by_name=self._keeps_names
        )
        self._stand_ins = StandIns(self.lists)
        given = sorted({position for run in self._runs for position in run.positions})
        self._tagged = {one: _tagged(self._stand_ins.for_object(objects[one]), one) for one in given}
        self._patches = [
            (label, self._stand_ins.for_patch(patch)) for label, one in components.all.items() for patch in one.patches
        ]
        self._fields = {label: self._fields_of(one) for label, one in components.all.items()}
        self._ahead: dict[int, tuple[Job, Marks]] = {}  # by the place of the run

    def jobs_to_share(self) -> list[Job]:
        """Return the jobs that can run together with other clusters' jobs. `tracked` then uses their results."""
        shared = (place for place, run in enumerate(self._runs) if self._keeps_names and not run.is_whole)
        self._ahead = {place: self._job(self._runs[place], len(self._runs[place].numbers)) for place in shared}
        return [job for job, _ in self._ahead.values()]

    def tracked(self) -> Tracked:
        objects, hits = self.objects, set[int]()
        results = [
            Patched(obj, position, set()) for position, obj in enumerate(objects) if position not in self._tagged
        ]
        for place, run in enumerate(self._runs):
            job, marks = self._ahead.pop(place, (None, {}))
            found = self._read(job.result, marks) if job and job.result is not None else self._patched(run)
            lost = set(run.positions) - {result.source for result in found}
            # A lost object was deleted, or a patch replaced its annotations and so removed its marks.
            marked = {one.source: one.patches for one in self._run(run, 0) if one.source in lost} if lost else {}
            hits.update(*(result.patches for result in found), *marked.values())
            sources = {identity(objects[position]): position for position in lost}
            for result in found:
                if result.source is None and (source := sources.get(identity(result.body))) is not None:
                    results.append(Patched(result.body, source, result.patches | marked.get(source, set())))
                elif result.source is not None or run.is_first:  # every whole run makes the new objects again
                    results.append(result)
        return Tracked(results, hits, self.lists)

    def _patched(self, run: Run) -> list[Patched]:
        """Return the results of `run`, or raise InputError at the patch that makes it fail.

        Kustomize does not say which patch failed, so a binary search finds the first patch with which the run fails.
        """
        passing, failing = -1, len(run.numbers)  # how many patches
        try:
            return self._run(run, failing)
        except KustomizeError as error:
            reason, before = str(error), []
        while failing - passing > 1:
            middle = (passing + failing) // 2
            try:
                passing, before = middle, self._run(run, middle)
            except KustomizeError as error:
                failing, reason = middle, str(error)
        if not failing:
            raise InputError(Problem(f"Kustomize failed: {reason}", self.components.location))
        number = run.numbers[failing - 1]
        patch, aimed_at = self.components.patches[number], (one.body for one in before if number in one.patches)
        raise InputError(
            shapes.mismatch(patch, aimed_at) or Problem(f"Kustomize failed on this patch: {reason}", patch.at)
        )

    def _run(self, run: Run, count: int) -> list[Patched]:
        job, marks = self._job(run, count)
        return self._read(kustomize(job.objects, job.components, job.contents, job.openapi), marks)

    def _read(self, bodies: list[Obj], marks: Marks) -> list[Patched]:
        return [_result(self._stand_ins.restored(body), marks) for body in bodies]

    def _job(self, run: Run, count: int) -> tuple[Job, Marks]:
        """Return a job that applies the run's first `count` patches, and marks the targets of all the run's patches."""
        contents, marks = {}, Marks()
        for label in self.components.all:
            own = [(place, number) for place, number in enumerate(run.numbers) if self._patches[number][0] == label]
            applied = [(number, self._patches[number][1]) for place, number in own if place < count]
            entries = []
            for step in steps.joined(applied, self.lists) if self._keeps_names else steps.one_by_one(applied):
                entries += [*(marker(number, step.patch) for number in step.marks[:1]), entry(step.patch)]
                marks |= dict.fromkeys(step.marks[:1], step.marks)
            entries += [marker(number, self._patches[number][1]) for place, number in own if place >= count]
            contents[label] = self._fields_in(run, label) | {"patches": entries}
        objects = [self._tagged[position] for position in run.positions]
        return Job(objects, self.components, contents, openapi(self.lists)), marks

    def _fields_of(self, kustomization: Kustomization) -> dict[str, Any]:
        fields = kustomization.other_fields
        for image in maps_at(fields, "images"):
            if isinstance(suffix := image.get("tagSuffix"), str) and suffix:
                image["tagSuffix"] = self._stand_ins.for_suffix(suffix)
        return fields

    def _fields_in(self, run: Run, label: str) -> dict[str, Any]:
        fields = {
            key: value for key, value in self._fields[label].items() if run.is_whole or key in runs.SELF_CONTAINED
        }
        if "replicas" in fields and not run.is_first:  # Kustomize refuses an entry that scales nothing
            scalable = ("Deployment", "ReplicaSet", "ReplicationController", "StatefulSet")
            present = (identity(self.objects[position]) for position in run.positions)
            names = [one.name for one in present if one.kind in scalable]
            fields["replicas"] = [one for one in maps_at(fields, "replicas") if one.get("name") in names]
        return fields


def _tagged(obj: Obj, index: int) -> Obj:
    return with_metadata(obj, annotations=annotations_of(obj) | {_INDEX: str(index)})


def _result(body: Obj, marks: Marks) -> Patched:
    notes = annotations_of(body)
    own = {key: value for key, value in notes.items() if not key.startswith((MARK, _INDEX))}
    firsts = (int(key.removeprefix(MARK)) for key in notes if key.startswith(MARK))
    patches = {number for first in firsts for number in marks.get(first, [first])}
    emptied: dict[str, Any] = {} if body["metadata"].get("labels") else {"labels": None}
    return Patched(
        with_metadata(body, annotations=own, **emptied), int(notes[_INDEX]) if _INDEX in notes else None, patches
    )
