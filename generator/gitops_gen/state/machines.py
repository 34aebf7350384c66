"""What Cluster API's topology controller would make of a Cluster, its class and the templates."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from gitops_gen.model.build import CLASS, CLUSTER, LAYERS, Build
from gitops_gen.model.layout import folder_of
from gitops_gen.model.lock import Lock
from gitops_gen.spec.topology import Range
from gitops_gen.state.class_patches import COMPUTED, FLAWS, Place, patched
from gitops_gen.state.subject import Subject
from gitops_gen.support.kube.cluster_api import AUTOSCALER_MAX, AUTOSCALER_MIN, kubeadm_spec
from gitops_gen.support.kube.objects import Obj, dig, identity, map_at, maps_at

MOST_CLASSES = 100  # Cluster API allows no more classes of workers in one ClusterClass
CONTROL_PLANE = "control plane"  # no MachineDeployment can have this name


def autoscale_of(holder: Obj) -> Range | None:
    """Return the autoscaler's limits, from the `metadata` of an object or of an entry in a topology."""
    bounds = [str(dig(holder, "metadata", "annotations", key)) for key in (AUTOSCALER_MIN, AUTOSCALER_MAX)]
    return Range(*map(int, bounds)) if all(bound.isdecimal() for bound in bounds) else None


def size_of(replicas: Any, autoscale: Range | None) -> Range:
    fixed = replicas if isinstance(replicas, int) else 1
    return autoscale or Range(fixed, fixed)


@dataclass(frozen=True)
class MachineGroup:
    """The control plane, a MachineDeployment or a MachinePool. `machine` and `bootstrap` are patched templates."""

    name: str
    pool: str
    entry: Obj  # in the Cluster's topology
    class_entry: Obj
    machine: Obj
    bootstrap: Obj

    @property
    def zone(self) -> str | None:
        return self.entry.get("failureDomain") or self.class_entry.get("failureDomain")

    @property
    def autoscale(self) -> Range | None:
        return autoscale_of(self.entry)

    @property
    def size(self) -> Range:
        return size_of(self.entry.get("replicas"), self.autoscale)

    @property
    def kubeadm(self) -> Obj:
        return kubeadm_spec(self.bootstrap)


@dataclass(frozen=True)
class Machines:
    cluster: Obj
    cluster_class: Obj  # empty if it is not in git
    infrastructure: Obj  # the patched cluster template
    groups: dict[str, MachineGroup]  # the control plane, then the MachineDeployments in the order of an upgrade
    machine_pools: dict[str, MachineGroup]
    version: str

    @property
    def has_cluster(self) -> bool:
        """Whether git has a Cluster. For an existing cluster, `cluster` is only a name, and there are no machines."""
        return "kind" in self.cluster

    @property
    def has_topology(self) -> bool:
        return bool(dig(self.cluster, "spec", "topology"))

    @property
    def name(self) -> str:
        return str(self.cluster["metadata"]["name"])

    @property
    def namespace(self) -> str:
        return identity(self.cluster).namespace if self.has_cluster else ""

    @property
    def control_plane(self) -> MachineGroup:
        return self.groups[CONTROL_PLANE]


def machines_of(subject: Subject, lock: Lock | None = None) -> Machines | None:
    """Return the machines of the Cluster that cluster.yaml describes, or None if the output has no such Cluster.

    Only the lock tells a cluster that never has a class or a Cluster from an output that has lost them.
    """
    cluster, cluster_class = (
        next((m.body for m in subject.cluster_api(kind) if m.origin.file.startswith(f"{folder}/")), None)
        for kind, folder in (
            ("Cluster", folder_of("management", CLUSTER)),
            ("ClusterClass", folder_of("management", CLASS)),
        )
    )
    objects, provider = [m.body for m in subject.management], lock.provider if lock else ""
    if cluster and (cluster_class or provider == "imported"):
        return topology_of(cluster, objects) if dig(cluster, "spec", "topology") else _without_class(cluster, objects)
    if lock and provider == "existing" and not cluster:
        return _without_class({"apiVersion": "", "metadata": {"name": lock.cluster}}, [])
    return None


def _without_class(cluster: Obj, objects: list[Obj]) -> Machines:
    """Return the machines of a Cluster with no class, shaped like a class's so that the same rules can read them."""
    name, namespace = cluster["metadata"]["name"], cluster["metadata"].get("namespace")
    nearby = {identity(obj)[1::2]: obj for obj in objects if identity(obj).namespace == namespace}

    def find(reference: Any) -> Obj:
        return nearby.get((str(dig(reference, "kind")), str(dig(reference, "name"))), {"apiVersion": "", "kind": ""})

    def as_template(obj: Obj) -> Obj:
        return obj | {"kind": obj["kind"] and f"{obj['kind']}Template", "spec": {"template": {"spec": obj.get("spec")}}}

    def workers(kind: str) -> dict[str, MachineGroup]:
        groups = {}
        for (_, pool), obj in nearby.items():
            if obj["kind"] == kind and dig(obj, "spec", "clusterName") == name:
                spec = map_at(obj, "spec", "template", "spec")
                entry = {"metadata": obj["metadata"], "replicas": obj["spec"].get("replicas")}
                parts = (find(spec.get("infrastructureRef")), find(dig(spec, "bootstrap", "configRef")))
                groups[pool] = MachineGroup(pool, pool, entry, {}, *parts)
        return groups

    plane, infrastructure = (find(dig(cluster, "spec", key)) for key in ("controlPlaneRef", "infrastructureRef"))
    holder = dig(plane, "spec", "machineTemplate", "spec") or dig(plane, "spec", "machineTemplate")
    size = {"replicas": dig(plane, "spec", "replicas") if plane["kind"] else 0}
    first = MachineGroup(
        CONTROL_PLANE, CONTROL_PLANE, size, {}, find(dig(holder, "infrastructureRef")), as_template(plane)
    )
    groups = {CONTROL_PLANE: first} | workers("MachineDeployment")
    version = str(dig(plane, "spec", "version") or "")
    return Machines(cluster, {}, as_template(infrastructure), groups, workers("MachinePool"), version)


def machines_in(build: Build) -> Machines:
    """Return the machines of a build, as `machines_of` does for files."""
    layers = (one for one in build.side("management") if one.name in LAYERS)
    return topology_of(build.only("Cluster").body, [manifest.body for one in layers for manifest in one.manifests])


def topology_of(cluster: Obj, objects: list[Obj]) -> Machines:
    """Return the machines of a Cluster that has a topology. Its class and templates are looked up in `objects`."""
    topology = map_at(cluster, "spec", "topology")
    class_name = dig(topology, "classRef", "name") or topology.get("class")
    namespace = dig(topology, "classRef", "namespace") or topology.get("classNamespace") or identity(cluster).namespace
    nearby: dict[tuple[str, ...], Obj] = {
        (obj["apiVersion"], obj["kind"], obj["metadata"]["name"]): obj
        for obj in objects
        if identity(obj).namespace == namespace
    }
    cluster_class = nearby.get((cluster["apiVersion"], "ClusterClass", str(class_name)), {})
    resolver = _Resolver(cluster, map_at(cluster_class, "spec"), nearby)
    plane, entry = map_at(resolver.spec, "controlPlane"), map_at(topology, "controlPlane")
    machine, bootstrap = (
        resolver.template(holder, Place("controlPlane"), entry)
        for holder in (plane.get("machineInfrastructure"), plane)
    )
    groups = {CONTROL_PLANE: MachineGroup(CONTROL_PLANE, CONTROL_PLANE, entry, plane, machine, bootstrap)}
    return Machines(
        cluster,
        cluster_class,
        resolver.template(resolver.spec.get("infrastructure"), Place("infrastructureCluster"), {}),
        groups | resolver.workers("machineDeployment"),
        resolver.workers("machinePool"),
        str(topology.get("version")),
    )


@dataclass(frozen=True)
class _Resolver:
    cluster: Obj
    spec: Obj  # the spec of the ClusterClass
    objects: dict[tuple[str, ...], Obj]  # by apiVersion, kind and name

    def workers(self, kind: str) -> dict[str, MachineGroup]:
        classes = {str(entry.get("class")): entry for entry in maps_at(self.spec, "workers", f"{kind}s")}
        groups = {}
        for entry in maps_at(self.cluster, "spec", "topology", "workers", f"{kind}s"):
            name, pool = str(entry.get("name")), str(entry.get("class"))
            of_class = classes.get(pool, {})
            machine, bootstrap = (
                self.template(of_class.get(part) or dig(of_class, "template", part), Place(f"{kind}Class", pool), entry)
                for part in ("infrastructure", "bootstrap")
            )
            groups[name] = MachineGroup(name, pool, entry, of_class, machine, bootstrap)
        return groups

    def template(self, holder: Any, place: Place, entry: Obj) -> Obj:
        topology = map_at(self.cluster, "spec", "topology")
        reference = map_at(holder, "templateRef") or map_at(holder, "ref")  # the second is v1beta1's
        given = [*maps_at(topology, "variables"), *maps_at(entry, "variables", "overrides")]
        defaults = {
            str(one.get("name")): dig(one, "schema", "openAPIV3Schema", "default")
            for one in maps_at(self.spec, "variables")
        }
        variables = defaults | {str(one.get("name")): one.get("value") for one in given}
        key = tuple(str(reference.get(field)) for field in ("apiVersion", "kind", "name"))
        if key not in self.objects:
            missing = " ".join(key) if reference else f"the class of {place.worker_class or 'the cluster'}"
            unknown = [reference, "", variables]
            return {"apiVersion": "", "kind": "", COMPUTED: [unknown], FLAWS: [f"{missing} is not in git"]}
        builtins = {
            "version": topology.get("version"),
            "replicas": entry.get("replicas"),
            "metadata": [self.cluster["metadata"], entry.get("metadata")],
        }
        patches = maps_at(self.spec, "patches")
        result = patched(self.objects[key], patches, place, variables, builtins)
        if not any("external" in patch for patch in patches):  # an extension declares variables of its own
            for name in sorted(variables.keys() - defaults.keys()):
                result.setdefault(FLAWS, []).append(f"the class declares no variable {name}")
        return result
