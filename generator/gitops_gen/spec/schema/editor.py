"""The JSON Schema that gives editors completion, derived from the Yamale schema."""

from __future__ import annotations

import functools
import json
import re
from typing import Any

from yamale import validators as yamale

from gitops_gen.blueprint import Blueprint
from gitops_gen.spec.schema.load import load_schema
from gitops_gen.spec.schema.validators import Flags, Scalar, Values, takes_list


@functools.lru_cache(maxsize=32)
def editor_schema(blueprint: Blueprint, provider: str) -> str:
    """Return the JSON Schema of cluster.yaml as text.

    Only the three identifying keys are required, because any other key can come from a weaker layer.
    """
    schema = load_schema(blueprint, provider)
    definitions = {
        include: {
            "type": ["object", "null"],
            "additionalProperties": False,
            "properties": {key: _described(validator) for key, validator in fields.items()},
        }
        | _list_changes(fields)
        for include, fields in schema.items()
    }
    root = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "gitops-gen cluster.yaml",
        **definitions.pop("cluster"),
        "required": ["apiVersion", "kind", "name"],
        "definitions": definitions,
    }
    return json.dumps(root, indent=1, ensure_ascii=False) + "\n"


def _list_changes(fields: dict[str, Any]) -> dict[str, Any]:
    names = "|".join(re.escape(key).replace("\\-", "-") for key, validator in fields.items() if takes_list(validator))
    return {"patternProperties": {f"^({names})[+-]$": {"type": ["array", "null"]}}} if names else {}


def _described(validator: Any) -> dict[str, Any]:
    notes = {key: validator.kwargs[key] for key in ("description", "default") if key in validator.kwargs}
    shape = _shape(validator)
    return notes | ({"allOf": [shape]} if "$ref" in shape else shape)  # draft 7 ignores what is beside a $ref


def _shape(validator: Any) -> dict[str, Any]:
    """Return the JSON Schema of one validator. Each also admits null, which deletes a value."""
    if isinstance(validator, Scalar):
        shape = validator.json_schema()
        if "enum" in shape:
            return {"enum": [*shape["enum"], None]}
        return shape | {"type": [*([shape["type"]] if isinstance(shape["type"], str) else shape["type"]), "null"]}
    if isinstance(validator, yamale.Include):
        return {"$ref": f"#/definitions/{validator.include_name}"}
    if isinstance(validator, Flags):
        values = {"type": ["string", "number", "boolean", "array", "null"]}
        return {"type": ["object", "null"], "additionalProperties": values}
    if isinstance(validator, Values):
        return {"type": ["object", "null"]}
    options = [_shape(option) for option in validator.validators]
    each = options[0] if len(options) == 1 else {"anyOf": options} if options else {}
    if isinstance(validator, yamale.List):
        return {"type": ["array", "null"], "items": each}
    return {"type": ["object", "null"], "additionalProperties": each} if isinstance(validator, yamale.Map) else each
