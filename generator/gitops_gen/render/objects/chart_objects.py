"""Turning the documents that Helm rendered into manifests."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gitops_gen.errors import Location, Problem, raise_if_any
from gitops_gen.model.build import Build, Deliverable, Manifest
from gitops_gen.render import hooks
from gitops_gen.support.charts import Rendering
from gitops_gen.support.kube.hooks import hook_of
from gitops_gen.support.kube.objects import malformed, unlisted


def add(build: Build, renderings: Sequence[Rendering]) -> Build:
    deliverables = [
        deliverable for deliverable in build.deliverables if deliverable.chart and not deliverable.chart.referenced
    ]
    problems: list[Problem] = []
    for deliverable, rendering in zip(deliverables, renderings, strict=True):
        if rendering.failure:
            problems.append(build.config.problem(("addons", deliverable.name), rendering.failure, rendering.hint))
        build = build.with_deliverable(
            replace(deliverable, manifests=(*_manifests(deliverable, rendering, problems), *deliverable.manifests))
        )
    raise_if_any(problems)
    return build


def _manifests(deliverable: Deliverable, rendering: Rendering, problems: list[Problem]) -> Iterator[Manifest]:
    assert deliverable.chart is not None
    for source, document in rendering.documents:
        at = Location(f"{deliverable.chart.folder}/{source}")
        for body in (body for item in unlisted(document) for body in hooks.admit(item)):
            if reason := malformed(body):
                message = f"this template renders a document that is not a Kubernetes object: {reason}"
                problems.append(Problem(message, at))
                continue
            yield Manifest(body, at, from_chart=True, hook=hook_of(body))
