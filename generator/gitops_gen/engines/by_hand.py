"""Delivery without an engine: the bootstrap folder lists all of the management cluster, for `kubectl apply`."""

from __future__ import annotations

from gitops_gen.engines.common import cluster_folders, synced_addons
from gitops_gen.engines.manner import Manner
from gitops_gen.engines.reasons import Reason
from gitops_gen.model.build import Build, Folder, Output
from gitops_gen.model.delivered import Permission
from gitops_gen.model.layout import BOOTSTRAP
from gitops_gen.state.comparison import Placed, State
from gitops_gen.support.kube.objects import Obj


class ByHand:
    name = "none"
    decrypts = False

    def emit(self, build: Build, output: Output, _permitted_before: frozenset[Permission]) -> Output:
        bases = (*cluster_folders(output), *(deliverable.folder for deliverable in synced_addons(build)))
        return output.with_folders(Folder(BOOTSTRAP, [], bases, applied_by_hand=True)) if bases else output

    def manner_of(self, _body: Obj) -> Manner:
        return Manner.APPLY

    def why_left(self, _old: Placed, _after: State) -> Reason:
        return Reason("kubectl apply never deletes an object")
