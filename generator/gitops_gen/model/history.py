"""What a render keeps from earlier renders, so that a removal can sync."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from gitops_gen.model.lock import Lock

Copy = dict[str, bytes | None]  # files of one earlier render, by path; None for one that is lost or changed


@dataclass(frozen=True)
class History:
    lock: Lock = field(default_factory=Lock)  # the pools, permissions and folders that a cluster may be using
    # Returns every known copy of the files in the given folders. The copy that the cluster most likely runs is first.
    copies: Callable[[tuple[str, ...]], Iterable[Copy]] = lambda _folders: ()
