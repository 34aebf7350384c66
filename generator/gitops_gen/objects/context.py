"""What blueprint templates can see. docs/customising.md describes it for authors."""

from __future__ import annotations

from typing import Any

from gitops_gen import static_pods
from gitops_gen.config import Config, policies
from gitops_gen.config.metrics import missing_query, queries_of
from gitops_gen.topology import Topology


def template_context(config: Config, topology: Topology) -> dict[str, Any]:
    telemetry = config["telemetry"]
    metrics = {name: queries_of(metric) for name, metric in telemetry["metrics"].items()}
    without_default = {
        name: metrics[name] for name, metric in telemetry["metrics"].items() if metric["default"] is None
    }
    scrapes = {name: metric["scrape"] for name, metric in telemetry["metrics"].items() if metric["scrape"]}
    return config.template_context | {
        "topology": topology,
        "metrics": metrics,
        "missing_metrics": missing_query(without_default),
        "scrape_jobs": telemetry["scrapeJobs"] | scrapes,
        "policies": _policies(config),
        "static_pod_patches": static_pods.kubeadm_files(config),
    }


def _policies(config: Config) -> dict[str, Any]:
    if config.addon_switch("tas") is False:
        return {}
    return {
        name: {"namespaces": policies.namespaces_of(policy), "strategies": policies.strategies_of(policy)}
        for name, policy in config["telemetry"]["policies"].items()
    }
