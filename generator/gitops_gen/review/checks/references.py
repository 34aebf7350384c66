"""Checks for objects that are rendered twice, or that name something that is not rendered."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.errors import Problem, did_you_mean
from gitops_gen.model.build import Manifest
from gitops_gen.state.subject import Subject
from gitops_gen.support.kube.objects import Identity, Obj, dig, labels_of, maps_at, texts_at


def objects_are_unique(subject: Subject) -> Iterator[Problem]:
    for manifests in (subject.management, subject.workload):
        seen: dict[Identity, Manifest] = {}
        for manifest in manifests:
            if (first := seen.setdefault(manifest.identity, manifest)) is not manifest:
                yield manifest.problem(
                    f"this object also comes from {first.origin}",
                    "Remove one of the two. To change the other object, add a patch to patches/.",
                )


def template_references(cluster_class: Obj) -> Iterator[Obj]:
    spec = cluster_class.get("spec")
    holders = [
        dig(spec, "infrastructure"),
        dig(spec, "controlPlane"),
        dig(spec, "controlPlane", "machineInfrastructure"),
    ]
    for entry in maps_at(spec, "workers", "machineDeployments"):
        holders += [entry.get("bootstrap"), entry.get("infrastructure")]
    return (reference for holder in holders if isinstance(reference := dig(holder, "templateRef"), dict))


def classes_find_their_templates(subject: Subject) -> Iterator[Problem]:
    present = [(m.body["apiVersion"], *m.identity[1:]) for m in subject.management]
    for manifest in subject.cluster_api("ClusterClass"):
        references = list(template_references(manifest.body))
        for ref in references:
            if (ref.get("apiVersion"), ref.get("kind"), manifest.identity.namespace, ref.get("name")) not in present:
                yield manifest.problem(
                    f"this ClusterClass refers to {ref.get('kind')} {ref.get('name')}, which is not rendered"
                )
        kinds = [(ref.get("apiVersion"), ref.get("kind")) for ref in references]
        classes = _names(manifest.body, "class", "spec", "workers", "machineDeployments")
        for patch in maps_at(manifest.body, "spec", "patches"):
            for selector in (definition.get("selector") for definition in maps_at(patch, "definitions")):
                selected = texts_at(selector, "matchResources", "machineDeploymentClass", "names")
                missing = [str(name) for name in selected if name not in classes and "*" not in str(name)]
                if (dig(selector, "apiVersion"), dig(selector, "kind")) not in kinds or missing:
                    what = ", ".join(missing) or dig(selector, "kind")
                    yield manifest.problem(
                        f"the patch {patch.get('name')} selects {what}, which this ClusterClass does not have"
                    )


def clusters_fit_their_classes(subject: Subject) -> Iterator[Problem]:
    classes = {m.identity[2:]: m.body for m in subject.cluster_api("ClusterClass")}
    for manifest in subject.cluster_api("Cluster"):
        topology = dig(manifest.body, "spec", "topology")
        if not (name := dig(topology, "classRef", "name")) or dig(topology, "classRef", "namespace"):
            continue
        if not (cluster_class := classes.get((manifest.identity.namespace, str(name)))):
            yield manifest.problem(f"this Cluster refers to the ClusterClass {name}, which is not rendered")
            continue
        deployments = maps_at(topology, "workers", "machineDeployments")
        known = _names(cluster_class, "class", "spec", "workers", "machineDeployments")
        for wanted in (str(deployment.get("class")) for deployment in deployments):
            if wanted not in known:
                yield manifest.problem(f"this Cluster's ClusterClass has no pool {wanted}", did_you_mean(wanted, known))
        declared = _names(cluster_class, "name", "spec", "variables")
        overrides = (
            _names(part, "name", "variables", "overrides") for part in (topology.get("controlPlane"), *deployments)
        )
        for variable in sorted({*_names(topology, "name", "variables"), *(n for names in overrides for n in names)}):
            if variable not in declared:
                yield manifest.problem(
                    f"this Cluster's ClusterClass declares no variable {variable}", did_you_mean(variable, declared)
                )


def sets_find_their_payloads(subject: Subject) -> Iterator[Problem]:
    """Report a ClusterResourceSet that names a missing ConfigMap or selects no Cluster.

    Cluster API skips a missing ConfigMap, and still reports success.
    """
    present = {manifest.identity[1:] for manifest in subject.management}
    for manifest in subject.cluster_api("ClusterResourceSet"):
        for resource in maps_at(manifest.body, "spec", "resources"):
            name = str(resource.get("name"))
            if resource.get("kind") == "ConfigMap" and ("ConfigMap", manifest.identity.namespace, name) not in present:
                yield manifest.problem(f"this ClusterResourceSet refers to the ConfigMap {name}, which is not rendered")
        selector = dig(manifest.body, "spec", "clusterSelector", "matchLabels")
        clusters = (labels_of(cluster.body).items() for cluster in subject.cluster_api("Cluster"))
        if isinstance(selector, dict) and not any(
            all(pair in labels for pair in selector.items()) for labels in clusters
        ):
            yield manifest.problem("the clusterSelector of this ClusterResourceSet does not match the Cluster's labels")


def _names(data: object, key: str, *path: str) -> list[str]:
    return [str(item.get(key)) for item in maps_at(data, *path)]


RULES = (objects_are_unique, classes_find_their_templates, clusters_fit_their_classes, sets_find_their_payloads)
