"""The objects that `import` chooses from, read from files or from a management cluster."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from gitops_gen.errors import HostError, InputError, Location, Problem, did_you_mean, raise_if_any
from gitops_gen.model.build import Manifest
from gitops_gen.state.metadata import CLUSTER_API, is_under
from gitops_gen.support import paths, yamlio
from gitops_gen.support.kube.objects import Obj, identity, malformed, unlisted
from gitops_gen.support.kube.references import references_of
from gitops_gen.support.programs.kubectl import Kubectl
from gitops_gen.support.yamlio import Node

_VARIABLE = re.compile(r"(?<!\$)\$\{([A-Z][A-Z0-9_]*)[^}\n]*\}")
# Fields that may hold ${NAME}: a shell reads them and has variables of its own, or they are a Secret's, never written.
_SCRIPTS = re.compile(r"(pre|post)KubeadmCommands|bootCommands|content|data|stringData|additionalConfig|template")
_FILL_IN = "Fill in the variables first, as in: clusterctl generate cluster NAME --from FILE >filled.yaml"
_OF_ANY_CLUSTER = (
    "Cluster",
    "ClusterResourceSet",
    "HelmChartProxy",
    "MachineDeployment",
    "MachineHealthCheck",
    "MachinePool",
)


def from_files(given: Sequence[Path]) -> list[Manifest]:
    """Return the objects in the given files. A folder stands for all the manifests below it."""
    found: list[Manifest] = []
    for path in given:
        names = paths.files_under(path, ".") if path.is_dir() else []
        below = [path / name for name in names if re.fullmatch(r"[^.].*\.(ya?ml|json)", name) and "/." not in name]
        for file in below if path.is_dir() else [path]:
            found += _of_file(yamlio.read_text(file, str(file)), str(file))
    return found


def _of_file(text: str, name: str) -> Iterator[Manifest]:
    try:
        nodes = yamlio.read_documents(text, name)
    except InputError as error:  # An unfilled variable inside [] or {} is not valid YAML.
        lines = [(Location(name, number), line) for number, line in enumerate(text.split("\n"), 1)]
        if (at := error.problems[0].at) and any(_VARIABLE.search(line) for _, line in lines[at.line - 1 : at.line]):
            raise_if_any(_unfilled(lines))
        raise
    raise_if_any(_unfilled([text for node in nodes if node.text_at("kind") != "Secret" for text in _texts(node)]))
    for node in nodes:
        items = node.fields["items"].items if unlisted(plain := node.plain()) != [plain] else [node]
        for item in (one for one in items if not one.text_at("apiVersion").startswith("kustomize.config.k8s.io/")):
            if reason := malformed(body := item.plain()):
                raise InputError(item.problem(f"this document is not a Kubernetes object: {reason}"))
            yield Manifest(body, item.at)


def _texts(node: Node) -> Iterator[tuple[Location, str]]:
    if isinstance(node.value, str):
        yield node.at, node.value
    for key, child in node.fields.items():
        if not _SCRIPTS.fullmatch(key) or (key == "template" and child.fields):
            yield from _texts(child)
    for child in node.items:
        yield from _texts(child)


def _unfilled(texts: list[tuple[Location, str]]) -> Iterator[Problem]:
    first: dict[str, Location] = {}
    for at, text in texts:
        for name in _VARIABLE.findall(text):
            first.setdefault(name, at)
    for name, at in first.items():
        yield Problem(f"the variable {name} is not filled in", at, hint=_FILL_IN if name == [*first][-1] else "")


def from_cluster(kubectl: Kubectl, namespace: str, name: str) -> tuple[list[Manifest], bool]:
    """Return the objects around one Cluster, and whether the Clusters of all namespaces could be read.

    Each kind is read in the version that the server prefers.
    """
    served, found = dict(_served(kubectl)), list[Obj]()
    if "Cluster" not in served:
        raise InputError(
            Problem(f"{kubectl.title} has no Cluster API", hint="Choose the management cluster with --context.")
        )
    wanted, read = set(_OF_ANY_CLUSTER), set[str]()
    while kinds := wanted & served.keys() - read:
        found += kubectl.objects(((served[kind], kind) for kind in kinds), namespace)
        wanted, read = {one.kind for obj in found for one in references_of(obj)}, read | kinds
    if name not in (names := [identity(obj).name for obj in found if obj["kind"] == "Cluster"]):
        hint = did_you_mean(name, names) or "Check --namespace and --context."
        raise InputError(Problem(f"{kubectl.title} has no Cluster {namespace}/{name}", hint=hint))
    payloads = {one.name for obj in found for one in references_of(obj) if one.kind == "ConfigMap"}
    found += kubectl.objects([("v1", "ConfigMap")], namespace, "--", *sorted(payloads)) if payloads else []
    try:  # another namespace's Cluster may use the class too
        others = kubectl.objects([(served["Cluster"], "Cluster")])
    except HostError:
        others = None
    found += (obj for obj in others or () if identity(obj).namespace != namespace)
    return [Manifest(obj, Location(kubectl.title)) for obj in found], others is not None


def _served(kubectl: Kubectl) -> Iterator[tuple[str, str]]:
    """Yield each namespaced kind of Cluster API and its providers, with its apiVersion."""
    for group in kubectl.raw("/apis")["groups"]:
        # A provider may have a kind in only one of its group's versions. The preferred one is listed first.
        for version in reversed(group["versions"]) if is_under(group["name"], [CLUSTER_API]) else ():
            resources = kubectl.raw(f"/apis/{version['groupVersion']}")["resources"]
            yield from (
                (one["kind"], version["groupVersion"])
                for one in resources
                if one["namespaced"] and "/" not in one["name"]
            )
