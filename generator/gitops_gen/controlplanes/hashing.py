"""Each template's name gets a hash of its spec, because templates cannot be edited."""

from __future__ import annotations

import hashlib
import json
from dataclasses import replace
from typing import Any

from gitops_gen.model.build import TEMPLATES, Build, Manifest
from gitops_gen.support.kube.lists import Use, lists_for
from gitops_gen.support.kube.names import shorten
from gitops_gen.support.kube.objects import dig, with_metadata
from gitops_gen.support.kube.templates import HASH_LENGTH, is_template

_SORTED_BY = {name: row.key for name, row in lists_for(Use.SORT).items()}

HashedNames = dict[tuple[str, str], str]  # the hashed name for each kind and stable name


def name_templates(build: Build) -> Build:
    templates = templates_of(build)
    names: HashedNames = {}
    renamed: dict[int, Manifest] = {}  # by the `id` of the manifest that each replaces
    # A template that others refer to, such as a Metal3DataTemplate, is named first, because its name is in their hash.
    for manifest in sorted(templates, key=lambda template: template.body["kind"].endswith("MachineTemplate")):
        body, stable = manifest.body, manifest.identity.name
        spec = _canonical(body.get("spec"), names)
        name = names[body["kind"], stable] = f"{shorten(stable, 62 - HASH_LENGTH)}-{_digest(spec)[:HASH_LENGTH]}"
        renamed[id(manifest)] = replace(
            manifest, body=with_metadata(body, name=name) | {"spec": spec}, stable_name=stable
        )
    cluster_class = build.only("ClusterClass")
    renamed[id(cluster_class)] = cluster_class.with_body(
        cluster_class.body | {"spec": _canonical(cluster_class.body.get("spec"), names)}
    )
    return build.with_manifests(lambda _, manifest: renamed.get(id(manifest), manifest))


def templates_of(build: Build) -> list[Manifest]:
    deliverable = build.deliverable("management", TEMPLATES)
    return [manifest for manifest in deliverable.manifests if is_template(manifest.body)] if deliverable else []


def machines_digest(build: Build) -> str:
    """Return a digest that changes when the class or the Cluster would give any machine other content."""
    topology = dig(build.only("Cluster").body, "spec", "topology") or {}
    parts = [topology, topology.get("controlPlane"), *(dig(topology, "workers", "machineDeployments") or [])]
    return _digest(
        [
            sorted((t.identity.kind, t.identity.name) for t in templates_of(build) if t.stable_name),
            dig(build.only("ClusterClass").body, "spec", "patches"),
            [dig(part, "variables") for part in parts],
        ]
    )[:16]


def _canonical(data: Any, names: HashedNames, field: str = "") -> Any:
    """Return `data` with references renamed and lists sorted."""
    if isinstance(data, list):
        items = [_canonical(item, names) for item in data]
        return sorted(items, key=lambda item: str(dig(item, _SORTED_BY[field]))) if field in _SORTED_BY else items
    if not isinstance(data, dict):
        return data
    fields = {key: _canonical(value, names, key) for key, value in data.items()}
    kind = "Metal3DataTemplate" if field == "dataTemplate" else data.get("kind")
    if hashed := kind and names.get((str(kind), str(data.get("name")))):
        fields["name"] = hashed
    return fields


def _digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()
