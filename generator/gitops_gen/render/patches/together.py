"""One start of Kustomize for the runs of many clusters. Starting it costs more than patching a few objects.

Each run has a kustomization of its own, so its patches see only its objects. Kustomize refuses two objects of one
identity in a result, so the last step of each run puts the run's number before each `apiVersion`.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from gitops_gen.render.patches import stage
from gitops_gen.render.patches.component import Components
from gitops_gen.support import yamlio
from gitops_gen.support.disk import temporary_folder
from gitops_gen.support.kube.objects import Obj, malformed

_MOST_OBJECTS = 50  # Kustomize compares each object of the result with every other
_NEVER_PREFIXED = ("APIService", "CustomResourceDefinition", "Namespace")
_PREFIXED = re.compile(r"run(\d+)-(.*)", re.DOTALL)


@dataclass
class Job:
    """The input of one run, and its result once that is known."""

    objects: list[Obj]
    components: Components
    contents: dict[str, Obj]
    openapi: Obj
    result: list[Obj] | None = None


def answer(jobs: Iterable[Job]) -> None:
    """Fill in the results of `jobs`, which must read no file and change no name.

    A job with no result must run alone.
    """
    by_openapi: dict[str, list[Job]] = {}
    for job in jobs:
        if not any(obj["kind"] in _NEVER_PREFIXED for obj in job.objects):
            by_openapi.setdefault(repr(job.openapi), []).append(job)
    for batch in (batch for alike in by_openapi.values() for batch in _batches(alike) if len(batch) > 1):
        for job, result in zip(batch, _results(batch), strict=False):
            job.result = result


def _batches(jobs: list[Job]) -> Iterator[list[Job]]:
    batch, size = list[Job](), 0
    for job in jobs:
        if (size := size + len(job.objects)) > _MOST_OBJECTS:
            yield batch
            batch, size = [], len(job.objects)
        batch.append(job)
    yield batch


def _results(jobs: list[Job]) -> list[list[Obj]]:
    """Return each job's objects, or [] on any failure. Separate runs then show which cluster failed, and why."""
    with temporary_folder() as name:
        top, written = Path(name), dict[str, str]()
        for number, job in enumerate(jobs):
            if (key := repr(job.contents)) not in written:
                written[key] = f"in{number}"
                stage.write_components(top / written[key], job.components, job.contents)
            _write_run(top / f"run{number}", job, written[key])
        done = stage.build(top, {"resources": [f"run{number}" for number in range(len(jobs))]}, jobs[0].openapi)
    if done.returncode or not done.stdout:
        return []
    results: list[list[Obj]] = [[] for _ in jobs]
    for obj in yamlio.load_all(done.stdout):
        if malformed(obj) or not (parts := _PREFIXED.fullmatch(obj["apiVersion"])) or not parts[2]:
            return []
        results[int(parts[1])].append(obj | {"apiVersion": parts[2]})
    return results


def _write_run(folder: Path, job: Job, components: str) -> None:
    prefix = {
        "apiVersion": "builtin",
        "kind": "PrefixTransformer",
        "metadata": {"name": "run"},
        "prefix": f"{folder.name}-",
        "fieldSpecs": [{"path": "apiVersion"}],
    }
    kustomization = stage.write_objects(folder, job.objects, job.components, f"../{components}")
    kustomization["transformers"] = [json.dumps(prefix)]
    (folder / "kustomization.yaml").write_text(yamlio.dump(kustomization), "utf-8")
