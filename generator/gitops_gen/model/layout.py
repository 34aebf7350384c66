"""The folders and files below rendered/."""

from __future__ import annotations

from typing import Literal, NamedTuple

Side = Literal["management", "workload"]  # the cluster that an object goes to
SIDES: tuple[Side, ...] = ("management", "workload")

RENDERED = "rendered"
BOOTSTRAP, GITOPS = f"{RENDERED}/bootstrap", f"{RENDERED}/gitops"
MANAGEMENT, WORKLOAD = f"{RENDERED}/management", f"{RENDERED}/workload"
CRS = f"{MANAGEMENT}/crs"
CELLS = f"{RENDERED}/cells"
INSTALL_SCRIPT = f"{RENDERED}/helm/install.sh"


class DeliverableKey(NamedTuple):
    """The identity of a deliverable. An add-on's name is unique, but both clusters can have `resources/`."""

    side: Side
    name: str

    @property
    def folder(self) -> str:
        return folder_of(self.side, self.name)


def folder_of(side: Side, name: str) -> str:
    """Return the folder of an add-on, of `resources/`, or of a layer of Cluster API objects."""
    return f"{RENDERED}/{side}/{name}"


def side_of(path: str) -> Side:
    """Return the cluster that the objects at `path` go to. The engine's own objects go to the management cluster."""
    return "workload" if path.startswith(f"{WORKLOAD}/") else "management"


def deliverable_at(folder: str) -> DeliverableKey:
    """Return the key of the deliverable in `folder`. Any other folder of the output gives a key that is unused."""
    return DeliverableKey(side_of(folder), "/".join(folder.split("/")[2:]))


def is_engine_folder(path: str) -> bool:
    """Return whether the path is, or is in, a folder of the engine's own objects."""
    return f"{path}/".startswith((f"{BOOTSTRAP}/", f"{GITOPS}/"))


def values_file(addon: str) -> str:
    return f"{RENDERED}/helm/values/{addon}.yaml"
