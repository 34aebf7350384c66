"""The warning for an add-on whose pinned version upstream does not test on the cluster's version of Kubernetes."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.errors import Problem
from gitops_gen.spec.cluster import ClusterSpec
from gitops_gen.spec.versions import Versions


def addons_are_tested(cluster: ClusterSpec) -> Iterator[Problem]:
    config = cluster.config
    versions = Versions(config.blueprint, config.source, config.version)
    for name, addon in cluster.addons.items():
        oldest = versions.tested_from(name, addon.version)
        minor = oldest.partition(".")[2]
        is_chosen = config.source.get("addons", name, "version") is not None
        if minor.isdecimal() and config.version.minor < int(minor) and not is_chosen:
            message = f"{name} {addon.version} is tested only on Kubernetes {oldest} and later"
            hint = f"Upgrade Kubernetes, or choose a version of the chart with addons.{name}.version."
            yield config.advice(("kubernetesVersion",), message, hint)
