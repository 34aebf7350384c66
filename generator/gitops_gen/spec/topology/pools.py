"""The derivation of pools from the entries of `nodes`."""

from __future__ import annotations

from gitops_gen.spec import Config, machine_types
from gitops_gen.spec.health import health_check
from gitops_gen.spec.keys import NodeKeys
from gitops_gen.spec.pools import deployment_name, split_endpoint
from gitops_gen.spec.rollout import rollout_of
from gitops_gen.spec.topology.model import Deployment, Endpoint, Pool, Range, Topology
from gitops_gen.support.kube.node_labels import is_synced
from gitops_gen.support.kube.objects import dig
from gitops_gen.support.kube.taints import Taint


def derive_pools(config: Config) -> Topology:
    entries = list(enumerate(config.keys["nodes"]))
    by_role = {entry["role"]: entry for _, entry in entries}
    pools = [_pool(config, index, entry) for index, entry in entries if not entry["role"].startswith("external-")]
    return Topology(
        control_plane=next(pool for pool in pools if pool.is_control_plane),
        workers=tuple(sorted((pool for pool in pools if not pool.is_control_plane), key=lambda pool: pool.name)),
        endpoint=_endpoint(by_role.get("external-load-balancer")),
        etcd=by_role.get("external-etcd"),
        upgraded_first=tuple(config.keys["upgrade"]["order"]),
    )


def _endpoint(entry: NodeKeys | None) -> Endpoint | None:
    if not (entry and entry["endpoint"]):
        return None
    host, port = split_endpoint(entry["endpoint"])
    return {"host": host, "port": port}


def _pool(config: Config, index: int, entry: NodeKeys) -> Pool:
    zones = tuple(sorted(entry["zones"]))
    autoscale = Range(**entry["autoscale"]) if entry["autoscale"] else None
    labels = entry["labels"]
    deployments = _spread(entry["name"], zones, entry["replicas"], autoscale) if entry["role"] == "worker" else ()
    sizes = [size for one in deployments for size in one.autoscale or [one.replicas or 0]] or [entry["replicas"] or 0]
    return Pool(
        name=entry["name"],
        role=entry["role"],
        index=index,
        replicas=entry["replicas"],
        autoscale=autoscale,
        zones=zones,
        deployments=deployments,
        machine=config.own_keys["nodes"][index]["machine"],
        synced_labels={key: value for key, value in labels.items() if is_synced(key)},
        kubelet_labels={key: value for key, value in labels.items() if not is_synced(key)},
        taints=tuple(sorted(map(Taint.parse, entry["taints"]))),
        kubelet_args=entry["kubeletArgs"],
        files=entry["files"],
        pre_kubeadm_commands=entry["preKubeadmCommands"],
        post_kubeadm_commands=entry["postKubeadmCommands"],
        health_check=health_check(entry["healthCheck"], config.provider_facts, sizes),
        rollout=rollout_of(config, index),
        entry=entry,
        type_labels=machine_types.labels(config, entry),
        has_gpus=machine_types.has(config, entry, "gpu") or bool(dig(entry, "machine", "capacity", "gpus")),
    )


def _spread(pool: str, zones: tuple[str, ...], replicas: int | None, autoscale: Range | None) -> tuple[Deployment, ...]:
    """Return one deployment per zone, with the pool's size divided among them.

    The first zones by name get the remainder, so no zone's `min` can exceed its `max`.
    """

    def share(total: int, position: int) -> int:
        whole, rest = divmod(total, len(zones) or 1)
        return whole + (position < rest)

    return tuple(
        Deployment(
            name=deployment_name(pool, zone),
            zone=zone or None,
            replicas=None if replicas is None else share(replicas, position),
            autoscale=autoscale and Range(share(autoscale.min, position), share(autoscale.max, position)),
        )
        for position, zone in enumerate(zones or [""])
    )
