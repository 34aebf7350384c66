"""The name of each run (a hook Job or Pod), which changes exactly when the run must happen again.

- A run for upgrades has a hash of its whole add-on in its name, because Helm treats any change there as an upgrade.
- A run for the install alone keeps its name if the delivery can apply an object once and never update it.
- With any other delivery, the API server would refuse an edit of such a run, and the sync would stop. So its name has
  a hash of its own spec, and the user is warned when the name changes.
"""

from __future__ import annotations

import hashlib
import json
import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from gitops_gen.errors import Advice
from gitops_gen.model.build import Build, Deliverable, Manifest
from gitops_gen.model.lock import Lock
from gitops_gen.render.hooks import waiters
from gitops_gen.support.kube.hooks import INSTALL_MARK, Hook, is_run
from gitops_gen.support.kube.names import shorten
from gitops_gen.support.kube.objects import Obj, annotations_of, with_metadata

_FLUX_APPLY = "kustomize.toolkit.fluxcd.io/ssa"


class _Run(NamedTuple):
    deliverable: Deliverable
    manifest: Manifest
    addon_digest: str  # empty if the run is for the install alone
    fixed_name: str  # empty if the run's name has a hash

    def name(self, spec: Obj) -> str:
        return self.fixed_name or hashed_name(self.manifest.identity.name, spec, self.addon_digest)


def hashed_name(name: str, spec: Obj, addon_digest: str = "") -> str:
    """Return `name` with a hash of `spec` and `addon_digest`.

    A change to this function would run every hook again. With no `addon_digest`, the result must stay the name that
    gitops-gen 0.1.0 gave.
    """
    return f"{stem(name)}-{_digest([_lasting(spec), addon_digest] if addon_digest else _lasting(spec))}"


def stem(name: str) -> str:
    """Shorten `name` so that it fits in 63 characters with its hash, because a Job's name becomes a label value."""
    return shorten(name, 54)


def rename(build: Build, previous: Lock | None) -> Build:
    """Give each run its final name, and update the objects that refer to it.

    The hashes are computed here, so no change that a later stage makes causes a hook to run again.
    """
    history = previous if previous and previous.cluster == build.config.name else Lock()
    runs = [run for deliverable in build.deliverables for run in _runs(build, deliverable, history)]
    if not runs:
        return build
    build = _with_waiting_jobs(build, _renamed(runs, _names(runs)))
    runs = [run for deliverable in build.deliverables for run in _runs(build, deliverable, history)]
    names = _names(runs)
    build = build.with_warnings(
        _runs_again(build, run)
        for run, name in zip(runs, names, strict=True)
        if not run.addon_digest and (earlier := _earlier_names(run.deliverable, run.manifest, history))
        if name not in earlier
    )
    renamed = _renamed(runs, names)
    final = {id(run.manifest): (run, name) for run, name in zip(runs, names, strict=True)}

    def settled(deliverable: Deliverable, manifest: Manifest) -> Manifest:
        body = waiters.follow(deliverable, manifest, renamed)
        if found := final.get(id(manifest)):
            body = _as_delivered(build, body, *found)
        return manifest.with_body(body)

    return build.with_warnings(waiters.in_doubt(build, renamed)).with_manifests(settled)


def _with_waiting_jobs(build: Build, renamed: list[waiters.Renamed]) -> Build:
    """Mark a chart's ordinary Job or Pod as an install hook if it refers to a renamed run.

    Such a Job runs once, but its spec changes with the run's name, so it must be named as a run is.
    """

    def marked(deliverable: Deliverable, manifest: Manifest) -> Manifest:
        is_ordinary = manifest.from_chart and not manifest.hook and is_run(manifest.body)
        if is_ordinary and waiters.follow(deliverable, manifest, renamed) != manifest.body:
            return replace(manifest, hook=Hook(frozenset({"post-install"})))
        return manifest

    return build.with_manifests(marked)


def _runs(build: Build, deliverable: Deliverable, history: Lock) -> list[_Run]:
    found = [(one, one.hook) for one in deliverable.manifests if one.hook and is_run(one.body)]
    digest = _digest(sorted(_digest(one.body) for one in deliverable.manifests)) if found else ""
    namesakes = Counter(manifest.identity for manifest, _ in found)
    is_applied_once = deliverable.delivery == "crs" or _is_synced_by_flux(build, deliverable)

    def fixed_name(manifest: Manifest) -> str:
        if not is_applied_once or namesakes[manifest.identity] > 1:
            return ""
        return next(iter(_earlier_names(deliverable, manifest, history)), manifest.identity.name)

    return [
        _Run(deliverable, manifest, *((digest, "") if hook.at_upgrade else ("", fixed_name(manifest))))
        for manifest, hook in found
    ]


def _names(runs: list[_Run]) -> list[str]:
    """Return the name of each run.

    A run that waits for another has the other's name in its spec, so the names are recomputed until none changes.
    """
    names = [run.name(run.manifest.body["spec"]) for run in runs]
    for _ in runs:
        renamed, before = _renamed(runs, names), names
        names = [run.name(waiters.follow(run.deliverable, run.manifest, renamed, itself=False)["spec"]) for run in runs]
        if names == before:
            break
    return names


def _renamed(runs: list[_Run], names: list[str]) -> list[waiters.Renamed]:
    return [
        waiters.Renamed(run.deliverable.key, run.manifest.identity, name)
        for run, name in zip(runs, names, strict=True)
        if name != run.manifest.identity.name
    ]


def _as_delivered(build: Build, body: Obj, run: _Run, name: str) -> Obj:
    notes = annotations_of(body)
    if not run.addon_digest:
        notes = notes | {INSTALL_MARK: run.manifest.identity.name}
    if run.fixed_name and _is_synced_by_flux(build, run.deliverable):
        notes = notes | {_FLUX_APPLY: "IfNotPresent"}
    return with_metadata(body, name=name, annotations=notes) | {"spec": _lasting(body["spec"])}


def _earlier_names(deliverable: Deliverable, run: Manifest, history: Lock) -> list[str]:
    """Return the names that the last render gave the run, as the file names in the lock show them."""
    _, kind, namespace, name = run.identity
    others = {one.identity for one in deliverable.manifests} - {run.identity}
    # If so, the file name may include the namespace.
    is_shared = any((one.kind, one.name) == (kind, name) for one in others)
    start = re.escape(f"{deliverable.folder}/{kind.lower()}-") + (f"(?:{re.escape(namespace)}-)?" if is_shared else "")
    pattern = re.compile(rf"{start}({re.escape(name)}|{re.escape(stem(name))}-[0-9a-f]{{8}})\.yaml")
    found = sorted(match[1] for match in map(pattern.fullmatch, history.files) if match)
    return [one for one in found if run.identity._replace(name=one) not in others]


def _runs_again(build: Build, run: _Run) -> Advice:
    message = f"{run.manifest.identity} has changed and will run again, although Helm runs it only for an install"
    hint = f"If this {run.manifest.identity.kind} must not run twice, delete it with a patch."
    return build.config.advice(("addons", run.deliverable.name), message, hint)


def _is_synced_by_flux(build: Build, deliverable: Deliverable) -> bool:
    return deliverable.delivery == "sync" and build.config.keys["gitops"]["engine"] == "flux"


def _lasting(spec: Obj) -> Obj:
    """Return `spec` without `ttlSecondsAfterFinished`.

    If a Job deleted itself, a sync would create it again, and a pod that waits for it would not find it.
    """
    return {key: value for key, value in spec.items() if key != "ttlSecondsAfterFinished"}


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:8]
