"""A check for workloads whose pods Pod Security refuses. The workload itself is admitted, so its sync succeeds."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any

from gitops_gen.errors import Problem
from gitops_gen.model.build import Manifest
from gitops_gen.state.subject import Subject
from gitops_gen.support.kube import pod_security
from gitops_gen.support.kube.cluster_api import by_name, file_contents, kubeadm_spec
from gitops_gen.support.kube.mounts import parsed
from gitops_gen.support.kube.objects import dig, labels_of, maps_at, pod_template, texts_at

_ENFORCE = f"{pod_security.LABEL_PREFIX}enforce"


def pods_are_admitted(subject: Subject) -> Iterator[Problem]:
    yield from _refused(subject, subject.workload, _admission(subject))
    yield from _refused(subject, subject.management, None)  # that cluster's default is not in this repository


def _refused(subject: Subject, manifests: list[Manifest], admission: Any) -> Iterator[Problem]:
    labelled = {m.identity.name: labels_of(m.body).get(_ENFORCE) for m in manifests if m.body["kind"] == "Namespace"}
    exempt, exempt_runtimes = (texts_at(admission, "exemptions", key) for key in ("namespaces", "runtimeClasses"))
    for manifest in manifests:
        if not (template := pod_template(manifest.body)):
            continue
        namespace = manifest.identity.namespace
        if namespace in exempt or template["spec"].get("runtimeClassName") in exempt_runtimes:
            continue
        level = str(labelled.get(namespace) or dig(admission, "defaults", "enforce"))
        if reasons := pod_security.violations(template, level):
            message = f"Pod Security refuses its pods, because {namespace} enforces {level}: {', '.join(reasons)}"
            needed = "privileged" if pod_security.violations(template, "baseline") else "baseline"
            yield manifest.advice(
                message, f"Change the workload's pod template, or {_loosening(subject, manifest, needed)}."
            )


def _loosening(subject: Subject, manifest: Manifest, level: str) -> str:
    namespace = manifest.identity.namespace
    for addon in subject.spec.addons.values() if subject.spec else ():
        if addon.namespace == namespace != "default" and addon.chart:
            return f"set addons.{addon.name}.podSecurity to {level}"
    return f"give the Namespace {namespace} the label {_ENFORCE}: {level}"


def _admission(subject: Subject) -> Any:
    """Return the API server's configuration of Pod Security, after the user's patches."""
    for template in subject.cluster_api("KubeadmControlPlaneTemplate"):
        spec = kubeadm_spec(template.body)
        path = by_name(spec, "clusterConfiguration", "apiServer", "extraArgs").get("admission-control-config-file", "")
        return _plugin(file_contents(spec).get(path, ""))
    return None


@functools.lru_cache(maxsize=16)  # the clusters of a fleet have the same file
def _plugin(text: str) -> Any:
    plugins = maps_at(parsed(text), "plugins")
    return next((plugin.get("configuration") for plugin in plugins if plugin.get("name") == "PodSecurity"), None)


RULES = (pods_are_admitted,)
