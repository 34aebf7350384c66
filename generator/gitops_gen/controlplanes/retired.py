"""The classes of removed pools, which stay as they were until a later commit.

A ClusterClass cannot drop a class that the live Cluster uses, and the Cluster cannot name a class that
is missing. If one commit did both, a renamed pool would jam the sync.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gitops_gen.errors import InputError, Location, Problem
from gitops_gen.model.build import CLASS, TEMPLATES, Build, Manifest
from gitops_gen.model.history import Copy, History
from gitops_gen.model.layout import MANAGEMENT
from gitops_gen.model.lock import Retired
from gitops_gen.spec import Config
from gitops_gen.state.machines import MOST_CLASSES
from gitops_gen.support import paths, yamlio
from gitops_gen.support.kube.objects import Obj, dig, identity, malformed, maps_at
from gitops_gen.support.kube.templates import is_template, without_hash

_FOLDERS = tuple(f"{MANAGEMENT}/{layer}/" for layer in (TEMPLATES, CLASS))


def find(config: Config, history: History, *, drop: bool) -> Retired:
    """Return the class and the templates of each retired pool.

    With `drop`, the pools that the lock already lists as retired are left out. A pool that this render removes is still
    kept.
    """
    lock = history.lock
    if lock.provider != config.keys["provider"]["name"]:
        return {}
    current = {entry["name"] for entry in config.keys["nodes"] if entry["role"] == "worker"}
    retired = {} if drop else {pool: kept for pool, kept in lock.retired.items() if pool not in current}
    removed, is_lost = set(lock.pools) - current - retired.keys(), True
    for copy in history.copies(_FOLDERS) if removed else ():
        classes, is_whole = _classes_in(copy)
        retired |= {pool: kept for pool, kept in classes.items() if pool in removed}
        removed -= classes.keys()
        is_lost = is_lost and not is_whole  # a patch or a user's blueprint can leave a pool without a class
        if not removed:
            break
    if removed and is_lost and not drop:
        raise InputError(*(_lost(config, pool) for pool in sorted(removed)))
    return dict(sorted(retired.items()))


def keep(build: Build, retired: Retired) -> Build:
    if not retired:
        return build
    deliverable, cluster_class = build.deliverable("management", TEMPLATES), build.only("ClusterClass")
    assert deliverable is not None
    spec = cluster_class.body["spec"]
    entries = [*maps_at(spec, "workers", "machineDeployments"), *(entry for entry, *_ in retired.values())]
    workers = (spec.get("workers") or {}) | {"machineDeployments": sorted(entries, key=lambda e: str(e.get("class")))}
    manifests = list(deliverable.manifests)
    present = {manifest.identity for manifest in manifests}
    for body in (body for _, *templates in retired.values() for body in templates):
        if identity(body) not in present:
            present.add(identity(body))
            manifests.append(
                Manifest(body, Location(paths.LOCK_FILE), stable_name=without_hash(body["metadata"]["name"]))
            )
    with_entries = cluster_class.with_body(cluster_class.body | {"spec": spec | {"workers": workers}})
    build = build.with_warnings(_too_many(build.config, len(entries)))
    return build.with_deliverable(replace(deliverable, manifests=tuple(manifests))).with_replaced(
        cluster_class, with_entries
    )


def _lost(config: Config, pool: str) -> Problem:
    message = (
        f"gitops-gen cannot keep the class of the removed pool {pool}, "
        "because the pool's rendered files are missing or changed"
    )
    hint = (
        f"Put the pool {pool} back and render, then remove it again.\n"
        "If no running cluster has that pool, run: gitops-gen render --drop-retired"
    )
    return config.problem(("nodes",), message, hint)


def _too_many(config: Config, count: int) -> Iterator[Problem]:
    if count > MOST_CLASSES:
        message = f"with those of removed pools there are {count} classes, and Cluster API allows {MOST_CLASSES}"
        hint = (
            "A removed or renamed pool keeps its class in the ClusterClass, so rename fewer pools at a time.\n"
            "When each step has synced, run: gitops-gen render --drop-retired"
        )
        yield config.advice(("nodes",), message, hint)


def _classes_in(copy: Copy) -> tuple[Retired, bool]:
    """Return the classes that have all their templates in `copy`, and whether every file of `copy` could be read."""
    rendered, is_whole = [], True
    for name, content in copy.items():
        try:
            body = None if content is None else yamlio.load(content, name)
        except InputError:
            body = None
        if body is None:
            is_whole = False
        elif not malformed(body):
            rendered.append(body)
    classes: Retired = {}
    for cluster_class in (obj for obj in rendered if obj["kind"] == "ClusterClass"):
        for entry in maps_at(cluster_class, "spec", "workers", "machineDeployments"):
            templates, has_all = _templates_for(entry, rendered)
            if has_all or is_whole:
                classes[str(entry.get("class"))] = [entry, *templates]
    return classes, is_whole


def _templates_for(referrer: Any, rendered: list[Obj]) -> tuple[list[Obj], bool]:
    references = [dig(referrer, part, "templateRef") or {} for part in ("bootstrap", "infrastructure")]
    wanted = {(reference.get("kind"), reference.get("name")) for reference in references}
    found = [obj for obj in rendered if is_template(obj) and (obj["kind"], obj["metadata"]["name"]) in wanted]
    data_names = {dig(obj, "spec", "template", "spec", "dataTemplate", "name") for obj in found} - {None}
    found += [obj for obj in rendered if obj["kind"].endswith("DataTemplate") and obj["metadata"]["name"] in data_names]
    return found, len(found) >= len(wanted) + len(data_names)
