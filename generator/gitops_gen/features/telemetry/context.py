"""The metrics and policies as blueprint templates see them."""

from __future__ import annotations

from typing import Any

from gitops_gen.features.telemetry import policies
from gitops_gen.features.telemetry.metrics import missing_query, node_label, queries_of
from gitops_gen.spec import Config


def template_names(config: Config) -> dict[str, Any]:
    telemetry = config.keys["telemetry"]
    metrics = {name: queries_of(metric, node_label(config)) for name, metric in telemetry["metrics"].items()}
    without_default = {
        name: metrics[name] for name, metric in telemetry["metrics"].items() if metric["default"] is None
    }
    scrapes = {name: metric["scrape"] for name, metric in telemetry["metrics"].items() if metric["scrape"]}
    return {
        "metrics": metrics,
        "missing_metrics": missing_query(without_default),
        "scrape_jobs": telemetry["scrapeJobs"] | scrapes,
        "policies": _policies(config),
    }


def _policies(config: Config) -> dict[str, Any]:
    return {
        name: {"namespaces": policies.namespaces_of(policy), "strategies": policies.strategies_of(policy)}
        for name, policy in config.keys["telemetry"]["policies"].items()
    }
