"""The version and the pools' sizes, which `import` cuts from the objects and each render puts back."""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from gitops_gen.errors import Problem, did_you_mean, raise_if_any
from gitops_gen.model.build import Build, Manifest
from gitops_gen.spec import Config
from gitops_gen.state.machines import autoscale_of
from gitops_gen.support import paths
from gitops_gen.support.kube.cluster_api import AUTOSCALER_MAX, AUTOSCALER_MIN
from gitops_gen.support.kube.names import is_dns_label
from gitops_gen.support.kube.objects import Obj, dig, identity, map_at, maps_at

_PLANE = "control-plane"
_VERSION_HOLDERS = {
    "Cluster": ("spec", "topology"),
    "KubeadmControlPlane": ("spec",),
    "MachineDeployment": ("spec", "template", "spec"),
    "MachinePool": ("spec", "template", "spec"),
}


class _Pool(NamedTuple):
    """An imported pool. `marked` and `sized` are parts of `obj` itself, so editing either edits the object."""

    name: str
    obj: Obj
    marked: Obj  # the map whose `metadata` has the autoscaler's limits
    sized: Obj  # the map that has `replicas`

    @property
    def has_size(self) -> bool:
        return self.sized.get("replicas") is not None or autoscale_of(self.marked) is not None


def version_holders(objects: Iterable[Obj]) -> list[tuple[Obj, Obj]]:
    """Return each object that has a version of Kubernetes, with the map that holds the version."""
    found = ((obj, _VERSION_HOLDERS.get(obj["kind"])) for obj in objects if _is_cluster_api(obj))
    return [(obj, holder) for obj, path in found if path and isinstance(holder := dig(obj, *path), dict)]


def cut(objects: list[Obj]) -> tuple[list[Obj], list[dict[str, Any]]]:
    """Return the objects without their version and sizes, and the entries of `nodes` that have the sizes."""
    objects, entries = copy.deepcopy(objects), []
    for _, holder in version_holders(objects):
        holder.pop("version", None)
    for pool in _pools(objects):
        entry: dict[str, Any] = {"role": _PLANE} if pool.name == _PLANE else {"name": pool.name, "role": "worker"}
        replicas, limits = pool.sized.pop("replicas", None), autoscale_of(pool.marked)
        if limits and limits.max and pool.name != _PLANE:
            entry["autoscale"] = limits._asdict()
            for key in (AUTOSCALER_MIN, AUTOSCALER_MAX):
                del pool.marked["metadata"]["annotations"][key]
        elif replicas is not None:
            entry["replicas"] = replicas
        entries.append(entry)
    return objects, sorted(entries, key=lambda entry: entry["role"])


def restore(config: Config, manifests: list[Manifest]) -> list[Manifest]:
    """Return the manifests with the version and the sizes from cluster.yaml.

    A pool that has a size neither in `nodes` nor in its file counts as removed, and is left out.
    """
    manifests = [one.with_body(copy.deepcopy(one.body)) for one in manifests]
    origin_of = {id(one.body): one for one in manifests}
    objects, problems = [one.body for one in manifests], []
    for obj, holder in version_holders(objects):
        if holder.get("version"):
            message = "kubernetesVersion in cluster.yaml sets the version of this object"
            problems.append(origin_of[id(obj)].problem(message, "Remove the field version from this file."))
        holder["version"] = str(config.version)
    pools = {pool.name: pool for pool in _pools(objects)}
    for index, entry in enumerate(config.keys["nodes"]):
        name, limits = _PLANE if entry["role"] == _PLANE else entry["name"], entry["autoscale"]
        if not (pool := pools.pop(name, None)):
            problems += [_unknown(config, index, name, objects)] if name != _PLANE or entry["replicas"] else []
        elif pool.has_size and (limits or entry["replicas"] is not None):
            message = f"{origin_of[id(pool.obj)].origin.file} also sets the size of this pool"
            problems.append(config.problem(("nodes", index), message, "Remove the size from that file."))
        elif limits:
            metadata = pool.marked["metadata"] = map_at(pool.marked, "metadata")
            marks = {AUTOSCALER_MIN: str(limits["min"]), AUTOSCALER_MAX: str(limits["max"])}
            metadata["annotations"] = map_at(metadata, "annotations") | marks
        elif entry["replicas"] is not None:
            pool.sized["replicas"] = entry["replicas"]
    raise_if_any(problems)
    removed = {id(pool.marked) for pool in pools.values() if not pool.has_size}
    for workers in (map_at(obj, "spec", "topology", "workers") for obj in objects):
        for key in [key for key, entries in workers.items() if isinstance(entries, list) and entries]:
            workers[key] = [entry for entry in workers[key] if id(entry) not in removed]
            if not workers[key]:  # the API server refuses an empty list here
                del workers[key]
    for topology in (map_at(obj, "spec", "topology") for obj in objects):
        for key in (key for key in ("workers", "controlPlane") if topology.get(key) == {}):
            del topology[key]
    return [one for one in manifests if id(one.body) not in removed]


def findings(build: Build) -> Iterator[Problem]:
    config, objects = build.config, [one.body for one in build.manifests("management")]
    has_own_etcd = any(_has_external_etcd(obj.get("spec")) or "patches" in map_at(obj, "spec") for obj in objects)
    for index, entry in enumerate(config.keys["nodes"]):
        replicas = entry["replicas"] if entry["role"] == _PLANE else None
        if replicas == 0 or (replicas and replicas % 2 == 0):
            report = config.advice if replicas and has_own_etcd else config.problem
            message = f"Cluster API refuses {replicas} control-plane machines that each run etcd"
            yield report(("nodes", index, "replicas"), message, "Set replicas to 1, 3 or 5.")


def _has_external_etcd(spec: Any) -> bool:
    kubeadm = dig(spec, "kubeadmConfigSpec") or dig(spec, "template", "spec", "kubeadmConfigSpec")
    return bool(dig(kubeadm, "clusterConfiguration", "etcd", "external"))


def _unknown(config: Config, index: int, name: str, objects: list[Obj]) -> Problem:
    has_class = any(dig(obj, "spec", "topology") for obj in objects)
    lacking = "the Cluster's topology has no pool" if has_class else "there is no MachineDeployment or MachinePool"
    known = did_you_mean(name, (pool.name for pool in _pools(objects) if pool.name != _PLANE))
    hint = f"{known}\nTo add a pool, first copy another pool in that folder, and rename the copy.".lstrip()
    return config.problem(("nodes", index), f"in the folder {paths.IMPORTED}, {lacking} called {name}", hint)


def _is_cluster_api(obj: Obj) -> bool:
    return identity(obj).group.endswith("cluster.x-k8s.io")


def _pools(objects: list[Obj]) -> list[_Pool]:
    """Return the pools that cluster.yaml can size.

    A pool whose name is not a DNS label, or is not unique, keeps its size in its file.
    """
    planes, workers = [], []
    for obj in filter(_is_cluster_api, objects):
        if obj["kind"] == "KubeadmControlPlane":
            planes.append(_Pool(_PLANE, obj, obj, map_at(obj, "spec")))
        elif obj["kind"] in ("MachineDeployment", "MachinePool"):
            workers.append(_Pool(identity(obj).name, obj, obj, map_at(obj, "spec")))
        elif obj["kind"] == "Cluster" and (topology := map_at(obj, "spec", "topology")):
            plane = topology["controlPlane"] = map_at(topology, "controlPlane")
            planes.append(_Pool(_PLANE, obj, plane, plane))
            for field in ("machineDeployments", "machinePools"):
                workers += (_Pool(str(one.get("name")), obj, one, one) for one in maps_at(topology, "workers", field))
    uses = Counter([_PLANE, *(pool.name for pool in workers)])
    return [*planes[:1], *(pool for pool in workers if uses[pool.name] == 1 and is_dns_label(pool.name))]
