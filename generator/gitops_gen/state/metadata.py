"""Which objects are Cluster API's, and which of their labels and annotations are instructions to a controller."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from gitops_gen.support.kube.objects import Obj, map_at

HOLD = "topology.cluster.x-k8s.io/hold-upgrade-sequence"
DEFER = "topology.cluster.x-k8s.io/defer-upgrade"
CONCURRENCY = "topology.cluster.x-k8s.io/upgrade-concurrency"
PAUSED = "cluster.x-k8s.io/paused"
CLUSTER_API = "cluster.x-k8s.io"
_STEERING = (CLUSTER_API, "gitops-gen", "argocd.argoproj.io", "toolkit.fluxcd.io", "metal3.io")
# With these values, the annotations only forbid deletion. An imported object gets them at its first sync.
_PROTECTING = (
    ("argocd.argoproj.io/sync-options", "Prune=false,Delete=false"),
    ("argocd.argoproj.io/compare-options", "IgnoreExtraneous"),
    ("kustomize.toolkit.fluxcd.io/prune", "disabled"),
)
_FOR_NODES = "node.cluster.x-k8s.io"  # Cluster API only copies these to the Node
_FOR_AUTOSCALER = "capacity.cluster-autoscaler.kubernetes.io"  # these repeat what the machine templates say


def is_under(domain: str, parents: Collection[str]) -> bool:
    return any(f".{domain}".endswith(f".{parent}") for parent in parents)


def is_paused(obj: Obj) -> bool:
    return map_at(obj, "spec").get("paused") is True or PAUSED in map_at(obj, "metadata", "annotations")


def plain(metadata: Any) -> Obj:
    """Return the labels and annotations that no controller acts on."""
    return _chosen(metadata, steering=False, known=())


def steering(metadata: Any, known: Collection[str] = ()) -> Obj:
    """Return the parts of `metadata` that a controller may act on, except the name and the `known` keys."""
    others = {key: value for key, value in map_at(metadata).items() if key not in ("name", "labels", "annotations")}
    return others | _chosen(metadata, steering=True, known=known)


def _chosen(metadata: Any, *, steering: bool, known: Collection[str]) -> Obj:
    def is_chosen(key: str, value: Any) -> bool:
        domain = key.rpartition("/")[0]
        steers = is_under(domain, _STEERING) and not is_under(domain, [_FOR_NODES])
        return steers == steering and key not in known and domain != _FOR_AUTOSCALER and (key, value) not in _PROTECTING

    found = {
        part: {key: value for key, value in map_at(metadata, part).items() if is_chosen(key, value)}
        for part in ("labels", "annotations")
    }
    return {part: values for part, values in found.items() if values}
