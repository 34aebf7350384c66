"""Detecting operators: charts that create more pods once they run. The chart does not show what those pods need."""

from __future__ import annotations

from gitops_gen.model.build import Deliverable
from gitops_gen.support.kube import rbac
from gitops_gen.support.kube.objects import dig, labels_of, pod_template

_WORKLOADS = {"": ("pods",), "apps": ("daemonsets", "deployments", "statefulsets"), "batch": ("cronjobs", "jobs")}
_STOCK_WRITERS = ("admin", "cluster-admin", "edit")
_FOR_USERS = "rbac.authorization.k8s.io/aggregate-to-"


def may_be_one(deliverable: Deliverable) -> bool:
    """Return whether the chart may be an operator.

    Some operators get their rights elsewhere, so CRDs count as a sign.
    """
    has_crds = any(manifest.body["kind"] == "CustomResourceDefinition" for manifest in deliverable.manifests)
    runs = has_crds and _is_foreign(deliverable) and any(pod_template(one.body) for one in deliverable.manifests)
    return runs or may_create_pods(deliverable)


def may_create_pods(deliverable: Deliverable) -> bool:
    """Return whether the chart's roles let it create pods in its own namespace."""
    for manifest in deliverable.manifests if _is_foreign(deliverable) else ():
        body, (_, kind, namespace, _) = manifest.body, manifest.identity
        if namespace not in ("", deliverable.namespace):
            continue
        if kind in ("RoleBinding", "ClusterRoleBinding"):
            if dig(body, "roleRef", "kind") == "ClusterRole" and dig(body, "roleRef", "name") in _STOCK_WRITERS:
                return True
        elif kind in ("Role", "ClusterRole") and not any(key.startswith(_FOR_USERS) for key in labels_of(body)):
            for group, resources in _WORKLOADS.items():
                if rbac.granted(body, "create", group) & {"*", *resources}:
                    return True
    return False


def _is_foreign(deliverable: Deliverable) -> bool:
    return bool(deliverable.chart and not deliverable.chart.bundled)
