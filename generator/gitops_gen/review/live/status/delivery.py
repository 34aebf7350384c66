"""What the engine and the ClusterResourceSets say, and whether the management cluster has what git has."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.engines import CONTROLLERS
from gitops_gen.engines.progress import Progress, Stage
from gitops_gen.model.build import LAYERS
from gitops_gen.model.layout import CRS, DeliverableKey
from gitops_gen.review.live.commits import Commits
from gitops_gen.review.live.running import management_objects
from gitops_gen.review.live.status.model import Finding
from gitops_gen.spec.names import Names
from gitops_gen.state.comparison import State
from gitops_gen.state.diff import field_diffs
from gitops_gen.state.findings import subject_of
from gitops_gen.state.live import Seen
from gitops_gen.state.projection import as_written
from gitops_gen.support.kube.conditions import condition, message_of
from gitops_gen.support.kube.objects import Identity, maps_at

BINDING = ("addons.cluster.x-k8s.io", "ClusterResourceSetBinding")
_ENGINE = "engine"
_MOST_NAMED = 5


def of_engine(state: State, seen: Seen, commits: Commits) -> Iterator[Finding]:
    """Yield a finding for each object of the engine that has a status, whether or not it is in sync."""
    if not (controller := CONTROLLERS.get(state.lock.engine)):
        return
    subjects = _subjects(state)
    for name, placed in management_objects(state).items():
        if not placed.belongs_to_engine or name.kind in seen.unread or not controller.progress_of(placed.body):
            continue
        live = seen.objects.get(name)
        progress = (live and controller.progress_of(live)) or Progress(
            Stage.PROGRESSING, f"The {name.kind} does not exist yet."
        )
        if progress.stage <= Stage.DRIFTED and (lag := _lag(progress.commit, commits, controller.title)):
            progress = lag
        yield Finding(progress.stage, subjects.get(name.name.removesuffix(".release"), _ENGINE), progress.message)


def _subjects(state: State) -> dict[str, str]:
    """Return what each object of the engine delivers, by the object's name with and without the cluster's name."""
    names, found = Names(state.lock.cluster, ""), dict[str, str]()
    for key in (key for key in state.lock.units if key.name not in LAYERS):
        short = "management-resources" if key == ("management", "resources") else key.name
        found |= dict.fromkeys((short, names.with_cluster(short)), subject_of(key))
    return found


def _lag(commit: str, commits: Commits, engine: str) -> Progress | None:
    if not (commit and commits.top) or commits.is_as_on_disk(commit):
        return None
    if not commits.is_as_on_disk("HEAD"):
        return Progress(
            Stage.DRIFTED, "The output on disk is not committed, so the engine cannot apply it. Commit and push."
        )
    if commits.at(commit) is None:
        return Progress(
            Stage.PROGRESSING, f"{engine} is at the commit {commit[:8]}, which this clone lacks. Run git pull."
        )
    message = (
        f"{engine} is at the commit {commit[:8]}, whose output differs from that on disk. "
        "If the engine stays at that commit, check that you pushed."
    )
    return Progress(Stage.PROGRESSING, message)


def of_resource_sets(state: State, seen: Seen, cluster: Identity) -> Iterator[Finding]:
    """Yield a finding for each add-on that a ClusterResourceSet delivers."""
    bindings = [one for one in seen.of_kind(BINDING[1], cluster.namespace) if one["metadata"]["name"] == cluster.name]
    entries = (
        one for obj in bindings for entry in maps_at(obj, "spec", "bindings") for one in maps_at(entry, "resources")
    )
    applied = {entry.get("name") for entry in entries if entry.get("applied")}
    ours = [name for name, placed in management_objects(state).items() if placed.folder == CRS]
    sets = [
        condition(seen.objects.get(name, {}), "ResourcesApplied") for name in ours if name.kind == "ClusterResourceSet"
    ]
    failure = next((message_of(one) for one in sets if one.get("status") == "False"), "")
    for key, way in state.lock.units.items() if BINDING[1] not in seen.unread else ():
        if way.delivery != "crs":
            continue
        if _payloads(key, cluster.name, ours) <= applied:
            yield Finding(Stage.IN_SYNC, subject_of(key), "")
        elif failure and bindings:
            yield Finding(Stage.FAILING, subject_of(key), f"The ClusterResourceSet says: {failure}")
        else:
            yield Finding(
                Stage.PROGRESSING, subject_of(key), "The ClusterResourceSet has not applied the manifests yet."
            )


def _payloads(key: DeliverableKey, cluster: str, names: list[Identity]) -> set[str]:
    stems = (f"addon-{key.name}", f"{cluster}-addon-{key.name}")
    return {name.name for name in names if name.kind == "ConfigMap" and name.name.partition(".")[0] in stems}


def differences(state: State, seen: Seen) -> Iterator[Finding]:
    """Yield a finding for the objects that differ from git.

    The engine's status is not enough: the engine compares only every few minutes, and there may be no engine.
    """
    found = []
    for name, placed in management_objects(state).items():
        if name.kind in seen.unread:
            continue
        if not (live := seen.objects.get(name)):
            found.append(f"{name.kind} {name.name} is missing.")
        elif fields := list(field_diffs(as_written(live, [placed.body]), placed.body)):
            found.append(f"{name.kind} {name.name} would change: {'; '.join(one.brief() for one in fields[:3])}.")
    yield from (Finding(Stage.DRIFTED, "management cluster", text) for text in found[:_MOST_NAMED])
    if len(found) > _MOST_NAMED:
        more = f"{len(found) - _MOST_NAMED} more objects differ from git. To see them, run: gitops-gen plan --live"
        yield Finding(Stage.DRIFTED, "management cluster", more)
