"""The output that a repository has on disk, and the output of the commits that an engine reports."""

from __future__ import annotations

import functools
from dataclasses import dataclass, field
from pathlib import Path

from gitops_gen.errors import InputError
from gitops_gen.model.layout import RENDERED
from gitops_gen.review.base.commit import Base
from gitops_gen.support import paths
from gitops_gen.support.digests import digest
from gitops_gen.support.programs import git

Files = dict[str, bytes]


@dataclass
class Commits:
    root: Path
    _known: dict[str, Files | None] = field(default_factory=dict)

    @functools.cached_property
    def on_disk(self) -> Files:
        names = [*paths.files_under(self.root, RENDERED), paths.LOCK_FILE]
        return {name: (self.root / name).read_bytes() for name in names if (self.root / name).is_file()}

    @functools.cached_property
    def top(self) -> Path | None:
        return git.work_tree(self.root)

    def at(self, ref: str) -> Files | None:
        """Return the output at the commit `ref`, or None if this clone lacks the commit."""
        if self.top and ref not in self._known:
            base = Base(self.top, ref)
            try:
                self._known[ref] = base.files(base.place_of(self.root))
            except InputError:
                self._known[ref] = None
        return self._known.get(ref)

    def is_as_on_disk(self, ref: str) -> bool:
        """Return whether the commit has the output that is on disk, whatever it changed in other folders."""
        return _digests(self.at(ref) or {}) == _digests(self.on_disk)


def _digests(files: Files) -> dict[str, str]:
    return {name: digest(content) for name, content in files.items() if name.startswith(f"{RENDERED}/")}
