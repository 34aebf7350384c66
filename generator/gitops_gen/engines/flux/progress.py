"""Reading the progress of a sync from the status of a Flux object."""

from __future__ import annotations

from gitops_gen.engines.progress import Progress, Stage
from gitops_gen.support.kube.conditions import condition, is_true, message_of
from gitops_gen.support.kube.objects import Obj, dig

_KINDS = ("GitRepository", "HelmRelease", "HelmRepository", "Kustomization")
# A health check that times out is tried again, and what it waits for has a status of its own.
_WAITING = (
    "ArtifactFailed",
    "DependencyNotReady",
    "HealthCheckCanceled",
    "HealthCheckFailed",
    "Progressing",
    "SourceNotReady",
)


def progress_of(live: Obj) -> Progress | None:
    if live["kind"] not in _KINDS or dig(live, "spec", "type") == "oci":  # no controller looks at an OCI repository
        return None
    ready = condition(live, "Ready")
    commit = str(dig(live, "status", "lastAppliedRevision") or "").rpartition(":")[2]
    if dig(live, "spec", "suspend"):
        return Progress(Stage.HELD, f"The {live['kind']} is suspended. Resume it with flux resume.", commit)
    if is_true(live, "Drifted"):
        return Progress(Stage.DRIFTED, f"Flux says: {message_of(condition(live, 'Drifted'))}")
    if ready.get("status") == "True":
        return Progress(Stage.IN_SYNC, "", commit)
    stage = (
        Stage.FAILING if ready.get("status") == "False" and ready.get("reason") not in _WAITING else Stage.PROGRESSING
    )
    message = f"Flux says: {message_of(ready)}" if ready else f"Flux has not reconciled the {live['kind']} yet."
    return Progress(stage, message, commit)
