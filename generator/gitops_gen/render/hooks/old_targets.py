"""Support for patches that target a hook Job by a name with a hash, as patches written for gitops-gen 0.1.0 do."""

from __future__ import annotations

import re
from typing import Any

from gitops_gen.model.build import Build, Manifest
from gitops_gen.render.hooks.naming import hashed_name, stem
from gitops_gen.support.kube.hooks import is_run


def retarget(target: dict[str, Any], build: Build) -> list[dict[str, Any]]:
    """Return the targets that select the objects that `target` would select if Jobs were renamed before patching."""
    if not isinstance(target.get("name"), str):
        return [target]
    of_kind = (one for one in build.manifests() if _matches(target.get("kind"), one.body["kind"]))
    candidates = [one for one in of_kind if _matches(target.get("namespace"), one.identity.namespace)]
    found = {
        (one.body["kind"], re.escape(one.identity.name)): None
        for one in candidates
        if _is_aimed_at_by_hash(target["name"], one)
    }
    has_others = any(_matches(target["name"], one.identity.name) for one in candidates)
    new = [target | {"kind": kind, "name": name} for kind, name in found]
    return [target, *new] if has_others or not new else new


def _is_aimed_at_by_hash(pattern: str, manifest: Manifest) -> bool:
    name = manifest.identity.name
    if not (manifest.hook and is_run(manifest.body)) or _matches(pattern, name):
        return False
    has_any_hash = re.fullmatch(re.escape(stem(name)) + "-[0-9a-f]{8}", pattern.replace("\\", ""))
    return bool(has_any_hash) or _matches(pattern, hashed_name(name, manifest.body["spec"]))


def _matches(pattern: object, text: str) -> bool:
    try:
        return not pattern or re.fullmatch(str(pattern), text) is not None
    except re.error:  # Kustomize decides whether the pattern is valid
        return False
