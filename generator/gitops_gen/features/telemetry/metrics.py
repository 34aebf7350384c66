"""The PromQL queries that an entry of `telemetry.metrics` becomes."""

from __future__ import annotations

import re
from typing import NamedTuple

from gitops_gen.blueprint.quoting import string_literal
from gitops_gen.spec import Config
from gitops_gen.spec.keys import MetricKeys

_OUR_NODE_LABEL = "instance"
PRESETS = {
    "load": '100 * max by (instance) (node_load1) / count by (instance) (node_cpu_seconds_total{mode="idle"})',
    "free_memory": "100 * node_memory_MemAvailable_bytes / node_memory_MemTotal_bytes",
    "temperature": "node_hwmon_temp_celsius",
    "power": (
        "sum by (instance) (node_hwmon_power_average_watt)"
        " or sum by (instance) (irate(node_rapl_package_joules_total[2m]))"
    ),
}
_SERIES_NAME = re.compile(r"[a-zA-Z_:][a-zA-Z0-9_:]*")
_CHOSEN_NODES = "<<.LabelMatchers>>"


class Queries(NamedTuple):
    discovery: str  # the adapter offers the metric while this query finds a series
    template: str  # the adapter's query template, into which it puts the nodes that are asked for
    reported: str  # the nodes' own values, without the default


def node_label(config: Config) -> str:
    """Return the Prometheus label that holds a node's name."""
    own = config.keys["telemetry"]["prometheus"]
    return (own and own["nodeLabel"]) or _OUR_NODE_LABEL


def source_of(metric: MetricKeys, node: str = _OUR_NODE_LABEL) -> str:
    return (metric["query"] or PRESETS[metric["preset"] or ""].replace(f"({_OUR_NODE_LABEL})", f"({node})")).strip()


def is_series_name(query: str) -> bool:
    return bool(_SERIES_NAME.fullmatch(query))


def matcher(label: str, value: str) -> str:
    operator = next((operator for operator in ("=~", "!~", "!=") if value.startswith(operator)), "")
    return f"{label}{operator or '='}{string_literal(value.removeprefix(operator))}"


def queries_of(metric: MetricKeys, node: str) -> Queries:
    query, any_node = source_of(metric, node), f'{node}!=""'
    if is_series_name(query):
        opening = query + "{" + "".join(f"{matcher(label, value)}," for label, value in metric["labels"].items())
        discovery = f"{opening}{any_node}}}"
        reported = _per_node(metric, node, discovery)
        template = _per_node(metric, node, f"{_as_template(opening)}{_CHOSEN_NODES}}}")
    else:
        discovery = f"up{{{any_node}}}"
        whole = f"{query}\n" if "#" in query else query  # a comment runs to the end of its line
        reported = _per_node(metric, node, whole)
        template = f"{_as_template(reported)} and on ({node}) up{{{_CHOSEN_NODES}}}"
    if metric["default"] is not None:
        discovery = f"up{{{any_node}}}"
        template += f" or max by ({node}) (up{{{_CHOSEN_NODES}}}) * 0 + {metric['default']}"
    return Queries(discovery, template, reported)


def missing_query(metrics: dict[str, Queries]) -> str:
    """Return a query that gives one series, labelled `metric`, for each of `metrics` that no node reports."""
    return "\nor ".join(
        f'label_replace(absent({queries.reported}), "metric", "{name}", "", "")' for name, queries in metrics.items()
    )


def _per_node(metric: MetricKeys, node: str, expression: str) -> str:
    rated = f"rate({expression}[{metric['rate']}])" if metric["rate"] else expression
    scaled = f" * {metric['scale']}" if metric["scale"] not in (None, 1) else ""
    return f"{metric['aggregate']} by ({node}) ({rated}){scaled}"


def _as_template(promql: str) -> str:
    return promql.replace("<<", '<<"<<">>')
