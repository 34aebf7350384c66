"""Where things are in Cluster API's objects."""

from __future__ import annotations

import base64
import binascii

from gitops_gen.support.kube.objects import Obj, map_at, maps_at

MAX_FILE_CONTENT = 10_240
CLUSTER_LABEL = "gitops-gen/cluster"  # the generated ClusterResourceSets select a Cluster by this label
AUTOSCALER_MIN = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size"
AUTOSCALER_MAX = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size"


def kubeadm_spec(template: Obj) -> Obj:
    """Return the files, commands and kubeadm configuration in a control-plane or a bootstrap template."""
    spec = map_at(template, "spec", "template", "spec")
    return map_at(spec, "kubeadmConfigSpec") if template["kind"] == "KubeadmControlPlaneTemplate" else spec


def by_name(data: object, *path: str) -> dict[str, str]:
    """Return a list of `name` and `value`, such as `extraArgs`, as a map."""
    return dict(pairs_at(data, *path))


def pairs_at(data: object, *path: str) -> list[tuple[str, str]]:
    """Return each name and value of a list such as `extraArgs`. In v1beta1 such a list is a map."""
    listed = [(str(item.get("name")), str(item.get("value", ""))) for item in maps_at(data, *path)]
    return listed or [(name, str(value)) for name, value in map_at(data, *path).items()]


def file_contents(spec: Obj) -> dict[str, str]:
    """Return the text of each file by its path. The text of a file that comes from a Secret is empty."""
    contents = {}
    for file in maps_at(spec, "files"):
        text = str(file.get("content", ""))
        try:
            contents[str(file.get("path"))] = (
                base64.b64decode(text).decode() if file.get("encoding") == "base64" else text
            )
        except (binascii.Error, ValueError):
            contents[str(file.get("path"))] = text
    return contents
