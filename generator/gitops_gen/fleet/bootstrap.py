"""The kustomization at the top of the output folder, with which one `kubectl apply -k` bootstraps the fleet."""

from __future__ import annotations

import re
from pathlib import Path

from gitops_gen.errors import CheckError, Location, Problem
from gitops_gen.fleet.definition import Fleet
from gitops_gen.model.layout import BOOTSTRAP
from gitops_gen.render import files
from gitops_gen.render.files.layout import kustomization
from gitops_gen.support.digests import digest

FILE = "kustomization.yaml"


def write_bootstrap(fleet: Fleet, *, force: bool = False) -> Path | None:
    """List every cluster of the fleet that is rendered, whichever run rendered it. Return where a hand edit is kept."""
    if not fleet.output.is_dir():
        return None
    with files.exclusive(fleet.output):
        changes = _changes(fleet)
        if changes.edited and not force:
            hint = "move it away, or overwrite it with --force"
            raise CheckError(
                Problem("this is not as gitops-gen wrote it", Location(str(fleet.output / FILE)), hint=hint)
            )
        return files.write(fleet.output, changes) if changes else None


def check_bootstrap(fleet: Fleet) -> None:
    if _changes(fleet):
        at = Location(str(fleet.output / FILE))
        raise CheckError(
            Problem("this list of the clusters is not up to date", at, hint="run: gitops-gen fleet render")
        )


def _changes(fleet: Fleet) -> files.Changes:
    path = fleet.output / FILE
    names = sorted(member.name for member in fleet.members if (member.root / BOOTSTRAP).is_dir())
    # No lock records this file. It is ours if it is what we would write for the clusters that it lists.
    listed = re.findall(rf"([-\w]+)/{BOOTSTRAP}", path.read_text(errors="replace")) if path.is_file() else []
    return files.compare(fleet.output, {FILE: _content(names)}, {FILE: digest(_content(listed))})


def _content(names: list[str]) -> bytes:
    return kustomization([f"{name}/{BOOTSTRAP}" for name in names], keep_order=True)
