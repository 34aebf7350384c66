"""The remote charts of a cluster: where they come from, and whether newer ones exist."""

from __future__ import annotations

from dataclasses import dataclass, replace

from gitops_gen.errors import HostError, Problem
from gitops_gen.spec.addons import declared_version
from gitops_gen.spec.cluster import ClusterSpec
from gitops_gen.spec.remote_charts import fetched_from, is_remote, remote_chart
from gitops_gen.support.charts import Chart
from gitops_gen.support.charts.versions import is_lower


@dataclass(frozen=True)
class Remote:
    addon: str
    name: str
    version: str
    source: str  # the chart's own address if it is in an OCI registry, and otherwise its repository's address
    target: str  # the same address in the mirror, if there is a mirror


@dataclass(frozen=True)
class Age:
    addon: str
    name: str
    version: str
    recommended: str | None  # the version that gitops-gen has for the cluster's Kubernetes minor
    latest: str | None  # the newest version in the chart's repository
    outdated: bool


def _charts(spec: ClusterSpec) -> dict[str, Chart]:
    return {name: remote_chart(spec.config, addon) for name, addon in spec.addons.items() if is_remote(addon)}


def remote_charts(spec: ClusterSpec) -> list[Remote]:
    def address(chart: Chart, repo: str) -> str:
        return f"{repo}/{chart.name}:{chart.version.replace('+', '_')}" if repo.startswith("oci://") else repo

    return [
        Remote(addon, one.name, one.version, address(one, one.repo), address(one, fetched_from(spec.config, one)))
        for addon, one in _charts(spec).items()
    ]


def ages(spec: ClusterSpec) -> tuple[list[Age], list[Problem]]:
    """Return the age of each remote chart, and a problem for each repository that does not answer."""
    charts = _charts(spec)
    asked = {addon: (fetched_from(spec.config, chart), chart.name) for addon, chart in charts.items()}
    questions = sorted({*asked.values()})
    answers = {question: _newest(*question) for question in questions}
    found, problems = [], []
    for addon, chart in charts.items():
        latest, failures = answers[asked[addon]]
        problems += [replace(problem, key=f"addons.{addon}") for problem in failures]
        recommended = declared_version(spec.config, spec.context, addon)
        is_behind = any(is_lower(chart.version, other) for other in (recommended, latest))
        found.append(Age(addon, chart.name, chart.version, recommended or None, latest or None, is_behind))
    return found, problems


def _newest(repo: str, name: str) -> tuple[str, list[Problem]]:
    from gitops_gen.support.charts import repositories

    try:
        return repositories.newest_version(repo, name), []
    except HostError as error:
        return "", list(error.problems)
