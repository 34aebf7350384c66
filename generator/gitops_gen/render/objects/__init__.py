"""Blueprints, charts and the user's own manifests become Kubernetes objects.

The work is split into `draft` and `complete`, so that a fleet can give Helm the charts of many clusters in between.
"""

from __future__ import annotations

from collections.abc import Sequence

from gitops_gen.controlplanes import CONTROL_PLANES
from gitops_gen.model.build import Build
from gitops_gen.render.objects import addons, capabilities, chart_objects, namespaces, resources
from gitops_gen.render.objects.chart_sources import ChartSources
from gitops_gen.spec.cluster import ClusterSpec
from gitops_gen.support.charts import Release, Rendering

__all__ = ["ChartSources", "complete", "draft", "releases"]


def draft(spec: ClusterSpec, sources: ChartSources) -> Build:
    """Return a build with the objects from the blueprint, before any chart is rendered."""
    addons.check(spec)
    layers = CONTROL_PLANES[spec.config.origin].deliverables(spec)
    return Build(spec, (*layers, *addons.deliverables(spec, sources)), spec.config.warnings)


def releases(build: Build) -> list[Release]:
    """Return the releases that Helm must render for `build`."""
    version = str(build.config.version)
    return [
        Release(
            deliverable.name,
            deliverable.chart,
            deliverable.namespace,
            version,
            deliverable.values,
            capabilities.of_kubernetes(build, deliverable),
        )
        for deliverable in build.deliverables
        if deliverable.chart and not deliverable.chart.referenced
    ]


def complete(build: Build, renderings: Sequence[Rendering]) -> Build:
    """Add what Helm gave for `releases(build)`, the user's manifests, and the Namespaces that they need."""
    renderings, warnings = capabilities.with_crds(build, releases(build), renderings)
    return namespaces.place(resources.add(chart_objects.add(build.with_warnings(warnings), renderings)))
