"""From an entry of `telemetry.metrics` to PromQL."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from gitops_gen.blueprint.quoting import string_literal
from gitops_gen.config.schema.validators import BadValueError

PRESETS = {
    "load": '100 * max by (instance) (node_load1) / count by (instance) (node_cpu_seconds_total{mode="idle"})',
    "free_memory": "100 * node_memory_MemAvailable_bytes / node_memory_MemTotal_bytes",
    "temperature": "node_hwmon_temp_celsius",
    "power": (
        "sum by (instance) (node_hwmon_power_average_watt)"
        " or sum by (instance) (rate(node_rapl_package_joules_total[2m]))"
    ),
}
_SERIES_NAME = re.compile(r"[a-zA-Z_:][a-zA-Z0-9_:]*")
_MATCHER = re.compile(r"(=~|!~|!=|)(.*)", re.DOTALL)
_ANY_NODE = 'up{instance!=""}'


class Queries(NamedTuple):
    discovery: str  # while this finds a series, the adapter offers the metric
    template: str  # the adapter's, which picks the nodes
    all_nodes: str


def queries_of(metric: dict[str, Any]) -> Queries:
    query = (metric["query"] or PRESETS[metric["preset"]]).strip()
    matchers = [_matcher(label, value) for label, value in metric["labels"].items()]

    def per_node(expression: str) -> str:
        rated = f"rate({expression}[{metric['rate']}])" if metric["rate"] else expression
        scaled = f" * {metric['scale']}" if metric["scale"] not in (None, 1) else ""
        return f"{metric['aggregate']} by (instance) ({rated}){scaled}"

    if _SERIES_NAME.fullmatch(query):
        series = _series(query, matchers)
        template = _as_template(per_node(series)).replace('instance!=""}', "<<.LabelMatchers>>}")
        return Queries(series, template, per_node(series))
    whole = per_node(_parsed(query, bool(matchers), bool(metric["rate"])))
    return Queries(_ANY_NODE, f"{_as_template(whole)} and on (instance) up{{<<.LabelMatchers>>}}", whole)


def stale_query(metrics: dict[str, Queries]) -> str:
    """One series, labelled `metric`, for each metric that nodes had in the last day and none has now."""
    return "\nor ".join(
        f'label_replace(count(count_over_time(({nodes})[1d:5m])) unless count({nodes}), "metric", "{name}", "", "")'
        for name, (_, _, nodes) in metrics.items()
    )


def _series(name: str, matchers: list[str]) -> str:
    return name + "{" + ",".join([*matchers, 'instance!=""']) + "}"


def _matcher(label: str, value: str) -> str:
    match = _MATCHER.fullmatch(value)
    assert match is not None
    return f"{label}{match[1] or '='}{string_literal(match[2])}"


def _as_template(promql: str) -> str:
    return promql.replace("<<", '<<"<<">>')


def _parsed(query: str, has_matchers: bool, has_rate: bool) -> str:
    """`query` once it is known to be one whole expression, so that it cannot break out of ours."""
    import promql_parser

    try:
        expression: Any = promql_parser.parse(query)
    except ValueError as error:
        raise BadValueError(f"this is not valid PromQL: {error}") from None
    kind = type(expression).__name__
    if kind in ("MatrixSelector", "SubqueryExpr", "StringLiteral", "NumberLiteral"):
        raise BadValueError("this does not give one current value per series", "for a counter, set rate: 2m")
    if has_matchers or (has_rate and (kind != "VectorSelector" or not query.endswith("}"))):
        raise BadValueError("labels and rate go with the plain name of a series", "write them into the expression")
    return f"{query}\n" if "#" in query else query  # a comment runs to the end of its line
