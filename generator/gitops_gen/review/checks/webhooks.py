"""Checks for what Cluster API's webhooks refuse and no schema shows.

Many of these faults would stall a Cluster that had applied cleanly.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from gitops_gen.errors import Problem
from gitops_gen.state.subject import Subject
from gitops_gen.support.kube.cluster_api import AUTOSCALER_MAX, AUTOSCALER_MIN, MAX_FILE_CONTENT, kubeadm_spec
from gitops_gen.support.kube.control_plane import FLAG_LISTS
from gitops_gen.support.kube.names import is_label_key, is_label_value
from gitops_gen.support.kube.objects import dig, map_at, maps_at


def kubeadm_content_is_admitted(subject: Subject) -> Iterator[Problem]:
    for manifest in subject.kubeadm_templates():
        spec = kubeadm_spec(manifest.body)
        files = maps_at(spec, "files")
        for path in _repeated(file.get("path") for file in files):
            yield manifest.problem(
                f"the file {path} is written twice",
                "Remove one of the two entries, or change its path. The other entry may come from gitops-gen itself.",
            )
        for file in files:
            if file.get("content") and file.get("contentFrom"):
                yield manifest.problem(
                    f"the file {file.get('path')} has both content and contentFrom", "Remove one of the two fields."
                )
            if (size := len(str(file.get("content")))) > MAX_FILE_CONTENT:
                message = (
                    f"the file {file.get('path')} takes {size} characters, and Cluster API allows {MAX_FILE_CONTENT}"
                )
                yield manifest.problem(message, "Split the file, or take its content from a Secret.")
        for flags in (maps_at(spec, *path) for _, path in FLAG_LISTS):
            yield from (
                manifest.problem(f"the flag {name} is set twice", "Set the flag only once.")
                for name in _repeated(f.get("name") for f in flags)
            )
            for name in (str(flag.get("name")) for flag in flags):
                if name.startswith("-"):
                    yield manifest.problem(
                        f"kubeadm would pass the flag {name} as --{name}",
                        "Write the flag's name without leading dashes.",
                    )
        waits = [
            dig(spec, f"{step}Configuration", "timeouts", "controlPlaneComponentHealthCheckSeconds")
            for step in ("init", "join")
        ]
        if "ControlPlane" in manifest.body["kind"] and waits[0] != waits[1]:
            yield manifest.problem("controlPlaneComponentHealthCheckSeconds must be the same for init and join")


def topology_is_admitted(subject: Subject) -> Iterator[Problem]:
    templates = subject.cluster_api("KubeadmControlPlaneTemplate")
    external = any(dig(kubeadm_spec(m.body), "clusterConfiguration", "etcd", "external") for m in templates)
    for manifest in subject.cluster_api("Cluster"):
        if not isinstance(topology := dig(manifest.body, "spec", "topology"), dict):
            continue
        if not re.fullmatch(r"v[0-9]+\.[0-9]+\.[0-9]+([-+].+)?", str(topology.get("version"))):
            yield manifest.problem(f"{topology.get('version')} is not a version such as v1.34.3")
        count = dig(topology, "controlPlane", "replicas")
        if isinstance(count, int) and (count < 1 or (count % 2 == 0 and not external)):
            yield manifest.problem(
                f"{count} control-plane nodes cannot keep etcd's quorum", "Use 1, 3 or 5 control-plane nodes."
            )
        deployments = maps_at(topology, "workers", "machineDeployments")
        for name in _repeated(deployment.get("name") for deployment in deployments):
            yield manifest.problem(f"two MachineDeployments would be called {name}", "Rename one of the two pools.")
        for part in (topology.get("controlPlane"), *deployments):
            is_scaled = any(dig(part, "metadata", "annotations", key) for key in (AUTOSCALER_MIN, AUTOSCALER_MAX))
            if is_scaled and dig(part, "replicas") is not None:
                yield manifest.problem(
                    f"{dig(part, 'name')} has both replicas and the autoscaler's annotations",
                    "Remove either replicas or the annotations.",
                )
            for key, value in map_at(part, "metadata", "labels").items():
                if not (is_label_key(key) and isinstance(value, str) and is_label_value(value)):
                    yield manifest.problem(f"{key}: {value} is not a valid label")


def _repeated(values: Iterable[object]) -> list[str]:
    return [value for value, count in Counter(map(str, values)).items() if count > 1]


RULES = (kubeadm_content_is_admitted, topology_is_admitted)
