"""Delivery by ClusterResourceSet: copies of the workload cluster's manifests, inside ConfigMaps."""

from __future__ import annotations

import json
from collections.abc import Iterator

from gitops_gen.engines.common import make
from gitops_gen.errors import InputError
from gitops_gen.model.build import Build, Deliverable, Folder, Manifest
from gitops_gen.model.layout import CRS
from gitops_gen.support import yamlio
from gitops_gen.support.kube.cluster_api import CLUSTER_LABEL
from gitops_gen.support.kube.names import shorten, slug
from gitops_gen.support.kube.order import apply_order

PAYLOAD_KEY = "objects.yaml"
_PART_BYTES = 200_000  # client-side apply copies a ConfigMap into an annotation of at most 262,144 bytes
_MAX_BYTES = 1_040_000  # the API server allows 1 MiB
_MAX_PAYLOADS = 100
# The Reconcile strategy clears the fields that a manifest leaves out. In these kinds, some such fields are immutable.
APPLIED_ONCE = ("Job", "PersistentVolume", "PersistentVolumeClaim", "Pod")


def folders(build: Build) -> list[Folder]:
    deliverables = [deliverable for deliverable in build.side("workload") if deliverable.delivery == "crs"]
    kept_current = [payload for deliverable in deliverables for payload in _kept_current(build, deliverable)]
    # ApplyOnce remembers payloads by name, so each object needs a payload of its own.
    once = [
        _payload(build, shorten(slug(f"once {manifest.identity}"), 200), _text(manifest))
        for deliverable in deliverables
        for manifest in deliverable.manifests
        if manifest.body["kind"] in APPLIED_ONCE
    ]
    sets = [*_sets(build, "addons", "Reconcile", kept_current), *_sets(build, "addons-once", "ApplyOnce", once)]
    return [Folder(CRS, [*kept_current, *once, *sets])] if sets else []


def _kept_current(build: Build, deliverable: Deliverable) -> Iterator[Manifest]:
    parts: list[list[str]] = []
    room = 0
    for manifest in sorted(deliverable.manifests, key=lambda manifest: apply_order(manifest.identity)):
        if manifest.body["kind"] not in APPLIED_ONCE:
            text = _text(manifest)
            if (size := _annotation_size(text)) > room:
                parts.append([])
                room = _PART_BYTES
            parts[-1].append(text)
            room -= size
    for number, part in enumerate(parts, 1):
        yield _payload(build, f"addon-{deliverable.name}" + (f".{number}" if number > 1 else ""), "---\n".join(part))


def _annotation_size(text: str) -> int:
    """Return the size of `text` in kubectl's annotation. Go's JSON spells `<`, `>` and `&` in six characters."""
    return len(json.dumps(text)) + 5 * sum(map(text.count, "<>&")) + len("---\\n")


def _text(manifest: Manifest) -> str:
    text = yamlio.dump(manifest.body)
    if len(text.encode()) > _MAX_BYTES:  # most of a very large CRD is indentation
        text = "---\n" + json.dumps(manifest.body, separators=(",", ":"), sort_keys=True, ensure_ascii=False) + "\n"
    if len(text.encode()) > _MAX_BYTES:
        raise InputError(
            manifest.problem(
                "this object does not fit in the 1 MiB of a ClusterResourceSet's ConfigMap",
                "Give the object's add-on a delivery other than crs.",
            )
        )
    return text


def _payload(build: Build, name: str, text: str) -> Manifest:
    names = build.config.names
    return make("v1", "ConfigMap", names.scoped(name), names.namespace, data={PAYLOAD_KEY: text})


def _sets(build: Build, name: str, strategy: str, payloads: list[Manifest]) -> Iterator[Manifest]:
    for number, start in enumerate(range(0, len(payloads), _MAX_PAYLOADS), 1):
        resources = [{"kind": "ConfigMap", "name": p.identity.name} for p in payloads[start : start + _MAX_PAYLOADS]]
        selector = {"matchLabels": {CLUSTER_LABEL: build.config.names.cluster}}
        yield make(
            f"addons.{build.only('Cluster').body['apiVersion']}",
            "ClusterResourceSet",
            build.config.names.scoped(name + (f"-{number}" if number > 1 else "")),
            build.config.names.namespace,
            spec={"strategy": strategy, "clusterSelector": selector, "resources": resources},
        )
