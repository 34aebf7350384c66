"""The command that deletes an engine's objects, and none of what they synced."""

from __future__ import annotations

from gitops_gen.engines import CONTROLLERS, commands
from gitops_gen.model.layout import BOOTSTRAP
from gitops_gen.state.comparison import Placed
from gitops_gen.support.kube.objects import Identity, identity


def stop_engine(kubectl: list[str], objects: list[Placed]) -> str:
    """Return the command that stops the engine. It deletes the root object first, which would restore the others."""
    roots: list[Identity] = []
    disarming = []
    for controller in CONTROLLERS.values():
        syncing = [one for one in objects if one.body["kind"] == controller.sync_kind]
        roots += [identity(one.body) for one in syncing if one.folder == BOOTSTRAP]
        disarming.append(controller.disarm(kubectl, syncing))
    others = [key for one in objects if (key := identity(one.body)) not in roots]
    return " && ".join(filter(None, [commands.delete(kubectl, roots), *disarming, commands.delete(kubectl, others)]))
