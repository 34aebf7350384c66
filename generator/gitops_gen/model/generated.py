"""What a render would write."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from gitops_gen.errors import Problem
from gitops_gen.model.build import Build, Output
from gitops_gen.model.lock import Lock
from gitops_gen.spec.accepted import Sifted, sift


@dataclass(frozen=True)
class Generated:
    build: Build
    output: Output
    files: dict[str, bytes]  # including the lock
    lock: Lock
    previous: Lock | None

    @property
    def sifted(self) -> Sifted:
        return sift(self.build.warnings, self.build.config.source)

    @property
    def warnings(self) -> list[Problem]:
        """The warnings to show. `build.warnings` has no ids, and still holds the accepted warnings."""
        return self.sifted.to_tell

    def with_warnings(self, warnings: Iterable[Problem]) -> Generated:
        return replace(self, build=self.build.with_warnings(warnings))
