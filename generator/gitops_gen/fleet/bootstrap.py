"""The kustomization at the top of the output folder, with which one `kubectl apply -k` bootstraps the fleet."""

from __future__ import annotations

import re

from gitops_gen import files
from gitops_gen.cache import write_atomically
from gitops_gen.delivery.common import BOOTSTRAP
from gitops_gen.errors import CheckError, Location, Problem
from gitops_gen.files.layout import kustomization
from gitops_gen.fleet.definition import Fleet


def write_bootstrap(fleet: Fleet, *, force: bool = False) -> None:
    """It lists every cluster of the fleet that is rendered, whichever run rendered it."""
    if not fleet.output.is_dir():
        return
    path = fleet.output / "kustomization.yaml"
    with files.exclusive(fleet.output):
        names = sorted(member.name for member in fleet.members if (member.root / BOOTSTRAP).is_dir())
        wanted = _content(names)
        found = path.read_bytes().replace(b"\r\n", b"\n") if path.exists() else None
        if (
            found is not None
            and not force
            and found != _content(re.findall(rf"([-\w]+)/{BOOTSTRAP}", found.decode(errors="replace")))
        ):
            hint = "move it away, or overwrite it with --force"
            raise CheckError(Problem("this is not as gitops-gen wrote it", Location(str(path)), hint=hint))
        if found != wanted:
            write_atomically(path, wanted)


def _content(names: list[str]) -> bytes:
    return kustomization([f"{name}/{BOOTSTRAP}" for name in names], keep_order=True)
