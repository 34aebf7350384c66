"""No engine: the bootstrap folder is all of the management side, for `kubectl apply`."""

from __future__ import annotations

from gitops_gen.delivery.common import BOOTSTRAP, cluster_folders, synced_addons
from gitops_gen.objects import Build, Folder, Output


def add(build: Build, output: Output) -> None:
    bases = (*cluster_folders(output), *(unit.folder for unit in synced_addons(build)))
    output.folders.append(Folder(BOOTSTRAP, [], bases, applied_by_hand=True))
