"""The two states that a plan's rules look at."""

from __future__ import annotations

import functools
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from gitops_gen.model import lock
from gitops_gen.model.build import TEMPLATES, Manifest
from gitops_gen.model.layout import (
    CRS,
    SIDES,
    DeliverableKey,
    Side,
    deliverable_at,
    folder_of,
    is_engine_folder,
    side_of,
    values_file,
)
from gitops_gen.spec import Config
from gitops_gen.state import Machines, Snapshot, machines_of
from gitops_gen.state.diff import ObjectDiff, field_diffs
from gitops_gen.state.groups import Group, groups_in, in_topology
from gitops_gen.state.groups.pools import ComparedPool, paired
from gitops_gen.state.machines import topology_of
from gitops_gen.state.metadata import CLUSTER_API, is_under
from gitops_gen.support import paths, yamlio
from gitops_gen.support.kube.objects import Identity, Obj, identity, is_encrypted, with_metadata
from gitops_gen.support.kube.templates import is_template, without_hash
from gitops_gen.support.kube.version import Version

Key = tuple[Side, Identity]


class Placed(NamedTuple):
    body: Obj
    folder: str

    @property
    def is_hashed(self) -> bool:
        """Whether it is a template whose name ends in a hash of its spec."""
        return self.folder == folder_of("management", TEMPLATES) and is_template(self.body)

    @property
    def deliverable(self) -> DeliverableKey:
        return deliverable_at(self.folder)

    @property
    def belongs_to_engine(self) -> bool:
        return is_engine_folder(self.folder)


@dataclass(frozen=True)
class State:
    snapshot: Snapshot
    lock: lock.Lock
    machines: Machines | None
    is_lock_damaged: bool

    @classmethod
    def of(cls, files: dict[str, bytes]) -> State:
        snapshot = Snapshot.of(files)
        try:
            record = lock.parse(files.get(paths.LOCK_FILE, b""))
        except lock.DamagedLockError:
            return cls(snapshot, lock.Lock(), machines_of(snapshot.subject), is_lock_damaged=True)
        return cls(snapshot, record, machines_of(snapshot.subject, record), is_lock_damaged=False)

    def with_scopes_of(self, other: State) -> State:
        """Return this state without the namespace of each object that has none in `other`.

        The API server never stored the namespace of such an object.
        """
        unscoped = {key for key in other.objects.keys() - self.objects.keys() if not key[1].namespace}
        strays = {
            (side, name)
            for side, name in self.objects.keys() - other.objects.keys()
            if (key := (side, name._replace(namespace=""))) in unscoped and not is_encrypted(other.objects[key].body)
        }
        if not strays:
            return self

        def placed(side: Side, manifest: Manifest) -> Manifest:
            is_stray = (side, manifest.identity) in strays
            return manifest.with_body(with_metadata(manifest.body, namespace="")) if is_stray else manifest

        folders = [
            replace(folder, manifests=[placed(side_of(folder.path), manifest) for manifest in folder.manifests])
            for folder in self.snapshot.folders
        ]
        return replace(self, snapshot=replace(self.snapshot, folders=folders))

    def bodies(self, side: Side) -> list[Obj]:
        return [one.body for key, one in self.objects.items() if key[0] == side]

    def is_installed_by_script(self, deliverable: DeliverableKey) -> bool:
        """Return whether install.sh installs the deliverable with Helm, which deletes what an upgrade drops."""
        return self.lock.units[deliverable].delivery == "helm" and values_file(deliverable.name) in self.snapshot.files

    def syncs(self, deliverable: DeliverableKey) -> bool:
        """Return whether the deliverable has a folder that the engine syncs."""
        way = self.lock.units.get(deliverable)
        return way is not None and way.delivery == "sync" and self.snapshot.folder(deliverable.folder) is not None

    def fetcher(self, deliverable: DeliverableKey) -> str:
        """Return the name of the engine that fetches the deliverable's referenced chart, or "" if none does."""
        way = self.lock.units.get(deliverable)
        return self.lock.engine if way and way.release and way.delivery == "sync" else ""

    @functools.cached_property
    def objects(self) -> dict[Key, Placed]:
        return {
            (side_of(folder.path), m.identity): Placed(m.body, folder.path)
            for folder in self.snapshot.folders
            for m in folder.manifests
        }

    @functools.cached_property
    def readable(self) -> dict[Key, Obj]:
        """The objects for a plan's diff: with Helm's values, and without hashes or ClusterResourceSet payloads."""
        templates = (one.body for one in self.objects.values() if one.is_hashed)
        stable = {name: without_hash(name) for name in (body["metadata"]["name"] for body in templates)}
        bodies = (
            (side, _without_hashes(one.body, stable) if side == "management" or "spec" in one.body else one.body)
            for (side, (_, kind, _, _)), one in self.objects.items()
            if not (one.folder == CRS and kind == "ConfigMap")
        )
        found = {(side, identity(body)): body for side, body in bodies}
        for deliverable, delivered in self.lock.units.items():
            if delivered.release and (values := self.snapshot.files.get(values_file(deliverable.name))):
                found["workload", Identity("", "Values", "", deliverable.name)] = yamlio.load(values) or {}
        return found


@dataclass(frozen=True)
class Comparison:
    """The states before and after a change. Rules run only when both states have a Cluster of the same name."""

    before: State
    after: State
    config: Config

    @property
    def old(self) -> Machines:
        assert self.before.machines is not None
        return self.before.machines

    @property
    def new(self) -> Machines:
        assert self.after.machines is not None
        return self.after.machines

    def kubectl(self, side: Side) -> list[str]:
        """Return the start of a kubectl command for the management cluster or the workload cluster."""
        is_remote = side == "workload" and self.config.names.kubeconfig_secret
        return ["kubectl", *(["--kubeconfig", f"{self.new.name}.kubeconfig"] if is_remote else [])]

    def is_cluster_api(self, key: Key) -> bool:
        """Return whether the object is Cluster API's or a provider's."""
        of_provider = self.config.provider_facts["apiGroups"] if key[0] == "management" else []
        return is_under(key[1].group, [CLUSTER_API, *of_provider])

    def running_minor(self, side: Side) -> int | None:
        """Return the minor version that a cluster runs before the change. That of a management cluster is not known."""
        if side == "management":
            return None
        # The output of an existing cluster holds no version.
        return Version.of_cluster(self.old.version).minor or self.config.version.minor

    @property
    def next_minor(self) -> int | None:
        """The minor version that the cluster moves up to, if it moves up by exactly one."""
        before, after = (Version.of_cluster(machines.version).minor for machines in (self.old, self.new))
        return after if after == before + 1 else None

    @property
    def touches_cluster_api(self) -> bool:
        return any(self.is_cluster_api(key) for key, _, _ in self.altered)

    @property
    def is_another_provider(self) -> bool:
        kinds = (self.old.infrastructure["kind"], self.new.infrastructure["kind"])
        return all(kinds) and kinds[0] != kinds[1]

    @functools.cached_property
    def pools(self) -> list[ComparedPool]:
        """The pools before and after, paired up. There are none for a new provider, which is blocked as a whole."""
        if self.is_another_provider or not self.touches_cluster_api:
            return []
        return paired(self._groups(self.before, self.old.cluster), self._groups(self.after, self.new.cluster))

    @functools.cached_property
    def halfway(self) -> dict[tuple[str, ...], Group]:
        """The groups at the moment when the new class has synced, and the new Cluster has not."""
        if not self.old.has_topology:
            return {}
        machines = topology_of(self.old.cluster, self.after.bodies("management"))
        return {group.key: group for group in in_topology.groups_of("management", machines, self.config.provider_facts)}

    def _groups(self, state: State, cluster: Obj) -> list[Group]:
        return [group for side in SIDES for group in groups_in(side, state.bodies(side), cluster, self.config)]

    @functools.cached_property
    def diff(self) -> list[ObjectDiff]:
        before, after = self.before.readable, self.after.readable
        found = [ObjectDiff(*key, "added", []) for key in after.keys() - before.keys()]
        found += [ObjectDiff(*key, "removed", []) for key in before.keys() - after.keys()]
        for key in before.keys() & after.keys():
            if fields := list(field_diffs(before[key], after[key])):
                found.append(ObjectDiff(*key, "changed", fields))
        return sorted(found, key=lambda one: (one.side, one.identity[1:], one.identity.group))

    @functools.cached_property
    def diff_of(self) -> dict[tuple[str, Identity], ObjectDiff]:
        return {(one.side, one.identity): one for one in self.diff}

    @functools.cached_property
    def altered(self) -> list[tuple[Key, Placed | None, Placed | None]]:
        """Each object that is added, removed or changed, with what it was and what it becomes."""
        before, after = self.before.objects, self.after.objects
        pairs = ((key, before.get(key), after.get(key)) for key in sorted(before.keys() | after.keys()))
        return [(key, old, new) for key, old, new in pairs if not (old and new and old.body == new.body)]


def _without_hashes(data: Any, stable: dict[str, str]) -> Any:
    if isinstance(data, dict):
        return {key: _without_hashes(value, stable) for key, value in data.items() if not key.startswith("checksum/")}
    if isinstance(data, list):
        return [_without_hashes(item, stable) for item in data]
    return stable.get(data, data) if isinstance(data, str) else data
