"""Checks of the objects inside the ConfigMaps of ClusterResourceSets."""

from __future__ import annotations

from gitops_gen.errors import InputError, Problem
from gitops_gen.model.build import Manifest
from gitops_gen.state.subject import Subject
from gitops_gen.support import yamlio
from gitops_gen.support.kube.objects import identity, malformed, map_at, maps_at

_SHORTEST_VALUE = 32  # bytes. Cluster API fails on a shorter value


def objects_not_shown(subject: Subject) -> tuple[list[Manifest], list[Problem]]:
    """Return the objects in the ConfigMaps that differ from rendered/workload, and the problems of the ConfigMaps.

    The ConfigMaps that gitops-gen writes hold only copies of the objects in rendered/workload.
    """
    referenced = {
        ("", "ConfigMap", crs.identity.namespace, str(resource.get("name")))
        for crs in subject.cluster_api("ClusterResourceSet")
        for resource in maps_at(crs.body, "spec", "resources")
    }
    in_git = {manifest.identity: manifest.body for manifest in subject.workload}
    found, problems = [], []
    for payload in (manifest for manifest in subject.management if manifest.identity in referenced):
        for key, text in map_at(payload.body, "data").items():
            try:
                documents = yamlio.load_all(str(text))
            except InputError as error:
                problems.append(payload.problem(f"the key {key} does not hold valid YAML: {error.problems[0].message}"))
                continue
            if len(str(text)) < _SHORTEST_VALUE:
                problems.append(
                    payload.problem(
                        f"the key {key} holds under {_SHORTEST_VALUE} bytes, "
                        "so Cluster API fails on the whole ConfigMap"
                    )
                )
            for body in documents:
                if reason := malformed(body):
                    problems.append(
                        payload.problem(f"the key {key} holds a document that is not a Kubernetes object: {reason}")
                    )
                elif in_git.get(identity(body)) != body:
                    found.append(Manifest(body, payload.origin))
    return found, problems
