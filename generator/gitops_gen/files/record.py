"""What the lock says about a build."""

from __future__ import annotations

import hashlib

from gitops_gen import yamlio
from gitops_gen.lock import ChartPin, Delivered, Lock, digest
from gitops_gen.objects import Build, Output, Unit


def record(build: Build, output: Output, contents: dict[str, bytes]) -> Lock:
    copied = {unit.name: chart for unit in build.units if (chart := unit.chart) and chart.files and not chart.is_local}
    return Lock(
        cluster=build.config.name,
        provider=build.config["provider"]["name"],
        engine=build.config["gitops"]["engine"],
        pools=[pool.name for pool in build.topology.workers],
        permitted=sorted(output.permitted),
        charts={name: ChartPin(chart.name, chart.version, chart.repo, chart.digest) for name, chart in copied.items()},
        units={f"{unit.side}/{unit.name}": _delivered(unit) for unit in build.units},
        files=digests(contents),
    )


def digests(contents: dict[str, bytes]) -> dict[str, str]:
    return {name: digest(content) for name, content in contents.items()}


def _delivered(unit: Unit) -> Delivered:
    release = ""
    if chart := unit.referenced_chart:
        values = hashlib.sha256(yamlio.dump(unit.values).encode()).hexdigest()[:8]
        release = f"{chart.repo}/{chart.name} {chart.version} {values}"
    return Delivered(unit.delivery, unit.namespace, release, "true" if unit.critical else "")
