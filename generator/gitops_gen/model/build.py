"""The values that the pipeline turns into a cluster's files. None is changed in place: each stage returns a new one."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from gitops_gen.errors import Advice, Location, Problem
from gitops_gen.model.delivered import Permission
from gitops_gen.model.layout import DeliverableKey, Side, folder_of
from gitops_gen.spec import Config
from gitops_gen.spec.cluster import ClusterSpec
from gitops_gen.support.charts import Chart
from gitops_gen.support.kube.hooks import Hook
from gitops_gen.support.kube.objects import Identity, Obj, identity
from gitops_gen.support.paths import CONFIG_FILE

# The deliverables that hold the Cluster API objects, in the order in which they must be applied.
TEMPLATES, CLASS, CLUSTER = LAYERS = "templates", "class", "cluster"
RESOURCES = "resources"  # the user's own manifests, for either cluster


@dataclass(frozen=True)
class Manifest:
    """One Kubernetes object. Its `body` may be shared with other clusters, so it must not be edited."""

    body: Obj
    origin: Location
    from_chart: bool = False
    patched_by: Location | None = None  # the user's last patch that changed it
    stable_name: str = ""  # a template's name before its hash was added
    verbatim: bytes | None = None  # an encrypted file, which must be written byte for byte
    hook: Hook | None = None  # when Helm creates it, if it is a hook of its chart

    @functools.cached_property
    def identity(self) -> Identity:
        return identity(self.body)

    def with_body(self, body: Obj) -> Manifest:
        return self if body is self.body else replace(self, body=body)

    def problem(self, message: str, hint: str = "") -> Problem:
        at, stable = self.patched_by or self.origin, self.identity._replace(name=self.stable_name or self.identity.name)
        is_ours = at.file.startswith("<")  # a built-in file, so the user can only change cluster.yaml
        return Problem(message, Location(CONFIG_FILE) if is_ours else at, str(stable), hint)

    def advice(self, message: str, hint: str = "") -> Advice:
        return Advice(**vars(self.problem(message, hint)))


class SecretKey(NamedTuple):
    name: str
    key: str


@dataclass(frozen=True)
class Deliverable:
    """Objects that are delivered together, from one folder: an add-on, or a Cluster API layer."""

    name: str
    side: Side
    manifests: tuple[Manifest, ...] = ()
    delivery: str = "sync"
    depends_on: tuple[str, ...] = ()  # names of deliverables for the same cluster
    namespace: str = ""
    critical: bool = False  # nodes do not become ready without it: the CNI and the cloud controller
    chart: Chart | None = None
    values: dict[str, Any] = field(default_factory=dict)
    secret_values: tuple[SecretKey, ...] = ()  # more values, which the engine reads for a referenced chart
    login: str = ""  # the Secret with which the engine fetches a referenced chart
    is_awaited: bool | None = None  # whether later deliverables wait for its pods; None lets the delivery decide
    pod_security: str = ""  # the level for its namespace, if the pods in `manifests` do not determine it
    autoscaled: tuple[Identity, ...] = ()  # workloads whose live replicas the engine must keep

    @property
    def key(self) -> DeliverableKey:
        return DeliverableKey(self.side, self.name)

    @property
    def folder(self) -> str:
        return folder_of(self.side, self.name)

    @property
    def referenced_chart(self) -> Chart | None:
        return self.chart if self.chart and self.chart.referenced else None

    @property
    def has_folder(self) -> bool:
        """Whether it gets a folder. With no chart even an empty folder is synced, so that its last object is pruned."""
        return bool(self.manifests) or not self.chart

    def can_change(self, manifest: Manifest) -> bool:
        """Return whether an edit of the manifest would arrive: it is not encrypted, nor rendered again by Helm."""
        return manifest.verbatim is None and not (manifest.from_chart and self.delivery == "helm")


@dataclass(frozen=True)
class Build:
    """One cluster's deliverables before they become files. Those of each target cluster are in dependency order."""

    spec: ClusterSpec
    deliverables: tuple[Deliverable, ...]
    warnings: tuple[Problem, ...] = ()

    @property
    def config(self) -> Config:
        return self.spec.config

    @functools.cached_property
    def needed_by_nodes(self) -> set[DeliverableKey]:
        """The critical deliverables, and every deliverable that they depend on."""
        needed: set[DeliverableKey] = set()
        for one in reversed(self.deliverables):
            if one.critical or one.key in needed:
                needed.update(DeliverableKey(one.side, name) for name in (one.name, *one.depends_on))
        return needed

    def with_deliverable(self, deliverable: Deliverable) -> Build:
        """Return the build with `deliverable` in place of the one with the same key, or else at the end."""
        deliverables = {one.key: one for one in (*self.deliverables, deliverable)}
        return replace(self, deliverables=tuple(deliverables.values()))

    def with_manifests(self, change: Callable[[Deliverable, Manifest], Manifest]) -> Build:
        """Return the build with each manifest replaced by what `change` returns for it."""
        deliverables = []
        for deliverable in self.deliverables:
            manifests = tuple(change(deliverable, manifest) for manifest in deliverable.manifests)
            is_same = all(map(operator.is_, manifests, deliverable.manifests))
            deliverables.append(deliverable if is_same else replace(deliverable, manifests=manifests))
        return replace(self, deliverables=tuple(deliverables))

    def with_replaced(self, old: Manifest, new: Manifest) -> Build:
        return self.with_manifests(lambda _, manifest: new if manifest is old else manifest)

    def with_warnings(self, warnings: Iterable[Problem]) -> Build:
        return replace(self, warnings=(*self.warnings, *warnings))

    def side(self, side: Side) -> list[Deliverable]:
        return [deliverable for deliverable in self.deliverables if deliverable.side == side]

    def deliverable(self, side: Side, name: str) -> Deliverable | None:
        return next((deliverable for deliverable in self.side(side) if deliverable.name == name), None)

    def only(self, kind: str) -> Manifest:
        """Return the manifest of the Cluster or of the ClusterClass."""
        deliverable = self.deliverable("management", {"Cluster": CLUSTER, "ClusterClass": CLASS}[kind])
        assert deliverable is not None
        return next(manifest for manifest in deliverable.manifests if manifest.body["kind"] == kind)

    def manifests(self, side: Side | None = None) -> Iterator[Manifest]:
        for deliverable in self.side(side) if side else self.deliverables:
            yield from deliverable.manifests


@dataclass(frozen=True)
class Folder:
    """A folder of output: one file per manifest, and a kustomization.yaml that lists them.

    `bases` are other folders, relative to the repository, that the kustomization also includes.
    """

    path: str
    manifests: Sequence[Manifest]
    bases: tuple[str, ...] = ()
    applied_by_hand: bool = False  # kubectl must then keep the order of the kustomization


@dataclass(frozen=True)
class Output:
    """The result of delivery: folders of objects, and other files by path. `*.sh` is made executable."""

    folders: tuple[Folder, ...] = ()
    files: dict[str, str] = field(default_factory=dict)
    permitted: frozenset[Permission] = frozenset()  # what the engine's projects allow

    def with_folders(self, *folders: Folder) -> Output:
        """Return the output with each folder in place of the one with the same path, or else at the end."""
        return replace(self, folders=tuple({one.path: one for one in (*self.folders, *folders)}.values()))
