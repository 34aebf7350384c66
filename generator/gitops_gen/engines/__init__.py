"""The engines: how objects reach their clusters, and which objects stay there after they leave git."""

from __future__ import annotations

from collections.abc import Container

from gitops_gen.engines import crs, helm_steps, protection, sops
from gitops_gen.engines.argocd import ArgoCd
from gitops_gen.engines.by_hand import ByHand
from gitops_gen.engines.flux import Flux
from gitops_gen.engines.interface import Controller, Engine
from gitops_gen.engines.manner import Manner
from gitops_gen.model.build import Build, Folder, Output
from gitops_gen.model.delivered import Permission
from gitops_gen.model.layout import BOOTSTRAP, deliverable_at, values_file
from gitops_gen.model.lock import Lock
from gitops_gen.support.kube.hooks import HELM_HOOK
from gitops_gen.support.kube.objects import Obj, annotations_of

__all__ = ["CHART_KINDS", "CONTROLLERS", "ENGINES", "Controller", "Engine", "deliver", "engine_named", "manner_of"]

CONTROLLERS: dict[str, Controller] = {ArgoCd.name: ArgoCd(), Flux.name: Flux()}
ENGINES: dict[str, Engine] = {**CONTROLLERS, ByHand.name: ByHand()}
CHART_KINDS = {kind: reason for one in CONTROLLERS.values() for kind, reason in one.chart_kinds.items()}


def engine_named(name: str) -> Engine:
    """Return the engine called `name`.

    A missing or salvaged lock names no engine. The result is then `ByHand`, which neither syncs nor prunes.
    """
    return ENGINES.get(name, ENGINES[ByHand.name])


def deliver(build: Build, permitted_before: frozenset[Permission] = frozenset()) -> Output:
    engine = ENGINES[build.config.keys["gitops"]["engine"]]
    sops.check(build, engine)
    build = protection.protect(build)
    folders = (
        Folder(deliverable.folder, deliverable.manifests)
        for deliverable in build.deliverables
        if deliverable.has_folder
    )
    return engine.emit(build, Output((*folders, *crs.folders(build)), helm_steps.files(build)), permitted_before)


def manner_of(body: Obj, folder: str, lock: Lock, files: Container[str]) -> Manner:
    """Return how a change to `body` is applied.

    `body` is in `folder`, which is among the `files` of the render that wrote `lock`.
    """
    deliverable = deliverable_at(folder)
    delivery = lock.units[deliverable].delivery if deliverable in lock.units else "sync"
    if delivery == "crs":
        return Manner.ONCE if body["kind"] in crs.APPLIED_ONCE else Manner.REPLACE
    if delivery == "helm":
        return (
            Manner.HOOK
            if values_file(deliverable.name) in files and HELM_HOOK in annotations_of(body)
            else Manner.APPLY
        )
    return (ByHand() if folder == BOOTSTRAP else engine_named(lock.engine)).manner_of(body)
