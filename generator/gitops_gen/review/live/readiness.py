"""`doctor --live`: whether the management cluster can take a repository's first apply."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from gitops_gen.engines import CONTROLLERS
from gitops_gen.engines.common import engine_namespace
from gitops_gen.model.generated import Generated
from gitops_gen.review.doctor import Diagnosis
from gitops_gen.review.needed_secrets import needed_secrets
from gitops_gen.spec import Config
from gitops_gen.state.comparison import State
from gitops_gen.support.kube.objects import Obj, dig, labels_of, maps_at, texts_at
from gitops_gen.support.kube.version import OLDEST_CLUSTER_API
from gitops_gen.support.programs.kubectl import Kubectl, NotServedError

_DEPLOYMENT = ("apps/v1", "Deployment")
_STATEFUL_SET = ("apps/v1", "StatefulSet")
_PROVIDER = "cluster.x-k8s.io/provider"
_OLDEST_KUBERNETES = (1, 32, 0)
# By the label that clusterctl gives each manager: whether the manager needs the gate ClusterTopology.
_MANAGERS = {"cluster-api": True, "bootstrap-kubeadm": False, "control-plane-kubeadm": True}
_PARTS = {
    "argocd": ("application-controller", "repo-server"),
    "flux": ("helm-controller", "kustomize-controller", "source-controller"),
}
_OLDEST_ENGINE = {"argocd": (3, 2, 0), "flux": (2, 8, 0)}


def examine_live(generated: Generated, kubectl: Kubectl) -> Iterator[Diagnosis]:
    config = generated.build.config
    state, version = State.of(generated.files), str(kubectl.raw("/version")["gitVersion"])
    if config.names.kubeconfig_secret:
        yield _of_version("Kubernetes", version, _OLDEST_KUBERNETES if config.origin == "generated" else (0,))
    elif _numbers(version)[:2] != config.version[:2]:
        detail = (
            f"The cluster runs {version}, but the add-ons are rendered for {config.version}. "
            "Set kubernetesVersion to the cluster's version."
        )
        yield Diagnosis("problem", "Kubernetes", detail)
    else:
        yield Diagnosis("ok", "Kubernetes", version)
    if state.machines and state.machines.has_cluster:
        yield from _of_cluster_api(config, kubectl, has_class=state.machines.has_topology)
    if config.keys["gitops"]["engine"] in CONTROLLERS:
        yield from _of_engine(config, kubectl)
    yield from _of_kinds(state.bodies("management"), kubectl)
    for secret in needed_secrets(generated.build):
        subject, place = f"Secret {secret.name}", f"in the namespace {secret.namespace}"
        if secret.cluster == "workload" and config.names.kubeconfig_secret:
            yield Diagnosis(
                "later",
                subject,
                f"Create the Secret {place} of the workload cluster. gitops-gen did not look for it there.",
            )
        elif kubectl.has_secret(secret.namespace, secret.name):
            yield Diagnosis("ok", subject, f"The Secret exists {place}. gitops-gen did not read its keys.")
        else:
            yield Diagnosis(
                "problem",
                subject,
                f"The Secret is not {place}. For the command that creates it, run: gitops-gen show secrets",
            )


def _of_cluster_api(config: Config, kubectl: Kubectl, *, has_class: bool) -> Iterator[Diagnosis]:
    """Diagnose Cluster API's managers.

    Only a generated cluster needs minimum versions: an imported one already runs.
    """
    deployments = kubectl.objects([_DEPLOYMENT], "", f"--selector={_PROVIDER}")
    managers = {labels_of(one)[_PROVIDER]: one for one in deployments if _is_manager(one)}
    is_generated, clusterctl = config.origin == "generated", config.provider_facts["clusterctl"] or ""
    clusterctl = clusterctl or (f"--infrastructure {config.keys['provider']['name']}" if is_generated else "")
    install = f"CLUSTER_TOPOLOGY=true clusterctl init {clusterctl}".strip()
    for name, reads_classes in _MANAGERS.items():
        oldest = OLDEST_CLUSTER_API if is_generated else (0,)
        yield _of_manager(name, managers.get(name), oldest, install, needs_gate=reads_classes and has_class)
    if named := re.search(r"--infrastructure ([-\w]+)(:\S+)?", clusterctl):
        name, oldest_provider = f"infrastructure-{named[1]}", _numbers(named[2] or "") if is_generated else ()
        yield _of_manager(name, managers.get(name), oldest_provider or (0,), install)


def _is_manager(deployment: Obj) -> bool:
    """Return whether the Deployment is a provider's manager. azure, for one, has a helper with the same label."""
    return "operator" not in deployment["metadata"]["name"]


def _numbers(text: str) -> tuple[int, ...]:
    found = re.search(r"(\d+)\.(\d+)\.(\d+)", text)
    return tuple(map(int, found.groups())) if found else ()


def _of_version(subject: str, version: str, oldest: tuple[int, ...]) -> Diagnosis:
    wanted = ".".join(map(str, oldest))
    if not (found := _numbers(version)):
        return Diagnosis(
            "unknown",
            subject,
            f"{subject} runs, but does not show its version. Check that the version is {wanted} or later.",
        )
    if found < oldest:
        return Diagnosis(
            "problem",
            subject,
            f"The version is {version}, but this repository needs {wanted} or later. Upgrade {subject}.",
        )
    return Diagnosis("ok", subject, version)


def _container(workload: Obj) -> Obj:
    found = maps_at(workload, "spec", "template", "spec", "containers")
    return next((one for one in found if one["name"] == "manager"), found[0])


def _tag(workload: Obj) -> str:
    return str(_container(workload).get("image")).partition("@")[0].rpartition("/")[2].partition(":")[2]


def _fault(workload: Obj) -> str:
    name = f"{workload['kind']} {workload['metadata']['namespace']}/{workload['metadata']['name']}"
    return (
        ""
        if dig(workload, "status", "readyReplicas")
        else f"The {name} has no ready pod. Read its pods' events and logs."
    )


def _of_manager(
    name: str, found: Obj | None, oldest: tuple[int, ...], install: str, *, needs_gate: bool = False
) -> Diagnosis:
    if not found:
        return Diagnosis("problem", name, f"This provider is not installed. Run: {install}")
    if needs_gate and not any("ClusterTopology=true" in word for word in texts_at(_container(found), "args")):
        detail = (
            "This provider would refuse the ClusterClass. "
            "Add ClusterTopology=true to the --feature-gates of its Deployment."
        )
        return Diagnosis("problem", name, detail)
    return Diagnosis("problem", name, fault) if (fault := _fault(found)) else _of_version(name, _tag(found), oldest)


def _of_engine(config: Config, kubectl: Kubectl) -> Iterator[Diagnosis]:
    engine, namespace = config.keys["gitops"]["engine"], engine_namespace(config)
    workloads = kubectl.objects([_DEPLOYMENT, _STATEFUL_SET], namespace)
    for part in _PARTS[engine]:
        subject = f"{engine} {part}"
        if not (found := next((one for one in workloads if one["metadata"]["name"].endswith(part)), None)):
            detail = (
                f"This component is not in the namespace {namespace}. Install {CONTROLLERS[engine].title}, "
                "or set gitops.namespace."
            )
            yield Diagnosis("problem", subject, detail)
        elif fault := _fault(found):
            yield Diagnosis("problem", subject, fault)
        elif _refuses_other_namespaces(found) and config.keys["gitops"]["crossNamespaceRefs"]:
            detail = (
                "This controller refuses sources in other namespaces. Set gitops.crossNamespaceRefs to false, "
                "and render."
            )
            yield Diagnosis("problem", subject, detail)
        else:  # Flux's controllers have versions of their own, so the version of Flux comes from a label.
            version = _tag(found) if engine == "argocd" else labels_of(found).get("app.kubernetes.io/version", "")
            yield _of_version(subject, str(version), _OLDEST_ENGINE[engine])


def _refuses_other_namespaces(workload: Obj) -> bool:
    return bool(
        {"--no-cross-namespace-refs", "--no-cross-namespace-refs=true"} & {*texts_at(_container(workload), "args")}
    )


def _of_kinds(bodies: list[Obj], kubectl: Kubectl) -> Iterator[Diagnosis]:
    brought = {dig(body, "spec", "names", "kind") for body in bodies if body["kind"] == "CustomResourceDefinition"}
    wanted: dict[str, set[str]] = defaultdict(set)
    for body in (body for body in bodies if "." in body["apiVersion"] and body["kind"] not in brought):
        wanted[body["apiVersion"]].add(body["kind"])
    lacking = []
    for api_version, kinds in sorted(wanted.items()):
        try:
            served = {one["kind"] for one in kubectl.raw(f"/apis/{api_version}")["resources"]}
        except NotServedError:
            served = set()
        lacking += [f"{', '.join(sorted(kinds - served))} as {api_version}"] if kinds - served else []
    for kinds_text in lacking:
        yield Diagnosis(
            "problem",
            "kinds",
            f"The cluster does not serve {kinds_text}. "
            "Install or upgrade the provider or program that defines those kinds.",
        )
    if not lacking:
        yield Diagnosis("ok", "kinds", "The cluster serves every kind that is applied to it.")
