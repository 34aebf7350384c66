"""Rendering many releases of one bundled chart in one Helm process, because starting Helm is most of the cost.

Each release is an alias of the chart under a made-up parent. An alias changes `.Chart.Name` and
`.Template.Name`, which is why only bundled charts are batched: they use neither.
"""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import Path

from gitops_gen.errors import InputError
from gitops_gen.support.charts.chart import Release
from gitops_gen.support.charts.output import Document, parse, sections
from gitops_gen.support.charts.values import SCHEMA_FILE
from gitops_gen.support.disk import temporary_folder


def can_batch(release: Release) -> bool:
    """Return whether the release can be rendered in a batch.

    A release with a null value cannot, because Helm versions disagree on what a null does to a subchart's values.
    """
    return release.chart.bundled and not release.api_versions and not _has_null(release.values)


def render_together(releases: list[Release]) -> list[list[Document]] | None:
    """Return the documents of releases that differ only in values, or None if they must be rendered one by one."""
    from gitops_gen.support.programs import helm

    first, chart = releases[0], releases[0].chart
    values = {f"r{number}": release.values for number, release in enumerate(releases)}
    aliases = [{"name": chart.name, "version": chart.version, "alias": alias} for alias in values]
    parent = {"apiVersion": "v2", "name": "batch", "version": "1.0.0", "dependencies": aliases}
    # The values have passed the schema already, and Helm would compile the schema again for every alias.
    files = {name: content for name, content in chart.files.items() if name != SCHEMA_FILE}
    found: dict[str, list[Document]] = {alias: [] for alias in values}
    with temporary_folder() as folder:
        top = Path(folder, "batch")
        replace(chart, files=files).write(top / "charts" / chart.name)
        (top / "Chart.yaml").write_text(json.dumps(parent))
        try:
            output = helm.template(top, first.name, first.namespace, first.kube_version, values)
            for source, text in sections(output):
                _, _, alias, template = source.split("/", 3)
                found[alias] += parse(template, text)
        except (helm.HelmError, InputError):
            return None
    return list(found.values()) if all(found.values()) else None


def _has_null(values: object) -> bool:
    return values is None or (isinstance(values, dict) and any(map(_has_null, values.values())))
