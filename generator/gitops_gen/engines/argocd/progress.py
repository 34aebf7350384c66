"""Reading the progress of a sync from the status of an Argo CD Application."""

from __future__ import annotations

import re

from gitops_gen.engines.progress import Progress, Stage
from gitops_gen.support.kube.conditions import message_of
from gitops_gen.support.kube.objects import Obj, dig, map_at, maps_at, texts_at

_UNREGISTERED = re.compile("there are no clusters with this name|unable to find destination server")


def progress_of(live: Obj) -> Progress | None:
    if live["kind"] != "Application":
        return None
    sync = map_at(live, "status", "sync")
    revisions = [str(sync.get("revision")), *texts_at(sync, "revisions")]
    commit = next((one for one in revisions if re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", one)), "")
    return Progress(*_stage(live, sync.get("status")), commit)


def _stage(live: Obj, sync: str | None) -> tuple[Stage, str]:
    operation = map_at(live, "status", "operationState")
    for error in (one for one in maps_at(live, "status", "conditions") if str(one.get("type")).endswith("Error")):
        if _UNREGISTERED.search(message_of(error)):
            return (
                Stage.PROGRESSING,
                "Argo CD does not know the workload cluster yet. A job registers the cluster once its API server runs.",
            )
        return Stage.FAILING, f"Argo CD says: {message_of(error)}"
    if sync != "Synced" and (operation.get("phase") in ("Error", "Failed") or _is_retrying(operation)):
        return Stage.FAILING, f"Argo CD says: {message_of(operation)}"
    if "operation" in live or operation.get("phase") == "Running":
        return Stage.PROGRESSING, "Argo CD is syncing the Application."
    if sync == "OutOfSync":
        differing = [one for one in maps_at(live, "status", "resources") if one.get("status") == "OutOfSync"]
        names = ", ".join(f"{one.get('kind')} {one.get('name')}" for one in differing[:5])
        automated = dig(live, "spec", "syncPolicy", "automated")
        is_healed = isinstance(automated, dict) and automated.get("enabled") is not False
        if is_healed and not all(one.get("requiresPruning") for one in differing):
            return Stage.PROGRESSING, f"Argo CD is about to sync these objects: {names}."
        return Stage.DRIFTED, f"These objects differ from git, and Argo CD will not correct them: {names}."
    if sync != "Synced":
        return Stage.PROGRESSING, "Argo CD has not compared the Application with git yet."
    # The Cluster's own conditions say more than the health of the Application that syncs the Cluster.
    is_addon = dig(live, "spec", "destination", "name") or str(dig(live, "spec", "project")).endswith("-addons")
    health = dig(live, "status", "health", "status") if is_addon else None
    if health in ("Degraded", "Progressing"):
        return (
            Stage.FAILING if health == "Degraded" else Stage.PROGRESSING,
            f"The Application is synced, and its health is {health}.",
        )
    return Stage.IN_SYNC, ""


def _is_retrying(operation: Obj) -> bool:
    return operation.get("phase") == "Running" and bool(operation.get("retryCount"))
