"""How Cluster API's objects name one another and their Secrets, for any provider and in v1beta1 or v1beta2."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from gitops_gen.support.kube.objects import Obj, dig, identity, map_at

_NEEDED = ("configRef", "controlPlaneRef", "infrastructureRef", "ref", "templateRef")
# The kind that each of these fields refers to when the reference names no kind.
_KIND_OF_FIELD = {
    "classRef": "ClusterClass",
    "dataTemplate": "Metal3DataTemplate",
    **dict.fromkeys(("clientSecret", "credentialsRef", "identityRef", "secret", "secretRef"), "Secret"),
}
_FREE_FORM = ("jsonPatches", "variables")  # in these fields, what looks like a reference is only a value


class Reference(NamedTuple):
    kind: str
    namespace: str
    name: str
    field: str


def references_of(obj: Obj) -> Iterator[Reference]:
    """Yield the references in the object's spec.

    For a Cluster with a topology, only the class counts: the topology controller creates the control plane and the
    infrastructure, and then writes the references to them.
    """
    spec, namespace = map_at(obj, "spec"), identity(obj).namespace
    if topology := map_at(spec, "topology"):
        named = {"name": topology.get("class"), "namespace": topology.get("classNamespace")}
        spec = {"classRef": topology.get("classRef") or named}
    pending: list[tuple[str, Any]] = [("", spec)]
    while pending:
        field, data = pending.pop()
        if isinstance(data, list):
            pending += ((field, item) for item in data)
        elif isinstance(data, dict):
            if (kind := _kind_of(field, data)) and isinstance(name := data.get("name"), str) and name:
                yield Reference(kind, str(data.get("namespace") or namespace), name, field)
            pending += ((key, value) for key, value in data.items() if key not in _FREE_FORM)


def needed_by(obj: Obj) -> Iterator[Reference]:
    """Yield the references to the class, templates and other objects without which `obj` creates no machine."""
    return (one for one in references_of(obj) if one.field in (*_NEEDED, "classRef"))


def with_references_renamed(data: Any, names: Mapping[tuple[str, str], str], field: str = "") -> Any:
    """Return `data` with its references renamed. `names` maps a kind and an old name to the new name."""
    if isinstance(data, list) and names:
        return [with_references_renamed(item, names, field) for item in data]
    if not (isinstance(data, dict) and names):
        return data
    fields = {key: with_references_renamed(value, names, key) for key, value in data.items()}
    new_name = names.get((_kind_of(field, data), str(data.get("name"))))
    return fields | {"name": new_name} if new_name else fields


def _kind_of(field: str, data: Obj) -> str:
    if dig(data, "type") == "ClusterIdentity":  # openstack's identityRef
        return "OpenStackClusterIdentity"
    return str(data.get("kind") or _KIND_OF_FIELD.get(field, ""))
