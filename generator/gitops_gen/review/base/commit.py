"""The commit that a plan compares with, and the clusters' folders in it.

A place is a folder's path from the top of the work tree, which is itself `.`.
"""

from __future__ import annotations

import functools
import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from gitops_gen.errors import InputError, Problem
from gitops_gen.model.layout import RENDERED
from gitops_gen.support import paths
from gitops_gen.support.programs import git

_CLUSTER = re.compile(rb"""^cluster: ["']?([-\w.]+)""", re.MULTILINE)


class Vanished(NamedTuple):
    """A cluster's folder that the commit has, and the work tree no longer has."""

    place: str
    name: str
    is_of_fleet: bool


@dataclass(frozen=True)
class Base:
    """The base commit and its work tree. An instance caches what it has read, so make a new one for each run."""

    top: Path
    ref: str

    @classmethod
    def around(cls, folder: Path, ref: str) -> Base:
        if not (top := git.work_tree(folder)):
            hint = "A plan compares with a commit. Run git init, and commit the rendered files."
            raise InputError(Problem(f"{folder} is not in a git repository", hint=hint))
        return cls(top, ref)

    @functools.cached_property
    def commit(self) -> str:
        return git.commit_named(self.top, self.ref)

    def place_of(self, folder: Path) -> str:
        return folder.resolve().relative_to(self.top).as_posix()

    def files(self, place: str, names: Sequence[str] = (RENDERED, paths.LOCK_FILE)) -> dict[str, bytes]:
        """Return the commit's files at or below `names` in a folder, keyed by their paths from that folder."""
        if not self.commit:
            return {}
        prefix = "" if place == "." else f"{place}/"
        blobs = git.blobs_at(self.top, self.commit, [posixpath.normpath(prefix + name) for name in names])
        return git.contents(self.top, {name.removeprefix(prefix): blob for name, blob in blobs.items()}, self.ref)

    def has_cluster_at(self, place: str) -> bool:
        return bool(self.commit) and place in _clusters_at(self.top, self.commit)

    @functools.cached_property
    def present(self) -> list[str]:
        """The places in the work tree that have a cluster.yaml now."""
        return [posixpath.dirname(path) or "." for path in git.files_named(self.top, paths.CONFIG_FILE)]

    @functools.cached_property
    def vanished(self) -> list[Vanished]:
        clusters = _clusters_at(self.top, self.commit) if self.commit else {}
        gone = {place for place in clusters if not (self.top / place / paths.CONFIG_FILE).exists()}
        if gone:
            gone -= set(self.present)  # a sparse checkout hides these folders, but has not removed them
        locks = git.contents(self.top, {place: clusters[place][paths.LOCK_FILE] for place in sorted(gone)}, self.ref)
        return [
            Vanished(place, cluster_in(lock), paths.INHERITED_FILE in clusters[place]) for place, lock in locks.items()
        ]


def cluster_in(lock: bytes) -> str:
    """Return the cluster's name from a lock. Only that line is read, so damage elsewhere does not matter."""
    return found[1].decode() if (found := _CLUSTER.search(lock)) else ""


@functools.lru_cache(maxsize=8)
def _clusters_at(top: Path, commit: str) -> dict[str, dict[str, bytes]]:
    """Return the blob ids of cluster.yaml, the lock and inherited.yaml, for each place that has the first two."""
    folders: dict[str, dict[str, bytes]] = {}
    for path, blob in git.blobs_at(top, commit).items():
        place, _, name = path.rpartition("/")
        if name in (paths.CONFIG_FILE, paths.LOCK_FILE, paths.INHERITED_FILE):
            folders.setdefault(place or ".", {})[name] = blob
    return {place: blobs for place, blobs in folders.items() if blobs.keys() >= {paths.CONFIG_FILE, paths.LOCK_FILE}}
