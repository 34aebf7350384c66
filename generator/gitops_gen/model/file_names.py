"""The name of each object's file: its kind and its name without the hash, so that a new hash shows as an edit."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Sequence

from gitops_gen.model.build import Manifest
from gitops_gen.support.kube.names import shorten
from gitops_gen.support.kube.objects import Identity
from gitops_gen.support.kube.order import apply_order

_UNSAFE = re.compile(r"[^-a-z0-9_.]+")


def file_names(manifests: Sequence[Manifest]) -> dict[str, Manifest]:
    """Return the manifests by file name, in apply order. Only objects that would share a name get longer names."""
    written = (manifest for manifest in manifests if manifest.verbatim != b"")  # an encrypted file is written once
    ordered = sorted(written, key=lambda manifest: apply_order(manifest.identity))
    stems = [_stem(manifest.body["kind"], manifest.stable_name or manifest.identity.name) for manifest in ordered]
    for longer in (_with_namespace, _with_hash):
        shared = Counter(stems)
        stems = [longer(m.identity) if shared[stem] > 1 else stem for stem, m in zip(stems, ordered, strict=True)]
    return {f"{stem}.yaml": manifest for stem, manifest in zip(stems, ordered, strict=True)}


def _with_namespace(identity: Identity) -> str:
    return _stem(identity.kind, identity.namespace, identity.name)


def _with_hash(identity: Identity) -> str:
    return f"{_with_namespace(identity)}-{hashlib.sha256(' '.join(identity).encode()).hexdigest()[:8]}"


def _stem(*parts: str) -> str:
    return shorten(_UNSAFE.sub("-", "-".join(filter(None, parts)).lower()), 120)
