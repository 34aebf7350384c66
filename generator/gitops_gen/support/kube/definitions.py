"""Strict JSON Schemas for Kubernetes' own kinds, from the OpenAPI data that the build puts in the package."""

from __future__ import annotations

import functools
import gzip
import json
from pathlib import Path
from typing import Any

from gitops_gen.support.kube.schema import QUANTITY
from gitops_gen.support.kube.version import Version

POD = "io.k8s.api.core.v1.Pod"
_QUANTITY = "io.k8s.apimachinery.pkg.api.resource.Quantity"
_FOLDER = Path(__file__).with_name("openapi")  # hatch_build.py writes the folder when the package is built or installed


@functools.cache
def _files() -> dict[int, Path]:
    return {int(path.name.split(".")[1]): path for path in _FOLDER.iterdir() if path.suffix == ".gz"}


def known_minors() -> list[int]:
    return sorted(_files())


def nearest_minor(version: Version) -> int:
    return min(known_minors(), key=lambda minor: abs(minor - version.minor))


@functools.cache
def definitions(minor: int) -> dict[str, Any]:
    quantity = {"type": ["string", "number", "null"], "pattern": QUANTITY}  # upstream's schema takes any text
    return dict(json.loads(gzip.decompress(_files()[minor].read_bytes()))) | {_QUANTITY: quantity}


@functools.cache
def served_kinds(minor: int) -> dict[tuple[str, str], str]:
    """Return the name of the definition for each apiVersion and kind."""
    return {
        (f"{gvk['group']}/{gvk['version']}".lstrip("/"), gvk["kind"]): name
        for name, definition in definitions(minor).items()
        for gvk in definition.get("x-kubernetes-group-version-kind", [])
    }


def minors_serving(api_version: str, kind: str) -> list[int]:
    return [minor for minor in known_minors() if (api_version, kind) in served_kinds(minor)]


def reachable(minor: int, names: list[str]) -> dict[str, Any]:
    """Return the definitions called `names`, and all that they refer to."""
    found: dict[str, Any] = {}
    pending: list[Any] = [{"$ref": name} for name in names]
    while pending:
        schema = pending.pop()
        if isinstance(schema, list):
            pending += schema
        elif isinstance(schema, dict):
            pending += schema.values()
            if isinstance(reference := schema.get("$ref"), str) and (name := reference.rpartition("/")[2]) not in found:
                found[name] = definitions(minor)[name]
                pending.append(found[name])
    return found


@functools.cache
def schema_of(minor: int, name: str, *, partial: bool = False) -> dict[str, Any]:
    """Return a self-contained schema for the definition `name`.

    `partial` is for patches, in which nothing is required.
    """
    parts = {key: strict(part, partial=partial) for key, part in reachable(minor, [name]).items()}
    return parts[name] | {"$defs": parts}


def strict(schema: dict[str, Any], *, partial: bool = False) -> dict[str, Any]:
    """Return an OpenAPI schema as a JSON Schema that refuses what the API server would drop or refuse."""
    dropped = ("description", "default", "format", "oneOf", *(["required"] if partial else []))
    result = {key: value for key, value in schema.items() if key not in dropped and not key.startswith("x-")}
    if "oneOf" in schema:  # its branches overlap in null; in a CRD they only constrain, and add no field
        result["anyOf"] = schema["oneOf"]
    if isinstance(result.get("type"), str):
        result["type"] = [result["type"], "null"]  # the API server drops a null
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            result[key] = strict(schema[key], partial=partial)
    if "properties" in schema:
        result["properties"] = {key: strict(part, partial=partial) for key, part in schema["properties"].items()}
        is_open = schema.get("x-kubernetes-preserve-unknown-fields") or schema.get("x-kubernetes-embedded-resource")
        result.setdefault("additionalProperties", bool(is_open))
        if "required" in result:  # the API server fills in a default before it validates
            result["required"] = [
                key for key in result["required"] if "default" not in schema["properties"].get(key, {})
            ]
    return result
