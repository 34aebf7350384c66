"""Restarting the pods whose configuration a patch changed, if their chart restarts them when its values change.

A chart does that with a checksum in the pod template. Helm computes it before any patch, so it misses the patches.
"""

from __future__ import annotations

import hashlib
import json
import re
from typing import Any

from gitops_gen.model.build import Build, Deliverable, Manifest
from gitops_gen.support.kube.objects import LONG_RUNNING, Identity, Obj, configuration_of, map_at, pod_template

ANNOTATION = "checksum/patches"
_CHECKSUM = re.compile(r"checksum|(^|[-_./])(hash|sha(1|256)(sum)?)($|[-_./])|[a-z]Hash$", re.IGNORECASE)


def refresh(before: Build, after: Build) -> Build:
    """Return `after`, which is `before` with the patches applied, with a new checksum on each affected workload."""
    if not any(manifest.patched_by for manifest in after.manifests()):
        return after
    unpatched = _contents(before)
    changed = {key: content for key, content in _contents(after).items() if unpatched.get(key, content) != content}

    def refreshed(deliverable: Deliverable, manifest: Manifest) -> Manifest:
        body, template = manifest.body, pod_template(manifest.body)
        if body["kind"] not in LONG_RUNNING or not template or not deliverable.can_change(manifest):
            return manifest
        read = sorted(
            {Identity("", kind, manifest.identity.namespace, name) for kind, name in configuration_of(template["spec"])}
        )
        contents = [changed[key] for key in ((deliverable.side, one) for one in read) if key in changed]
        if not (contents and _has_checksum(template)):
            return manifest
        digest = hashlib.sha256(json.dumps(contents, sort_keys=True).encode()).hexdigest()
        metadata = template["metadata"] | {
            "annotations": map_at(template, "metadata", "annotations") | {ANNOTATION: digest}
        }
        return manifest.with_body(body | {"spec": body["spec"] | {"template": template | {"metadata": metadata}}})

    return after.with_manifests(refreshed) if changed else after


def _contents(build: Build) -> dict[tuple[str, Identity], list[Any]]:
    return {
        (deliverable.side, manifest.identity): [
            map_at(manifest.body, key) for key in ("data", "binaryData", "stringData")
        ]
        for deliverable in build.deliverables
        for manifest in deliverable.manifests
        if manifest.body["kind"] in ("ConfigMap", "Secret")
    }


def _has_checksum(template: Obj) -> bool:
    fields = map_at(template, "metadata", "labels") | map_at(template, "metadata", "annotations")
    return any(_CHECKSUM.search(str(key)) or re.fullmatch("[0-9a-f]{64}", str(value)) for key, value in fields.items())
