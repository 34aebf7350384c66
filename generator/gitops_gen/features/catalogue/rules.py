"""Rules for what an add-on of the catalogue needs of its cluster, and for the add-ons that it conflicts with."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.errors import Problem
from gitops_gen.spec.addons import Addon, folders_of
from gitops_gen.spec.cluster import ClusterSpec
from gitops_gen.spec.remote_charts import is_remote, remote_chart
from gitops_gen.spec.rules.blueprint import findings_of


def chosen(spec: ClusterSpec) -> list[Addon]:
    return [addon for addon in spec.addons.values() if addon.is_from_catalogue]


def addons_fit_the_cluster(spec: ClusterSpec) -> Iterator[Problem]:
    config = spec.config
    for addon in chosen(spec):
        path = ("addons", addon.name)
        if reason := addon.fields.get("unavailable"):
            yield config.problem(path, reason, addon.fields.get("instead", ""))
            continue
        for other, why in addon.fields.get("requires", {}).items():
            if other not in spec.addons:
                yield config.problem(
                    path, f"{addon.name} needs the add-on {other}, because {why}", f"Turn the add-on {other} on."
                )
        for other, why in addon.fields.get("conflicts", {}).items():
            if other in spec.addons:
                message = f"{other} cannot run beside {addon.name}, because {why}"
                yield config.problem(("addons", other, "enabled"), message, "Turn one of the two add-ons off.")
        for folder in folders_of(config, addon.name):
            if config.blueprint.has(template := f"{folder}/_checks.yaml.j2"):
                yield from findings_of(config, template, spec.context | {"addon": addon.fields}, path)


def charts_are_installed_once(spec: ClusterSpec) -> Iterator[Problem]:
    """Refuse a second release of a catalogue chart, which would share its CRDs and other cluster-wide objects."""
    config, ours = spec.config, {addon.chart: addon.name for addon in chosen(spec)}
    for addon in spec.addons.values() if ours else ():
        if is_remote(addon) and (twin := ours.get(remote_chart(config, addon).name, addon.name)) != addon.name:
            message = f"the add-on {addon.name} installs the same chart"
            yield config.problem(("addons", twin), message, "Keep one of the two add-ons.")


def mirror_tells_charts_apart(spec: ClusterSpec) -> Iterator[Problem]:
    config, charts = spec.config, spec.config.keys["charts"]
    if charts["secretRef"] and not charts["mirror"]:
        hint = "Set charts.mirror, or give one add-on a login with addons.NAME.secretRef."
        yield config.problem(("charts", "secretRef"), "there is no mirror to sign in to", hint)
    repos: dict[tuple[str, str], str] = {}
    for addon in filter(is_remote, spec.addons.values()) if charts["mirror"] else ():
        chart = remote_chart(config, addon)
        if (repo := repos.setdefault((chart.name, chart.version), chart.repo)) != chart.repo:
            message = f"{repo} has a chart {chart.name} {chart.version} too, and the mirror can hold only one of them"
            yield config.problem(
                ("addons", addon.name, "repo"), message, "Copy one of the two charts into this repository."
            )


RULES = (addons_fit_the_cluster, charts_are_installed_once, mirror_tells_charts_apart)
