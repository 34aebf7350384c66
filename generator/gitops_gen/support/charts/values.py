"""Checking values against a bundled chart's schema. Unlike Helm's own check, this check can name the user's line."""

from __future__ import annotations

import functools
import json
from collections.abc import Iterator
from typing import Any

from gitops_gen.support import yamlio
from gitops_gen.support.charts.chart import Chart
from gitops_gen.support.kube.merge import merge_values, without_nulls
from gitops_gen.support.kube.schema import Fault, faults, validator_for

SCHEMA_FILE = "values.schema.json"


def value_faults(chart: Chart, values: dict[str, Any]) -> Iterator[Fault]:
    schema, validator, defaults = _compiled(chart)
    return faults(validator, schema, without_nulls(merge_values(defaults, values)))


@functools.cache
def _compiled(chart: Chart) -> tuple[Any, Any, Any]:
    schema = json.loads(chart.files[SCHEMA_FILE])
    return schema, validator_for(schema), yamlio.load(chart.files["values.yaml"])
