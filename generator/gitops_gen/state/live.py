"""One cluster's objects on the management cluster, read with kubectl or from a file that kubectl wrote."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from gitops_gen.errors import InputError, Location, Problem
from gitops_gen.support import yamlio
from gitops_gen.support.kube.objects import Identity, Obj, identity, malformed, unlisted
from gitops_gen.support.programs.kubectl import Kind, Kubectl

_SECRET = ("v1", "Secret")

Wanted = Iterable[tuple[Kind, Identity]]  # for a namespaced kind, every object in the namespace is read


@dataclass(frozen=True)
class Seen:
    objects: dict[Identity, Obj]
    unread: frozenset[str] = frozenset()  # kinds that were not read, so their objects may or may not exist

    def of_kind(self, kind: str, namespace: str) -> list[Obj]:
        return [obj for key, obj in self.objects.items() if (key.kind, key.namespace) == (kind, namespace)]


class Source(Protocol):
    @property
    def title(self) -> str: ...

    def read(self, wanted: Wanted) -> Seen: ...


def wanted_for(bodies: Iterable[Obj]) -> list[tuple[Kind, Identity]]:
    return [((body["apiVersion"], body["kind"]), identity(body)) for body in bodies]


@dataclass
class LiveSource:
    """A running cluster. It reads each kind of a namespace once, even for a fleet. Make a new source to read again."""

    kubectl: Kubectl
    _lists: dict[tuple[str, Kind], list[Obj]] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return self.kubectl.title

    def read(self, wanted: Wanted) -> Seen:
        kinds: dict[str, set[Kind]] = defaultdict(set)
        found: list[Obj | None] = []
        for kind, name in (one for one in set(wanted) if one[0] != _SECRET):
            if name.namespace:
                kinds[name.namespace].add(kind)
            else:
                found.append(self.kubectl.named(kind, "", name.name))
        for namespace, of_namespace in kinds.items():
            new = {(namespace, kind): list[Obj]() for kind in of_namespace if (namespace, kind) not in self._lists}
            for obj in self.kubectl.objects((kind for _, kind in new), namespace):
                new.setdefault((namespace, (obj["apiVersion"], obj["kind"])), []).append(obj)
            self._lists |= new
            found += (obj for kind in of_namespace for obj in self._lists[namespace, kind])
        return Seen({identity(obj): obj for obj in found if obj}, frozenset({_SECRET[1]}))


@dataclass(frozen=True)
class FileSource:
    path: Path

    @property
    def title(self) -> str:
        return str(self.path)

    def read(self, wanted: Wanted) -> Seen:
        """Return the objects in the file. A kind that the file lacks counts as unread, except for the Cluster."""
        documents = yamlio.load_all(yamlio.read_bytes(self.path, self.title), self.title)
        objects = [obj for document in documents if document is not None for obj in unlisted(document)]
        for obj in objects:
            if reason := malformed(obj):
                hint = "Save the objects with: kubectl get KINDS --namespace NAMESPACE --output yaml"
                message = f"a document in this file is not a Kubernetes object: {reason}"
                raise InputError(Problem(message, Location(self.title), hint=hint))
        versions = {name[:2]: kind[0] for kind, name in wanted}
        for obj in objects:
            if (version := versions.get(identity(obj)[:2], obj["apiVersion"])) != obj["apiVersion"]:
                message = (
                    f"{identity(obj)} is saved as {obj['apiVersion']}, whose fields differ from those of {version}"
                )
                raise InputError(Problem(message, Location(self.title), hint=f"Save the object as {version}."))
        unread = {kind for _, kind in versions} - {obj["kind"] for obj in objects} - {"Cluster"}
        kept = {identity(obj): obj for obj in objects if obj["kind"] != _SECRET[1]}
        return Seen(kept, frozenset({*unread, _SECRET[1]}))
