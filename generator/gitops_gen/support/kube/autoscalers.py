"""Finding the workloads whose number of replicas an autoscaler sets."""

from __future__ import annotations

from collections.abc import Iterable

from gitops_gen.support.kube.objects import Identity, Obj, identity, map_at

_KINDS = (("autoscaling", "HorizontalPodAutoscaler"), ("keda.sh", "ScaledObject"))


def autoscalers_by_target(objects: Iterable[Obj]) -> dict[Identity, Obj]:
    found = {}
    for obj in objects:
        if (own := identity(obj))[:2] in _KINDS:
            target = map_at(obj, "spec", "scaleTargetRef")
            group = str(target.get("apiVersion") or "apps/v1").rpartition("/")[0]
            found[Identity(group, str(target.get("kind") or "Deployment"), own.namespace, str(target.get("name")))] = (
                obj
            )
    return found
