"""The fourth stage: blueprints, charts and the user's own manifests become Kubernetes objects.

It has two halves, so that a fleet can hand the charts of many clusters to Helm in between.
"""

from __future__ import annotations

from collections.abc import Sequence

from gitops_gen.charts import Release, Rendering
from gitops_gen.config import Config
from gitops_gen.objects import addons, chart_objects, cluster_api, namespaces, resources
from gitops_gen.objects.chart_sources import ChartSources
from gitops_gen.objects.context import template_context
from gitops_gen.objects.model import Build, Folder, Manifest, Output, Unit
from gitops_gen.topology import Topology

__all__ = ["Build", "ChartSources", "Folder", "Manifest", "Output", "Unit", "complete", "draft", "releases"]


def draft(config: Config, topology: Topology, sources: ChartSources) -> Build:
    """Everything but what the charts render."""
    context = template_context(config, topology)
    declared = addons.declare(config, context)
    context["addons"] = declared
    units = [*cluster_api.units(config, context), *addons.units(config, declared, context, sources)]
    return Build(config, topology, units, context, list(config.warnings))


def releases(build: Build) -> list[Release]:
    """What Helm must render for `build`."""
    version = str(build.config.version)
    return [
        Release(unit.name, unit.chart, unit.namespace, version, unit.values)
        for unit in build.units
        if unit.chart and not unit.chart.referenced
    ]


def complete(build: Build, renderings: Sequence[Rendering]) -> None:
    """Add what Helm gave for `releases(build)`, the user's manifests, and the Namespaces that they need."""
    chart_objects.add(build, renderings)
    resources.add(build)
    namespaces.settle(build)
