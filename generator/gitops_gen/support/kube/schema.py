"""Checking data against a JSON Schema, with faults worded for the person who wrote the data."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from gitops_gen.errors import REQUIRED, did_you_mean

# The schemas of the bundled charts hold the same pattern.
QUANTITY = "^[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$"
_SHAPES: dict[type, str] = {dict: "a map", list: "a list"}


class Fault(NamedTuple):
    path: tuple[str | int, ...]
    message: str
    hint: str = ""
    is_unknown_field: bool = False


def validator_for(schema: dict[str, Any]) -> Any:
    import jsonschema_rs

    return jsonschema_rs.Draft7Validator(schema, validate_formats=False)


def faults(
    validator: Any, schema: dict[str, Any], data: Any, patterns: dict[str, str] | None = None
) -> Iterator[Fault]:
    """Yield each fault of `data` against the schema. `patterns` maps each translated pattern to the text to show."""
    for error in validator.iter_errors(data):
        path, keyword = tuple(error.instance_path), error.schema_path[-1]
        path = _as_written(data, path)
        if keyword == "additionalProperties" and hasattr(error.kind, "unexpected"):
            known = _schema_at(schema, path).get("properties", {})
            for key in error.kind.unexpected:
                yield Fault((*path, key), "this field is unknown", did_you_mean(key, known), is_unknown_field=True)
        elif keyword == "required":
            yield Fault((*path, error.kind.property), REQUIRED)
        elif keyword == "type":
            types = [name for name in error.kind.types if name != "null"]
            found = _SHAPES.get(type(error.instance)) or json.dumps(error.instance)[:60]
            hint = "Put the value in quotes." if types == ["string"] and not found.startswith("a ") else ""
            yield Fault(path, f"the value must be of type {' or '.join(types)}, but is {found}", hint)
        elif keyword == "pattern" and error.kind.pattern == QUANTITY:
            yield Fault(path, f"{error.instance} is not a quantity", "Write a quantity such as 500m, 512Mi or 10Gi.")
        elif keyword == "pattern" and patterns and error.kind.pattern in patterns:
            yield Fault(path, f"{json.dumps(error.instance)[:60]} does not match {patterns[error.kind.pattern]}")
        else:
            is_short = len(error.message) < 200
            yield Fault(path, error.message if is_short else f"the value breaks the schema's rule {keyword}")


def _as_written(data: Any, path: tuple[str | int, ...]) -> tuple[str | int, ...]:
    """Return `path` with each map key as text. jsonschema-rs gives a key as a number when it looks like one."""
    steps: list[str | int] = []
    for step in path:
        steps.append(str(step) if isinstance(data, dict) else step)
        data = data.get(steps[-1]) if isinstance(data, dict) else data[int(step)] if isinstance(data, list) else None
    return tuple(steps)


def _schema_at(root: dict[str, Any], path: tuple[str | int, ...]) -> dict[str, Any]:
    def resolved(schema: Any) -> dict[str, Any]:
        if not isinstance(schema, dict):
            return {}
        return root["$defs"][schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema

    schema = resolved(root)
    for step in path:
        below = schema.get("items") if isinstance(step, int) else schema.get("properties", {}).get(step)
        schema = resolved(below or schema.get("additionalProperties"))
    return schema
