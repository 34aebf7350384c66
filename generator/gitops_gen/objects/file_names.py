"""The name of each object's file: its kind and its name without a hash, so that a rotation reads as an edit."""

from __future__ import annotations

import hashlib
import re
from collections import Counter

from gitops_gen.kube.names import fit
from gitops_gen.kube.order import apply_order
from gitops_gen.objects.model import Manifest

_UNSAFE = re.compile(r"[^-a-z0-9_.]+")


def file_names(manifests: list[Manifest]) -> dict[str, Manifest]:
    """In the order of applying. Only objects that would share a name get longer ones."""
    ordered = sorted(((m.identity, m) for m in manifests if m.verbatim != b""), key=lambda pair: apply_order(pair[0]))
    stems = [_stem(one.kind, manifest.stable_name or one.name) for one, manifest in ordered]
    shared = Counter(stems)
    stems = [
        _stem(one.kind, one.namespace, one.name) if shared[stem] > 1 else stem
        for stem, (one, _) in zip(stems, ordered, strict=True)
    ]
    shared = Counter(stems)
    return {
        f"{stem}-{hashlib.sha256(repr(tuple(one)).encode()).hexdigest()[:8]}.yaml"
        if shared[stem] > 1
        else f"{stem}.yaml": manifest
        for stem, (one, manifest) in zip(stems, ordered, strict=True)
    }


def _stem(*parts: str) -> str:
    return fit(_UNSAFE.sub("-", "-".join(filter(None, parts)).lower()), 120)
