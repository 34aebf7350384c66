"""The clusters that a fleet file no longer lists, each with a plan that says what happens to it."""

from __future__ import annotations

import contextlib
import posixpath
from dataclasses import dataclass
from pathlib import Path

from gitops_gen.blueprint import Blueprint
from gitops_gen.errors import GitopsGenError, InputError
from gitops_gen.fleet.definition import Fleet
from gitops_gen.model.lock import NEWEST_EDITION
from gitops_gen.plan import Change, Level, Plan
from gitops_gen.render import files
from gitops_gen.review.base.commit import Base
from gitops_gen.spec import layers
from gitops_gen.state import Snapshot, machines_of
from gitops_gen.support import paths
from gitops_gen.support.disk import temporary_folder
from gitops_gen.support.programs import git
from gitops_gen.support.words import counted_range

_LIMITS = {str(level): level for level in Level if level > Level.NONE}
_DROPPED = "the fleet file no longer lists the cluster"


@dataclass(frozen=True)
class Dropped:
    name: str
    fleet: Fleet
    ref: str
    deleted_from: tuple[Base, str] | None = None  # the commit and the path that had the folder, if it is deleted

    def plan(self) -> Plan:
        if self.deleted_from:
            base, place = self.deleted_from
            content = base.files(place, ["."])
            with temporary_folder() as folder:
                root = Path(folder)
                inputs = (name for name in content if paths.is_inside(root, name) and not paths.is_generated(name))
                files.write_new(root, {name: content[name] for name in inputs})
                limit = self._limit(root)
            snapshot = Snapshot.of(content)
            cause = "the cluster's folder is deleted, so git no longer describes the cluster, and nothing deletes it"
            note = "To delete the dropped cluster, check out the base, and follow Teardown in the cluster's README.md."
        else:
            root = self.fleet.output / self.name
            snapshot, limit = Snapshot({}), self._limit(root)
            with contextlib.suppress(InputError):  # the cluster must be reported even if its machines cannot be counted
                snapshot = Snapshot.on_disk(root)
            cause = (
                "the cluster's folder stays, but fleet render no longer updates it, "
                "and leaves it out of kustomization.yaml"
            )
            note = "To delete the dropped cluster, follow Teardown in its README.md, and then delete its folder."
        machines = machines_of(snapshot.subject)
        sizes = [group.size for group in machines.groups.values()] if machines else []
        fewest, most = sum(size.min for size in sizes), sum(size.max for size in sizes)
        count = counted_range(fewest, most, "machine") if machines else "its machines"
        effect = f"leaves the fleet, and keeps running with {count}"
        change = Change(Level.DESTRUCTIVE, f"cluster {self.name}", effect, most, [_DROPPED, cause])
        return Plan(
            cluster=self.name,
            base=self.ref,
            changes=[change],
            notes=[note],
            leftovers=[],
            diff=[],
            warnings=[],
            fail_on=limit,
        )

    def _limit(self, root: Path) -> Level:
        """Return the `review.failOn` that the cluster's folder sets, or else the one in the fleet's defaults."""
        sources = [self.fleet.defaults] if self.fleet.defaults else []
        with contextlib.suppress(InputError):
            sources.append(written := layers.read_written(root))
            sources.append(layers.stack(written, root, Blueprint.of(root), NEWEST_EDITION)[0])
        names = (source.text_at("review", "failOn").lower() for source in reversed(sources))
        return next((_LIMITS[name] for name in names if name in _LIMITS), Level.BLOCKED)


def dropped_clusters(fleet: Fleet, ref: str) -> list[Dropped]:
    """Return the dropped clusters whose folders are in the output folder or, in a work tree, were there at `ref`."""
    found = {name: Dropped(name, fleet, ref) for name in fleet.dropped()}
    if base := _shared_base(fleet, ref):
        names, vanished = {member.name for member in fleet.members}, [one for one in base.vanished if one.is_of_fleet]
        # If the whole output folder has moved, the members' old paths show where it was.
        output = base.place_of(fleet.output)
        shared = (member.name for member in fleet.members if not member.has_own_repository)
        arrived = {name for name in shared if not base.has_cluster_at(posixpath.normpath(f"{output}/{name}"))}
        outputs = {output, *(_parent(one.place) for one in vanished if one.name in arrived)}
        for one in vanished:
            name = posixpath.basename(one.place)
            if _parent(one.place) in outputs and name not in names:
                found.setdefault(name, Dropped(name, fleet, ref, (base, one.place)))
    return [found[name] for name in sorted(found)]


def _shared_base(fleet: Fleet, ref: str) -> Base | None:
    if not (top := git.tracking_tree(fleet.output)):
        return None
    # `ref` may exist only in the clusters' own repositories. A cluster that needs it here reports that it is missing.
    with contextlib.suppress(GitopsGenError):
        if (base := Base(top, ref)).commit:
            return base
    return None


def _parent(place: str) -> str:
    return posixpath.dirname(place) or "."
