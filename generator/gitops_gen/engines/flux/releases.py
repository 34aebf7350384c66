"""The HelmRelease and the HelmRepository with which Flux installs a referenced chart."""

from __future__ import annotations

from gitops_gen.engines.common import is_remote, make, precedes_nodes
from gitops_gen.engines.protection import FLUX_PRUNE, IRREPLACEABLE_KINDS
from gitops_gen.model.build import Build, Deliverable, Manifest
from gitops_gen.support import yamlio
from gitops_gen.support.kube.objects import Obj

_KEEP = {
    "apiVersion": "v1",
    "kind": "Any",
    "metadata": {"name": "any", "annotations": {"helm.sh/resource-policy": "keep"}},
}


def release_objects(build: Build, deliverable: Deliverable) -> list[Manifest]:
    chart, namespace = deliverable.chart, build.config.names.namespace
    name = build.config.names.scoped(deliverable.name)
    assert chart is not None
    source = {"url": chart.repo, "interval": "1h"} | ({"type": "oci"} if chart.repo.startswith("oci://") else {})
    login = {"secretRef": {"name": deliverable.login}} if deliverable.login else {}
    # Retrying in place never uninstalls. The pods of a critical add-on may wait for those of another add-on.
    action = {
        "crds": "CreateReplace",
        "strategy": {"name": "RetryOnFailure", "retryInterval": "1m"},
        "disableWait": precedes_nodes(build, deliverable) or deliverable.is_awaited is False,
    }
    kept = "|".join(IRREPLACEABLE_KINDS)
    spec: Obj = {
        "interval": "10m",
        "releaseName": deliverable.name,
        "targetNamespace": deliverable.namespace,
        "storageNamespace": deliverable.namespace,
        "chart": {
            "spec": {
                "chart": chart.name,
                "version": chart.version,
                "sourceRef": {"kind": "HelmRepository", "name": name},
            }
        },
        "install": action,
        "upgrade": action,
        "driftDetection": {"mode": "warn" if deliverable.critical else "enabled"},  # operators edit their own objects
        "postRenderers": [{"kustomize": {"patches": [{"target": {"kind": kept}, "patch": yamlio.dump(_KEEP)}]}}],
    }
    if deliverable.values:
        spec["values"] = deliverable.values
    if deliverable.secret_values:
        spec["valuesFrom"] = [
            {"kind": "Secret", "name": secret, "valuesKey": key} for secret, key in deliverable.secret_values
        ]
    if is_remote(build, deliverable):
        spec["kubeConfig"] = {"secretRef": {"name": build.config.names.kubeconfig_secret}}
    never_pruned = {"annotations": {FLUX_PRUNE: "disabled"}}  # deleting a HelmRelease uninstalls it
    return [
        make("source.toolkit.fluxcd.io/v1", "HelmRepository", name, namespace, spec=source | login),
        make("helm.toolkit.fluxcd.io/v2", "HelmRelease", name, namespace, metadata=never_pruned, spec=spec),
    ]
