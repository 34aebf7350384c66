"""Every machine that a set of objects declares."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from gitops_gen.spec import Config
from gitops_gen.state.groups import in_topology, plain
from gitops_gen.state.groups.model import Group, Wait
from gitops_gen.state.machines import CONTROL_PLANE, topology_of
from gitops_gen.state.metadata import CLUSTER_API, is_paused
from gitops_gen.support.kube.objects import Obj, dig, identity

__all__ = ["Group", "Wait", "groups_in"]

_CLUSTER = (CLUSTER_API, "Cluster")


def groups_in(side: str, objects: list[Obj], own_cluster: Obj, config: Config) -> Iterator[Group]:
    """Yield the groups of machines that `objects` declare. The objects all go to one cluster.

    The pools of `own_cluster`, which cluster.yaml describes, get short names.
    """
    templates: plain.Templates = {identity(obj)[1:]: obj for obj in objects if obj["kind"].endswith("Template")}
    paused = {identity(obj)[2:] for obj in objects if identity(obj)[:2] == _CLUSTER and is_paused(obj)}
    for obj in objects:
        kind = identity(obj)[:2]
        if kind in plain.KINDS:
            group = plain.group_of(side, obj, templates)
            cluster = (identity(obj).namespace, str(dig(obj, "spec", "clusterName")))
            if short_name := _short_name(obj, own_cluster):
                group = replace(group, pool=short_name)
            yield replace(group, wait=Wait.PAUSED) if cluster in paused else group
        elif kind == _CLUSTER and dig(obj, "spec", "topology"):
            suffix = "" if obj is own_cluster else f" of {identity(obj)}"
            machines, by_class = topology_of(obj, objects), config.origin == "generated"
            yield from in_topology.groups_of(side, machines, config.provider_facts, suffix, by_class=by_class)


def _short_name(obj: Obj, cluster: Obj) -> str:
    """Return the short name of `obj` if it is a pool of this repository's Cluster and that Cluster has no class."""
    _, kind, namespace, name = identity(obj)
    if dig(cluster, "spec", "topology") or namespace != dig(cluster, "metadata", "namespace"):
        return ""
    if kind == "KubeadmControlPlane":
        return CONTROL_PLANE if name == dig(cluster, "spec", "controlPlaneRef", "name") else ""
    noun = {"MachineDeployment": "pool", "MachinePool": "machine pool"}.get(kind)
    return f"{noun} {name}" if noun and dig(obj, "spec", "clusterName") == cluster["metadata"]["name"] else ""
