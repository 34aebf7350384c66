"""Cluster API's templates, and the hash that ends the name of each."""

from __future__ import annotations

import re

from gitops_gen.support.kube.objects import Obj

HASH_LENGTH = 8


def is_template(obj: Obj) -> bool:
    return bool(obj["kind"].endswith("Template") and ".cluster.x-k8s.io/" in obj["apiVersion"])


def without_hash(name: str) -> str:
    """Return a template's name without its hash. An imported template has no hash until it is edited."""
    return re.sub(rf"-[0-9a-f]{{{HASH_LENGTH}}}$", "", name)
