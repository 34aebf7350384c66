"""The commit that a change starts from."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from gitops_gen.model import lock
from gitops_gen.review.base import commit, moved
from gitops_gen.state import Snapshot
from gitops_gen.support import paths


@dataclass(frozen=True)
class AppliedBase:
    ref: str
    snapshot: Snapshot
    cluster: str  # empty if its lock does not tell

    @classmethod
    def at(cls, root: Path, ref: str) -> AppliedBase:
        name = (lock.read(root) or lock.Lock()).cluster
        files = moved.find_before(commit.Base.around(root, ref), root, name).files
        try:
            cluster = lock.parse(files.get(paths.LOCK_FILE, b"")).cluster
        except lock.DamagedLockError:
            cluster = ""
        return cls(ref, Snapshot.of(files), cluster)

    def why_not_updated(self, cluster: str) -> str:
        """Return why `cluster` would be created rather than updated, or an empty string if it would be updated."""
        if not self.snapshot.folders:
            return f"nothing is rendered in {self.ref}"
        return f"{self.ref} holds another cluster, {self.cluster}" if self.cluster not in ("", cluster) else ""
