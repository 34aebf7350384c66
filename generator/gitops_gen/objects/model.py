"""What travels from the objects stage to the files stage."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from gitops_gen.config import Config
from gitops_gen.errors import Location, Problem
from gitops_gen.kube.objects import Identity, Obj, identity
from gitops_gen.lock import ChartPin
from gitops_gen.topology import Topology

Side = Literal["management", "workload"]

# The units that hold the Cluster API objects, in the order in which they must be applied.
TEMPLATES, CLASS, CLUSTER = "templates", "class", "cluster"


@dataclass
class Manifest:
    """One Kubernetes object. Stages replace `body` and never change it in place: bodies may be shared."""

    body: Obj
    origin: Location
    from_chart: bool = False
    patched: bool = False
    stable_name: str = ""  # a template's name before its hash was added
    verbatim: bytes | None = None  # an encrypted file, which must be written byte for byte

    @property
    def identity(self) -> Identity:
        return identity(self.body)


@dataclass(frozen=True)
class Chart:
    """A Helm chart. With no `path` it is only referenced: the engine or Helm fetches it."""

    name: str
    version: str = ""
    repo: str = ""
    path: Path | None = None  # where Helm reads it now
    folder: str = ""  # where the repository has it
    bundled: bool = False

    @property
    def referenced(self) -> bool:
        return self.path is None


@dataclass
class Unit:
    """Objects that are delivered together, from one folder: an add-on, or a Cluster API layer."""

    name: str
    side: Side
    manifests: list[Manifest] = field(default_factory=list)
    delivery: str = "sync"
    depends_on: tuple[str, ...] = ()  # names of units on the same side
    namespace: str = ""
    critical: bool = False  # nodes do not become ready without it: the CNI and the cloud controller
    chart: Chart | None = None
    values: dict[str, Any] = field(default_factory=dict)
    pod_security: str = ""  # the level for its namespace, where the pods in `manifests` do not tell

    @property
    def folder(self) -> str:
        return f"rendered/{self.side}/{self.name}"

    @property
    def objects(self) -> list[Obj]:
        return [manifest.body for manifest in self.manifests]


@dataclass
class Build:
    """One cluster on its way to files. Each side's units are in dependency order."""

    config: Config
    topology: Topology
    units: list[Unit]
    chart_pins: dict[str, ChartPin] = field(default_factory=dict)
    warnings: list[Problem] = field(default_factory=list)

    def side(self, side: Side) -> list[Unit]:
        return [unit for unit in self.units if unit.side == side]

    def unit(self, side: Side, name: str) -> Unit | None:
        return next((unit for unit in self.side(side) if unit.name == name), None)

    def manifests(self, side: Side | None = None) -> Iterator[Manifest]:
        for unit in self.side(side) if side else self.units:
            yield from unit.manifests


@dataclass
class Folder:
    """A folder of output: one file per manifest, and a kustomization.yaml that lists them.

    `bases` are other folders, relative to the repository, that the kustomization also includes.
    """

    path: str
    manifests: list[Manifest]
    bases: tuple[str, ...] = ()


@dataclass
class Output:
    """What delivery decides: folders of objects, and other files by path. `*.sh` is made executable."""

    folders: list[Folder] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
