"""The copies in vendored/ of folders from other git repositories. They are output, and the next render's input."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from gitops_gen.errors import CheckError, InputError, Location, Problem
from gitops_gen.model.lock import Lock, SourcePin
from gitops_gen.spec.layers.git_sources import NOT_VENDORED, GitSource, git_sources
from gitops_gen.support import paths
from gitops_gen.support.digests import as_text, digest
from gitops_gen.support.yamlio import Node

Fetch = Callable[[GitSource], tuple[str, dict[str, bytes]]]  # it returns the tag's commit and the folder's files


@dataclass(frozen=True)
class Vendored:
    files: dict[str, bytes] = field(default_factory=dict)
    pins: dict[str, SourcePin] = field(default_factory=dict)


def copies(root: Path, written: Node, lock: Lock | None, fetch: Fetch | None = None) -> Vendored:
    """Return the copies that the settings ask for. Without `fetch`, each copy must be on disk and match the lock."""
    found, lock = Vendored(), lock or Lock()
    for source in git_sources(written):
        folder, pin = source.folder, lock.sources.get(source.folder)
        pin = pin if pin and (pin.git, pin.ref, pin.path) == (source.git, source.ref, source.path) else None
        files = {name: as_text((root / name).read_bytes()) for name in paths.files_under(root, folder)}
        recorded = {name: known for name, known in lock.files.items() if name.startswith(f"{folder}/")}
        for stranger in sorted(files.keys() - recorded.keys()) if pin else ():
            hint = f"Move the file out of {folder}."
            raise InputError(Problem(f"this file is not part of {source.git}", Location(stranger), hint=hint))
        edited = [name for name, known in recorded.items() if name not in files or digest(files[name]) != known]
        if not pin or edited:
            pin, files = _fetched(source, pin, edited, fetch)
        found.files.update(files)
        found.pins[folder] = pin
    return found


def _fetched(
    source: GitSource, pin: SourcePin | None, edited: list[str], fetch: Fetch | None
) -> tuple[SourcePin, dict[str, bytes]]:
    if not fetch and pin:
        hint = "Make the change in that repository, and restore the copy with: gitops-gen vendor --force"
        raise InputError(Problem(f"this file differs from the one in {source.git}", Location(edited[0]), hint=hint))
    if not fetch:
        raise InputError(source.node.problem(f"the tag {source.ref} of {source.git} is not vendored yet", NOT_VENDORED))
    commit, files = fetch(source)
    if pin and commit != pin.commit:
        message = f"the tag {source.ref} has moved from the commit {pin.commit[:8]} to {commit[:8]}"
        hint = (
            f"Find out why the tag moved. To accept the new commit, remove {source.folder} from sources in the lock, "
            "and then run: gitops-gen vendor"
        )
        raise CheckError(source.node.problem(message, hint, ("ref",)))
    named = {f"{source.folder}/{name}": as_text(content) for name, content in files.items()}
    for name in (name for name in named if not paths.is_generated(paths.check_utf8(name))):
        raise InputError(source.node.problem(f"this folder has a file whose path gitops-gen cannot write: {name}"))
    return SourcePin(source.git, source.ref, source.path, commit), named
