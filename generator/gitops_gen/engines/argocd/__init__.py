"""Argo CD: what it prunes, why it leaves an object behind, and how to remove what it leaves."""

from __future__ import annotations

import json
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from gitops_gen.engines import commands, referenced_charts
from gitops_gen.engines.argocd.objects import REGISTRATION, SYNC_OPTIONS, emit, prunes_addon
from gitops_gen.engines.argocd.progress import progress_of
from gitops_gen.engines.common import engine_namespace
from gitops_gen.engines.manner import Manner
from gitops_gen.engines.protection import sync_options
from gitops_gen.engines.reasons import MARKED, UNSYNCED, Reason
from gitops_gen.engines.referenced_charts import LASTING_OBJECTS
from gitops_gen.model.layout import CRS, DeliverableKey
from gitops_gen.state.comparison import Comparison, Placed, State
from gitops_gen.state.findings import Leftover, subject_of
from gitops_gen.support import yamlio
from gitops_gen.support.kube.hooks import ARGO_HOOK, HELM_HOOK
from gitops_gen.support.kube.objects import Obj, annotations_of, dig, identity, maps_at

_OWNED = Reason("Argo CD never prunes an object that has an owner")
_PRUNING_OFF = Reason("Argo CD prunes nothing of an add-on that is critical or has a referenced chart")
_PRUNE = json.dumps({"operation": {"sync": {"prune": True, "syncOptions": SYNC_OPTIONS}}}, separators=(",", ":"))
_DISARM = '{"metadata":{"finalizers":null,"annotations":{"argocd.argoproj.io/skip-reconcile":"true"}}}'


class ArgoCd:
    name, title = "argocd", "Argo CD"
    decrypts = False
    needs_key_for_ssh = False
    runs_helm = False
    sync_kind = "Application"
    chart_kinds: Mapping[str, Reason | None] = {}
    why_own_is_spared = Reason(
        "the Application of a referenced chart is never pruned",
        "The command stops the chart's sync, and deletes no workload.",
    )

    emit = staticmethod(emit)
    progress_of = staticmethod(progress_of)

    def manner_of(self, body: Obj) -> Manner:
        notes, options = annotations_of(body), sync_options(body)
        if ARGO_HOOK in notes or notes.get(HELM_HOOK, "crd-install") != "crd-install":
            return Manner.HOOK
        if "Replace=true" not in options:  # a server-side apply cannot be forced
            return Manner.APPLY
        is_deleted = "Force=true" in options and body["kind"] not in ("CustomResourceDefinition", "Namespace")
        return Manner.FORCE if is_deleted else Manner.REPLACE

    def spares(self, body: Obj) -> bool:
        return "Prune=false" in sync_options(body)

    def why_left(self, old: Placed, after: State) -> Reason | None:
        if self.spares(old.body):
            return MARKED
        if old.folder == CRS:  # A ClusterResourceSet owns its ConfigMaps, so they are deleted with it.
            return _OWNED if after.snapshot.folder(CRS) and old.body["kind"] == "ConfigMap" else None
        if old.deliverable == REGISTRATION:
            return None
        if not after.syncs(old.deliverable):
            return UNSYNCED
        now = after.lock.units[old.deliverable]
        return None if prunes_addon(is_referenced=now.release is not None, is_critical=now.critical) else _PRUNING_OFF

    def references(self, body: Obj) -> Iterator[tuple[str, Obj]]:
        if body["kind"] == self.sync_kind:
            yield "AppProject", {"name": dig(body, "spec", "project")}

    def secrets_in(self, _body: Obj) -> Iterator[tuple[str, str]]:
        """Yield nothing. Argo CD finds credentials by the repository's address, so no object names them."""
        return iter(())

    def values_in(self, body: Obj, addon: str) -> Iterator[Any]:
        if body["kind"] == self.sync_kind:
            for source in (dig(body, "spec", "source"), *maps_at(body, "spec", "sources")):
                if dig(source, "helm", "releaseName") == addon:
                    yield yamlio.load(str(dig(source, "helm", "values") or ""))

    def uninstall_order(self, state: State) -> list[DeliverableKey]:
        """Return the deliverables in the lock's order, because no Application waits for another."""
        return list(state.lock.units)

    def release_leftovers(self, comparison: Comparison, deliverable: DeliverableKey) -> Iterator[Leftover]:
        was, now = comparison.before.lock.units[deliverable], comparison.after.lock.units.get(deliverable)
        if not now:
            what = (
                f"The objects of {subject_of(deliverable)} keep running, because Argo CD prunes nothing of a "
                "referenced chart. The command renders the chart and deletes its objects, except for its "
                f"{LASTING_OBJECTS}."
            )
            yield Leftover(
                what, referenced_charts.delete_replaceable(comparison, deliverable, self), Leftover.Step.RELEASES
            )
        elif comparison.after.fetcher(deliverable) == self.name and now.is_another_release_than(was):
            application = f"application.argoproj.io/{comparison.config.names.with_cluster(deliverable.name)}"
            patch = ["patch", "--namespace", engine_namespace(comparison.config), application, "--type", "merge"]
            what = (
                f"The old objects of {subject_of(deliverable)} keep running beside the new ones. Once the change has "
                "synced, run the command to make Argo CD prune the old objects, including CRDs and volumes."
            )
            command = shlex.join([*comparison.kubectl("management"), *patch, "--patch", _PRUNE])
            yield Leftover(what, command, Leftover.Step.RELEASES)

    def disarm(self, kubectl: list[str], objects: list[Placed]) -> str:
        """Return a command after which deleting a referenced chart's Application runs none of its delete hooks."""
        return commands.patch(kubectl, [identity(one.body) for one in objects if self.spares(one.body)], _DISARM)

    def teardown(self, _comparison: Comparison, _objects: list[Placed]) -> Iterator[Leftover]:
        """Yield nothing. Argo CD has no releases, because a chart is only a source of an Application."""
        return iter(())
