"""`status`: whether the output on disk has reached the cluster.

The command renders nothing, so a large fleet costs only its requests.
"""

from __future__ import annotations

from pathlib import Path

from gitops_gen.engines.progress import Stage
from gitops_gen.errors import InputError, Problem
from gitops_gen.model.build import LAYERS
from gitops_gen.review.live.commits import Commits
from gitops_gen.review.live.running import anchor_of
from gitops_gen.review.live.status import delivery, machines
from gitops_gen.review.live.status.leftovers import RELEASE, leftovers_of
from gitops_gen.review.live.status.model import Finding, Status
from gitops_gen.state.comparison import State
from gitops_gen.state.findings import subject_of
from gitops_gen.state.live import Seen, Source, wanted_for
from gitops_gen.support.kube.objects import Identity

__all__ = ["Status", "status_of"]


def status_of(root: Path, source: Source) -> Status:
    commits = Commits(root)
    state = State.of(commits.on_disk)
    if not state.machines or state.is_lock_damaged:
        raise InputError(
            Problem(f"the rendered output or the lock in {root} is missing or damaged", hint="Run: gitops-gen render")
        )
    anchor = anchor_of(state)
    seen = _read(source, state, anchor.namespace)
    delivered = [*delivery.of_engine(state, seen, commits), *delivery.of_resource_sets(state, seen, anchor)]
    if anchor not in seen.objects:
        message = f"There is no {anchor}. Check the context, or run: kubectl apply --server-side -k rendered/bootstrap"
        failures = [one for one in delivered if one.stage == Stage.FAILING]
        return Status(
            state.lock.cluster, source.title, [], {}, [*failures, Finding(Stage.ABSENT, "cluster", message)], [], []
        )
    pools, findings = machines.of_cluster(seen.objects[anchor], seen) if state.machines.has_cluster else ([], [])
    findings += [*delivered, *delivery.differences(state, seen)]
    addons = {
        key.name: max((one.stage for one in delivered if one.subject == subject_of(key)), default=None)
        for key in state.lock.units
        if key.name not in LAYERS and key.side == "workload"
    }
    unread = sorted(seen.unread & {body["kind"] for body in state.bodies("management")} - {"Secret"})
    notes = [f"The status leaves out these kinds, which {source.title} lacks: {', '.join(unread)}."] if unread else []
    problems = sorted(dict.fromkeys(one for one in findings if one.stage), key=lambda one: -one.stage)
    return Status(
        state.lock.cluster, source.title, pools, addons, problems, list(leftovers_of(state, seen, anchor)), notes
    )


def _read(source: Source, state: State, namespace: str) -> Seen:
    """Read the live objects.

    Cluster API's kinds are read in the Cluster's version, which may be the only one served.
    """
    assert state.machines is not None
    version, bodies = state.machines.cluster["apiVersion"].partition("/")[2], state.bodies("management")
    groups = [*machines.KINDS] if version else []
    groups += [delivery.BINDING] if any(way.delivery == "crs" for way in state.lock.units.values()) else []
    kinds = [(f"{group}/{version}", kind) for group, kind in groups] + [RELEASE] * (state.lock.engine == "flux")
    made = ((kind, Identity(kind[0].partition("/")[0], kind[1], namespace, "")) for kind in kinds)
    return source.read([*made, *wanted_for(bodies)])
