"""The list of the add-ons that are enabled, and of those that could be."""

from __future__ import annotations

from dataclasses import dataclass

from gitops_gen.spec.addons import Addon, about, turned_off
from gitops_gen.spec.cluster import ClusterSpec
from gitops_gen.support.charts.chart import bundled


@dataclass(frozen=True)
class Listed:
    name: str
    enabled: bool
    origin: str  # bundled, catalogue or own
    chart: str
    version: str
    repo: str
    namespace: str
    delivery: str
    description: str
    unavailable: str  # why this cluster cannot have the add-on


def listed_addons(spec: ClusterSpec) -> list[Listed]:
    addons = [*spec.addons.values(), *turned_off(spec.config, spec.context)]
    return [_listed(spec, addon) for addon in addons]


def _listed(spec: ClusterSpec, addon: Addon) -> Listed:
    written = spec.config.keys["addons"].get(addon.name)
    is_offered = addon.is_from_catalogue
    return Listed(
        name=addon.name,
        enabled=addon.name in spec.addons,
        origin="catalogue" if is_offered else "own" if written and written["chart"] else "bundled",
        chart=addon.chart,
        version=bundled(addon.chart).version if addon.is_bundled else addon.version,
        repo=addon.repo,
        namespace=addon.namespace,
        delivery=addon.delivery,
        description=about(spec.config, addon.name, "description") if is_offered else "",
        unavailable=addon.fields.get("unavailable", "") if is_offered else "",
    )
