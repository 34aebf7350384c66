"""The translation of a CRD's schema into JSON Schema, where the API server reads it differently."""

from __future__ import annotations

import functools
from dataclasses import dataclass, field
from typing import Any

from gitops_gen.support.kube.go_patterns import translated
from gitops_gen.support.kube.schema import QUANTITY, validator_for


@dataclass
class Translation:
    originals: dict[str, str] = field(default_factory=dict)  # each pattern as the CRD has it, by its translation
    skipped: list[str] = field(default_factory=list)  # the patterns that cannot be evaluated

    def of(self, schema: Any) -> Any:
        """Return `schema` as JSON Schema.

        It accepts more than the API server if a pattern is skipped, and never less.
        """
        if isinstance(schema, list):
            return [self.of(part) for part in schema]
        if not isinstance(schema, dict):
            return schema
        result = dict(schema)
        for key in schema.keys() & {"items", "additionalProperties", "allOf", "anyOf", "oneOf", "not"}:
            before = len(self.skipped)
            result[key] = self.of(schema[key])
            if key in ("oneOf", "not") and len(self.skipped) > before:  # a looser branch would make these stricter
                del result[key]
        if isinstance(schema.get("properties"), dict):
            result["properties"] = {name: self.of(part) for name, part in schema["properties"].items()}
        for flag, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
            if isinstance(schema.get(flag), bool) and result.pop(flag) and bound in result:
                result[flag] = result.pop(bound)
        if isinstance(pattern := schema.get("pattern"), str) and pattern != QUANTITY:
            if (usable := _usable(pattern)) is None:
                self.skipped.append(result.pop("pattern"))
            else:
                result["pattern"], self.originals[usable] = usable, pattern
        return result


@functools.cache
def _usable(pattern: str) -> str | None:
    try:
        validator_for({"pattern": (result := translated(pattern))})
    except ValueError:
        return None
    return result
