"""The machines that a configuration asks for."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypedDict

from gitops_gen.spec.health import HealthCheck
from gitops_gen.spec.keys import FileKeys, NodeKeys
from gitops_gen.spec.rollout import Rollout
from gitops_gen.support.kube.taints import Taint


class Endpoint(TypedDict):
    host: str
    port: int


class Range(NamedTuple):
    min: int
    max: int


@dataclass(frozen=True)
class Deployment:
    """One MachineDeployment: a pool's share in one zone. It has `replicas` or `autoscale`."""

    name: str
    zone: str | None
    replicas: int | None
    autoscale: Range | None
    cell_labels: dict[str, str] = field(default_factory=dict)
    cell_taints: tuple[Taint, ...] = ()  # the taints of dedicated cells that take only some of the pool's zones


@dataclass(frozen=True)
class Pool:
    """The control plane, or a pool of workers."""

    name: str
    role: str
    index: int  # the pool's position in `nodes`; only templates read it
    replicas: int | None
    autoscale: Range | None
    zones: tuple[str, ...]
    deployments: tuple[Deployment, ...]  # none for the control plane, which spreads itself
    machine: dict[str, Any]
    synced_labels: dict[str, str]  # Cluster API copies these to the Node, in place
    kubelet_labels: dict[str, str]  # the kubelet sets these once, so a change replaces machines
    taints: tuple[Taint, ...]
    kubelet_args: dict[str, str]
    files: list[FileKeys]
    pre_kubeadm_commands: list[str]
    post_kubeadm_commands: list[str]
    health_check: HealthCheck
    rollout: Rollout
    entry: NodeKeys  # the entry of `nodes`; a key that the user's blueprint redefines is unset
    type_labels: dict[str, str]  # a node gets these from its machine's type; only the autoscaler is told
    has_gpus: bool  # as far as its machine's type or capacity tells

    @property
    def is_control_plane(self) -> bool:
        return self.role == "control-plane"

    @property
    def stem(self) -> str:
        """Return the start of the names of this pool's templates."""
        return "control-plane" if self.is_control_plane else f"pool-{self.name}"


@dataclass(frozen=True)
class Cell:
    """A named class of nodes, and what a pod needs to run there."""

    name: str
    label: str
    placement_label: str  # what Cluster API sets: `label` itself, unless features narrow the cell down
    features: list[dict[str, Any]]  # terms of a NodeFeatureRule
    dedicated: bool
    tolerations: tuple[Taint, ...]
    namespaces: tuple[str, ...]  # empty if any namespace may use the cell
    policy: str | None
    deschedules: bool


@dataclass(frozen=True)
class Topology:
    control_plane: Pool
    workers: tuple[Pool, ...]  # sorted by name
    endpoint: Endpoint | None  # a load balancer that the user runs
    etcd: NodeKeys | None  # the `external-etcd` entry
    cells: tuple[Cell, ...] = ()
    retired: tuple[str, ...] = ()  # removed pools whose classes are kept
    upgraded_first: tuple[str, ...] = ()

    @property
    def in_upgrade_order(self) -> list[Pool]:
        """Return the workers in the order for the Cluster's list, which is the order in which Cluster API upgrades."""
        ranks = {name: rank for rank, name in enumerate(self.upgraded_first)}
        return sorted(self.workers, key=lambda pool: ranks.get(pool.name, len(ranks)))

    @property
    def classes(self) -> list[str]:
        """Return the name of every MachineDeployment class, for the selectors of ClusterClass patches."""
        return sorted([*(pool.name for pool in self.workers), *self.retired])

    @property
    def pools(self) -> tuple[Pool, ...]:
        return (self.control_plane, *self.workers)

    @property
    def zones(self) -> list[str]:
        return sorted({zone for pool in self.pools for zone in pool.zones})
