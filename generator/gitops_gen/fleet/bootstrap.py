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
    """Write the kustomization that lists every rendered cluster of the fleet, whichever run rendered it.

    If that overwrites a hand edit, return the folder that holds a copy of the edit.
    """
    if not fleet.output.is_dir():
        return None
    with files.exclusive(fleet.output):
        changes = _changes(fleet)
        if changes.edited and not force:
            hint = "Move the file elsewhere, or overwrite it with --force."
            raise CheckError(
                Problem("this file differs from what gitops-gen writes", Location(str(fleet.output / FILE)), hint=hint)
            )
        return files.write(fleet.output, changes) if changes else None


def check_bootstrap(fleet: Fleet) -> None:
    if _changes(fleet):
        at = Location(str(fleet.output / FILE))
        raise CheckError(
            Problem("this file's list of clusters is not up to date", at, hint="Run: gitops-gen fleet render")
        )


def _changes(fleet: Fleet) -> files.Changes:
    path = fleet.output / FILE
    names = sorted(member.name for member in fleet.members if (member.root / BOOTSTRAP).is_dir())
    # No lock records this file. It counts as unedited if gitops-gen would write the same for the clusters in it.
    listed = re.findall(rf"([-\w]+)/{BOOTSTRAP}", path.read_text(errors="replace")) if path.is_file() else []
    return files.compare(fleet.output, {FILE: _content(names)}, {FILE: digest(_content(listed))})


def _content(names: list[str]) -> bytes:
    return kustomization([f"{name}/{BOOTSTRAP}" for name in names], keep_order=True)
