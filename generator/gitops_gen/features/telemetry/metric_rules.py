"""Rules against metrics that would never reach TAS, or that would stop other metrics from reaching it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gitops_gen.errors import Problem
from gitops_gen.features.telemetry import promql
from gitops_gen.features.telemetry.metrics import PRESETS, is_series_name, matcher, node_label, source_of
from gitops_gen.spec.cluster import ClusterSpec
from gitops_gen.spec.config import Config
from gitops_gen.spec.keys import MetricKeys, ScrapeKeys
from gitops_gen.spec.schema.validators import BadValueError, for_message
from gitops_gen.support.kube.names import is_label_key, is_label_value

_OUR_JOBS = ("node-exporter", "tas-ready", "prometheus-adapter-ready")
_SCRAPE_SECONDS = 15  # the chart's default
_SECONDS = {"s": 1, "m": 60, "h": 3600}
_NOT_A_SERIES = "atan2 bool group_left group_right ignoring inf nan on".split()  # noqa: SIM905
_LABEL = r'[ \t]*[a-zA-Z_]\w*[ \t]*=[ \t]*"([^"\\]|\\[\\"n])*"[ \t]*'
_NUMBER = r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity)|nan"
_SAMPLE = re.compile(
    rf"[a-zA-Z_:][\w:]*([ \t]*\{{({_LABEL}(,{_LABEL})*,?)?[ \t]*\}}[ \t]*|[ \t]+)({_NUMBER})", re.ASCII | re.IGNORECASE
)


def metrics_have_a_query(config: Config) -> Iterator[Problem]:
    for name, metric in config.keys["telemetry"]["metrics"].items():
        path = ("telemetry", "metrics", name)
        if bool(metric["query"]) == bool(metric["preset"]):
            yield config.problem(
                path, "a metric needs exactly one of query and preset", f"The presets are: {', '.join(PRESETS)}"
            )
            continue
        try:
            _check_query(metric, node_label(config))
        except BadValueError as error:
            yield config.problem((*path, "query" if metric["query"] else "preset"), error.message, error.hint)
        if metric["scale"] == 0:
            yield config.problem(
                (*path, "scale"),
                "a scale of 0 gives every node the same value",
                "Use another scale, or remove the key.",
            )
        if is_series_name(query := source_of(metric)) and query.endswith("_total") and not metric["rate"]:
            yield config.advice(
                (*path, "query"),
                "this looks like a counter, which only grows",
                "To use the counter's growth per second, add rate: 2m",
            )


def _check_query(metric: MetricKeys, node: str) -> None:
    query = source_of(metric)
    if query.lower() in _NOT_A_SERIES:
        raise BadValueError(
            f"{query} is a keyword of PromQL", f"To select a series of that name, write: '{{__name__=\"{query}\"}}'"
        )
    if is_series_name(query):
        return
    if metric["query"]:
        promql.check_per_node(query, node)
    if metric["labels"] or (metric["rate"] and not promql.is_selector(query)):
        raise BadValueError(
            "the keys labels and rate work only with the plain name of a series",
            "Write the labels and the rate into the query.",
        )


def matchers_are_valid(config: Config) -> Iterator[Problem]:
    for name, metric in config.keys["telemetry"]["metrics"].items():
        for label, value in metric["labels"].items():
            try:
                promql.check_syntax(f"series{{{matcher(label, value)}}}")
            except BadValueError:
                is_name = label == "__name__"
                message = (
                    "__name__ cannot be matched, because the query already names the series"
                    if is_name
                    else f"{for_message(value[2:])} is not a regular expression"
                )
                yield config.problem(("telemetry", "metrics", name, "labels", label), message)


def rates_span_two_scrapes(config: Config) -> Iterator[Problem]:
    prometheus = config.keys["addons"].get("prometheus")
    interval = prometheus and prometheus["values"].get("scrapeIntervalSeconds")
    shortest = 2 * (interval if isinstance(interval, int) else _SCRAPE_SECONDS)
    for name, metric in config.keys["telemetry"]["metrics"].items():
        if (window := metric["rate"]) and int(window[:-1]) * _SECONDS[window[-1]] < shortest:
            message = f"a rate needs two samples, and {window} may hold only one"
            yield config.problem(("telemetry", "metrics", name, "rate"), message, f"Use at least {shortest}s.")


def jobs_are_distinct(config: Config) -> Iterator[Problem]:
    taken = set(_OUR_JOBS)
    for path, name, job in _jobs(config):
        if name in taken:
            yield config.problem(path, f"there is already a scrape job called {name}", "Choose another name.")
        taken.add(name)
        for key, value in job["selector"].items():
            if not (is_label_key(key) and is_label_value(value)):
                yield config.problem((*path, "selector", key), "this entry is not a valid Kubernetes label")


def _jobs(config: Config) -> Iterator[tuple[tuple[str, ...], str, ScrapeKeys]]:
    for name, job in config.keys["telemetry"]["scrapeJobs"].items():
        yield ("telemetry", "scrapeJobs", name), name, job
    for name, metric in config.keys["telemetry"]["metrics"].items():
        if metric["scrape"]:
            yield ("telemetry", "metrics", name, "scrape"), name, metric["scrape"]


def text_files_hold_samples(config: Config) -> Iterator[Problem]:
    for name, text in config.keys["telemetry"]["textFiles"].items():
        for line in (line.strip(" \t") for line in text.split("\n")):
            if line and not line.startswith("#") and not _SAMPLE.fullmatch(line):
                message = f"{for_message(line)} is not a sample, so node-exporter would drop the whole file"
                hint = 'Write NAME VALUE or NAME{LABEL="TEXT"} VALUE, with no timestamp.'
                yield config.problem(("telemetry", "textFiles", name), message, hint)


def has_prometheus(spec: ClusterSpec) -> bool:
    """Return whether a Prometheus scrapes the cluster's jobs: the bundled one, or that of kube-prometheus-stack."""
    return "prometheus" in spec.addons or "gitops-gen-monitors" in spec.addons


def sources_are_on(spec: ClusterSpec) -> Iterator[Problem]:
    config = spec.config
    if not has_prometheus(spec):
        hint = (
            "Add the job to your own Prometheus, and remove it here." if config.keys["telemetry"]["prometheus"] else ""
        )
        for path, _, _ in _jobs(config):
            yield config.advice(path, "the add-on prometheus is off, so nothing scrapes this", hint)
    if "node-exporter" not in spec.addons:
        for name in config.keys["telemetry"]["textFiles"]:
            message = "the add-on node-exporter is off, so nothing publishes this"
            yield config.advice(
                ("telemetry", "textFiles", name), message, "Turn node-exporter on, or remove this text file."
            )


def power_can_be_read(spec: ClusterSpec) -> Iterator[Problem]:
    exporter = spec.addons.get("node-exporter")
    if not exporter or not exporter.is_bundled or exporter.values.get("runAsRoot"):
        return
    for name, metric in spec.config.keys["telemetry"]["metrics"].items():
        if "node_rapl_" in source_of(metric):
            path = ("telemetry", "metrics", name, "query" if metric["query"] else "preset")
            message = "only root may read the CPU's energy counters, so a node without a power meter reports nothing"
            yield spec.config.advice(path, message, "Set addons.node-exporter.values.runAsRoot: true")


RULES = (sources_are_on, power_can_be_read)
KEY_RULES = (
    metrics_have_a_query,
    matchers_are_valid,
    rates_span_two_scrapes,
    jobs_are_distinct,
    text_files_hold_samples,
)
