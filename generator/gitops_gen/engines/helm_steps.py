"""Delivery by plain Helm: a values file for each chart, and the script that installs them in order."""

from __future__ import annotations

from gitops_gen.model.build import Build, Deliverable, Manifest
from gitops_gen.model.file_names import file_names
from gitops_gen.model.layout import INSTALL_SCRIPT, values_file
from gitops_gen.support import yamlio


def files(build: Build) -> dict[str, str]:
    deliverables = [deliverable for deliverable in build.side("workload") if deliverable.delivery == "helm"]
    if not deliverables:
        return {}
    values = {
        values_file(deliverable.name): yamlio.dump(deliverable.values)
        for deliverable in deliverables
        if deliverable.chart
    }
    steps = [_step(deliverable) for deliverable in deliverables if deliverable.chart or deliverable.manifests]
    script = build.config.blueprint.text("delivery/install.sh.j2", build.spec.context | {"steps": steps})
    return values | {INSTALL_SCRIPT: script}


def _step(deliverable: Deliverable) -> dict[str, str | list[str]]:
    by_file = file_names(deliverable.manifests)
    before = [f"{deliverable.folder}/{name}" for name, manifest in by_file.items() if _goes_first(manifest)]
    after = [f"{deliverable.folder}/{name}" for name, m in by_file.items() if not (m.from_chart or _goes_first(m))]
    return {"name": deliverable.name, "before": before, "helm": _helm_arguments(deliverable), "after": after}


def _goes_first(manifest: Manifest) -> bool:
    """Return whether the script must apply the object before it runs Helm.

    Helm creates no labelled namespace, and never upgrades what is in a chart's crds/ folder.
    """
    kind = manifest.body["kind"]
    is_left_to_kubectl = not manifest.from_chart or "/crds/" in manifest.origin.file
    return kind == "Namespace" or (kind == "CustomResourceDefinition" and is_left_to_kubectl)


def _helm_arguments(deliverable: Deliverable) -> list[str]:
    if not (chart := deliverable.chart):
        return []
    if not chart.referenced:
        source = [f"./{chart.folder}", "--skip-crds"]
    elif chart.repo.startswith("oci://"):
        source = [f"{chart.repo}/{chart.name}", "--version", chart.version]
    else:
        source = [chart.name, "--repo", chart.repo, "--version", chart.version]
    place = ["--namespace", deliverable.namespace, "--values", values_file(deliverable.name)]
    return [deliverable.name, *source, *place, *(["--wait", "--timeout", "10m"] if deliverable.is_awaited else [])]
