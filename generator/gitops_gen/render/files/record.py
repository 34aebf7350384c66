"""Recording a build in the lock."""

from __future__ import annotations

import hashlib

from gitops_gen.model.build import Build, Deliverable, Output
from gitops_gen.model.delivered import ChartReference, Delivered
from gitops_gen.model.lock import ChartPin, Lock
from gitops_gen.render.followers import followed_minor
from gitops_gen.support import yamlio
from gitops_gen.support.digests import digest


def record(build: Build, output: Output, contents: dict[str, bytes]) -> Lock:
    copied = {
        deliverable.name: chart
        for deliverable in build.deliverables
        if (chart := deliverable.chart) and chart.files and not chart.is_local
    }
    return Lock(
        cluster=build.config.name,
        provider=build.config.keys["provider"]["name"],
        engine=build.config.keys["gitops"]["engine"],
        edition=build.config.edition,
        follows=followed_minor(build.spec),
        pools=[pool.name for pool in build.spec.topology.workers if build.config.origin == "generated"],
        permitted=output.permitted,
        charts={name: ChartPin(chart.name, chart.version, chart.repo, chart.digest) for name, chart in copied.items()},
        units={deliverable.key: _delivered(deliverable) for deliverable in build.deliverables},
        files=digests(contents),
    )


def digests(contents: dict[str, bytes]) -> dict[str, str]:
    return {name: digest(content) for name, content in contents.items()}


def _delivered(deliverable: Deliverable) -> Delivered:
    release = None
    if chart := deliverable.referenced_chart:
        text = yamlio.dump(deliverable.values) + "".join(f"{name}/{key}\n" for name, key in deliverable.secret_values)
        values = hashlib.sha256(text.encode()).hexdigest()[:8]
        release = ChartReference(chart.repo, chart.name, chart.version, values)
    return Delivered(deliverable.delivery, deliverable.namespace, release, deliverable.critical)
