"""`gitops-gen show nodes`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from gitops_gen.cli.common import print_json, printable, specified
from gitops_gen.spec import Config
from gitops_gen.spec.topology import Deployment, Pool, Topology
from gitops_gen.support.words import counted, counted_range

Data = dict[str, Any]


def show(root: Path, style: str) -> None:
    spec = specified(root)
    layout = _layout(spec.config, spec.topology)
    if style == "json":
        print_json(layout)
    else:
        _print_tree(layout)


def _layout(settings: Config, derived: Topology) -> Data:
    return {
        "cluster": settings.name,
        "provider": settings.keys["provider"]["name"],
        "kubernetesVersion": str(settings.version),
        "schedulableControlPlane": settings.origin == "generated" and settings.keys["controlPlane"]["schedulable"],
        "pools": [_pool(settings, derived, pool) for pool in derived.pools if settings.origin != "existing"],
        "externalLoadBalancer": derived.endpoint,
        "externalEtcd": sorted(derived.etcd["endpoints"]) if derived.etcd else None,
    }


def _pool(settings: Config, derived: Topology, pool: Pool) -> Data:
    context = settings.template_context | {"topology": derived, "pool": pool}
    is_generated = settings.origin == "generated"
    node = settings.blueprint.map(f"{settings.provider_folder}/node.yaml.j2", context) if is_generated else {}
    return {
        "name": pool.name,
        "role": pool.role,
        **_size(pool),
        "machineType": node.get("type"),
        "zones": list(pool.zones),
        "labels": dict(sorted((pool.synced_labels | pool.kubelet_labels).items())),
        "taints": [str(taint) for taint in pool.taints],
        "machineDeployments": [{"name": one.name, "zone": one.zone, **_size(one)} for one in pool.deployments],
    }


def _size(part: Pool | Deployment) -> Data:
    return {"replicas": part.replicas, "autoscale": part.autoscale._asdict() if part.autoscale else None}


def _print_tree(layout: Data) -> None:
    from rich.console import Console
    from rich.text import Text
    from rich.tree import Tree

    def line(title: str, *details: str | None) -> Text:
        return Text.assemble((printable(title), "bold"), "  ", printable(", ".join(filter(None, details))))

    tree = Tree(line(layout["cluster"], layout["provider"], layout["kubernetesVersion"]))
    if endpoint := layout["externalLoadBalancer"]:
        tree.add(line("external-load-balancer", f"{endpoint['host']}:{endpoint['port']}", "run by you"))
    if members := layout["externalEtcd"]:
        tree.add(line("external-etcd", *members, "run by you"))
    for pool in layout["pools"]:
        notes = _control_plane_notes(pool, layout) if pool["role"] == "control-plane" else []
        branch = tree.add(line(pool["name"], _count(pool), pool["machineType"], *notes))
        for one in pool["machineDeployments"]:
            branch.add(line(one["zone"] or "any zone", f"MachineDeployment {one['name']}", _count(one)))
    Console().print(tree)


def _control_plane_notes(pool: Data, layout: Data) -> list[str]:
    notes = [f"in {' '.join(pool['zones'])}"] if pool["zones"] else []
    return [*notes, "runs workloads"] if layout["schedulableControlPlane"] else notes


def _count(part: Data) -> str:
    if limits := part["autoscale"]:
        return counted_range(limits["min"], limits["max"], "machine")
    return "no size is set in cluster.yaml" if part["replicas"] is None else counted(part["replicas"], "machine")
