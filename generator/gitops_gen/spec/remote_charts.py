"""The remote chart that an add-on names, and the repository from which it is fetched."""

from __future__ import annotations

import re

from gitops_gen.errors import InputError
from gitops_gen.spec.addons import Addon
from gitops_gen.spec.config import Config
from gitops_gen.support import urls
from gitops_gen.support.charts import Chart

_EXACT_VERSION = re.compile(r"v?[0-9]+\.[0-9]+\.[0-9]+([-+][-+.0-9A-Za-z]+)?")
_CHART_NAME = re.compile(r"[A-Za-z0-9][-A-Za-z0-9_.]*")


def is_remote(addon: Addon) -> bool:
    return bool(addon.chart) and not addon.is_bundled and bool(addon.repo or addon.chart.startswith("oci://"))


def remote_chart(config: Config, addon: Addon) -> Chart:
    """Return the add-on's chart, without files and with its upstream repository rather than the mirror."""
    path, repo, chart, version = ("addons", addon.name), addon.repo, addon.chart, addon.version
    if chart.startswith("oci://"):
        repo, _, chart = chart.rstrip("/").rpartition("/")
    if not urls.is_url(repo, "https", "http", "oci"):
        raise InputError(
            config.problem((*path, "repo"), "a chart repository must start with https://, http:// or oci://")
        )
    if not _CHART_NAME.fullmatch(chart):
        hint = "Give only the chart's name. The address goes in repo, and the version in version."
        raise InputError(config.problem((*path, "chart"), "the value is not the name of a chart", hint))
    if not _EXACT_VERSION.fullmatch(version):
        hint = "Give all three parts, as in 1.2.3, so that the version that you review is the one that is installed."
        raise InputError(config.problem((*path, "version"), "a remote chart needs an exact version", hint))
    return Chart(chart, version, repo.rstrip("/"), f"charts/{addon.name}")


def fetched_from(config: Config, chart: Chart) -> str:
    return (config.keys["charts"]["mirror"] or chart.repo).rstrip("/")
