"""The search for PodDisruptionBudgets that allow no eviction."""

from __future__ import annotations

from collections import defaultdict

from gitops_gen.support.kube import selectors
from gitops_gen.support.kube.objects import Obj, dig, identity, map_at, of_kind, pod_template

_COUNTED = ("Deployment", "Pod", "ReplicaSet", "ReplicationController", "StatefulSet")  # a drain skips a DaemonSet


def allowing_no_eviction(objects: list[Obj]) -> list[Obj]:
    budgets = [one for one in of_kind(objects, "PodDisruptionBudget") if dig(one, "spec", "selector") is not None]
    pods = _Pods(objects if budgets else [])
    return [budget for budget in budgets if _is_spent(map_at(budget, "spec"), pods.selected_by(budget))]


def _is_spent(spec: Obj, pods: int) -> bool:
    """Return whether the budget allows no eviction of its `pods` pods.

    A count of 0 proves nothing, because the pods may come from a chart that is not vendored.
    """
    least = spec.get("minAvailable")
    if str(spec.get("maxUnavailable")) in ("0", "0%") or least == "100%":
        return True
    if str(least).endswith("%") and str(least)[:-1].isdecimal():
        least = -(-pods * int(str(least)[:-1]) // 100)  # Kubernetes rounds up
    return isinstance(least, int) and 0 < pods <= least


class _Pods:
    """The minimum number of pods of each workload, indexed by label so that a budget looks only at likely matches."""

    def __init__(self, objects: list[Obj]) -> None:
        scaled = {
            (identity(one).namespace, *(str(dig(one, "spec", "scaleTargetRef", key)) for key in ("kind", "name"))): one
            for one in of_kind(objects, "HorizontalPodAutoscaler")
        }
        self._index: dict[tuple[str, ...], list[tuple[Obj, int]]] = defaultdict(list)
        for obj in objects:
            if obj["kind"] in _COUNTED and (template := pod_template(obj)):
                _, kind, namespace, name = identity(obj)
                scaler = scaled.get((namespace, kind, name))
                count = dig(scaler, "spec", "minReplicas") if scaler else dig(obj, "spec", "replicas")
                labels = map_at(template, "metadata", "labels")
                for key in [(namespace,), *((namespace, label, str(value)) for label, value in labels.items())]:
                    self._index[key].append((labels, count if isinstance(count, int) else 1))

    def selected_by(self, budget: Obj) -> int:
        namespace, term = identity(budget).namespace, selectors.term_of(dig(budget, "spec", "selector"))
        narrowings = [
            [self._index[namespace, one.key, value] for value in one.values] for one in term if one.operator == "In"
        ]
        fewest = min(narrowings, key=lambda lists: sum(map(len, lists)), default=[self._index[namespace,]])
        return sum(count for part in fewest for labels, count in part if selectors.matches(term, labels))
