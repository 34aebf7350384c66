"""Three-part versions, of Kubernetes and of gitops-gen."""

from __future__ import annotations

import re
from typing import NamedTuple

_VERSION = re.compile(r"[vV]?(0|[1-9][0-9]{0,5})\.(0|[1-9][0-9]{0,5})\.(0|[1-9][0-9]{0,5})")


class Version(NamedTuple):
    major: int
    minor: int
    patch: int

    @classmethod
    def parse(cls, text: str) -> Version:
        """Parse `v1.34.3` or `1.34.3`, and raise ValueError for anything else."""
        if not (match := _VERSION.fullmatch(text)):
            raise ValueError(f"{text} is not a three-part version")
        return cls(*map(int, match.groups()))

    @classmethod
    def of_cluster(cls, text: str) -> Version:
        """Parse a Cluster's version, to which a patch may have added a suffix. An unreadable version is v0.0.0."""
        return cls(*map(int, match.groups())) if (match := _VERSION.match(text)) else cls(0, 0, 0)

    def __str__(self) -> str:
        return f"v{self.major}.{self.minor}.{self.patch}"


OLDEST_KUBERNETES = Version(1, 31, 0)
OLDEST_CLUSTER_API = Version(1, 13, 2)
DEFAULT_KUBERNETES = Version(1, 36, 1)
