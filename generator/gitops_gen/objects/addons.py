"""Add-ons: those of the blueprint's `addons/` folders, and any chart that the user names."""

from __future__ import annotations

import graphlib
from collections.abc import Iterator
from typing import Any

from gitops_gen.charts.values import value_faults
from gitops_gen.config import Config
from gitops_gen.errors import InputError, Problem, did_you_mean, raise_if_any
from gitops_gen.kube.merge import merge_values
from gitops_gen.objects import templates
from gitops_gen.objects.chart_sources import ChartSources
from gitops_gen.objects.model import LAYERS, RESOURCES, Unit

Declaration = dict[str, Any]  # what an addon.yaml.j2 gives, with the user's settings on top

_DECLARATION, _VALUES = "addon.yaml.j2", "values.yaml.j2"
_RESERVED = (*LAYERS, RESOURCES, "addons", "crs", "root")
_DEFAULTS: Declaration = {
    "enabled": True,
    "side": "workload",
    "critical": False,
    "podSecurity": "",
    "dependsOn": [],
    "chart": None,
    "repo": None,
    "version": None,
}


def declare(config: Config, context: dict[str, Any]) -> dict[str, Declaration]:
    """The add-ons that are on, by name."""
    folders = ("addons", f"{config.provider_folder}/addons")
    known = {name for folder in folders for name in config.blueprint.subfolders(folder)}
    declared = {}
    for name in sorted(known | config["addons"].keys()):
        ours: Declaration = (
            _DEFAULTS | {"namespace": name, "system": name in known} | _merged(config, name, _DECLARATION, context)
        )
        theirs = {key: value for key, value in config["addons"].get(name, {}).items() if value not in (None, [])}
        if "chart" in theirs:  # a chart of the user's keeps nothing of where ours came from
            ours |= {"repo": None, "version": None, "bundled": False}
        declared[name] = ours | theirs | {"dependsOn": [*ours["dependsOn"], *theirs.get("dependsOn", [])]}
    enabled = {name: addon for name, addon in declared.items() if addon["enabled"]}
    raise_if_any(_problems(config, known, enabled))
    return enabled


def _problems(config: Config, known: set[str], enabled: dict[str, Declaration]) -> Iterator[Problem]:
    for name, written in config["addons"].items():
        path = ("addons", name)
        if name in _RESERVED:
            yield config.problem(path, f"the name {name} is taken by a folder of the output", "choose another name")
        elif name not in known and not written["chart"] and not config.source.get(*path, "chart"):
            hint = f"{did_you_mean(name, known)}\nfor any other chart, give chart, repo and version"
            yield config.problem(path, f"there is no bundled add-on called {name}", hint)
        if name not in enabled:
            continue
        side = enabled[name]["side"]
        peers = [peer for peer, addon in enabled.items() if addon["side"] == side]
        for index, needed in enumerate(written["dependsOn"]):
            if needed not in peers:
                message = f"no add-on called {needed} is enabled on the {side} cluster"
                yield config.problem((*path, "dependsOn", index), message, did_you_mean(needed, peers))
        if side == "management" and written["delivery"] not in (None, "sync"):
            yield config.problem((*path, "delivery"), "this add-on runs on the management cluster", "remove the key")
    networks = [name for name, addon in enabled.items() if addon.get("cni")]
    for name in networks:
        if name != config["network"]["cni"]:
            yield config.problem(("addons", name, "enabled"), "this is a CNI", f"write network.cni: {name} instead")
    if not networks and (cni := config["network"]["cni"]) != "none":
        yield config.problem(("addons", cni, "enabled"), "this is the cluster's CNI", "write network.cni: none instead")


def units(
    config: Config, declared: dict[str, Declaration], context: dict[str, Any], sources: ChartSources
) -> list[Unit]:
    """One unit per add-on, each after those that it depends on."""
    made: list[Unit] = []
    problems: list[Problem] = []
    for name in _in_order(config, declared):
        try:
            made.append(_unit(config, name, declared, context | {"addon": declared[name]}, sources))
        except InputError as error:
            problems += error.problems
    raise_if_any(problems)
    return made


def _in_order(config: Config, declared: dict[str, Declaration]) -> list[str]:
    """Nodes wait for the critical add-ons, so those go first."""
    sorter = graphlib.TopologicalSorter({name: _needs(name, declared) for name in declared})
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        cycle = error.args[1][::-1]
        written = next((name for name in cycle if config.source.get("addons", name, "dependsOn")), cycle[0])
        message = f"these add-ons wait for one another: {' -> '.join(cycle)}"
        raise InputError(config.problem(("addons", written, "dependsOn"), message, "remove one of the links")) from None
    order: list[str] = []
    ready: list[str] = []
    while ready := sorted([*ready, *sorter.get_ready()], key=lambda name: (not declared[name]["critical"], name)):
        order.append(ready.pop(0))
        sorter.done(order[-1])
    return order


def _needs(name: str, declared: dict[str, Declaration]) -> list[str]:
    return sorted({needed for needed in declared[name]["dependsOn"] if needed in declared})


def _unit(
    config: Config, name: str, declared: dict[str, Declaration], context: dict[str, Any], sources: ChartSources
) -> Unit:
    addon = declared[name]
    is_management = addon["side"] == "management"
    chart = sources.chart_of(config, name, addon)
    # A chart that stands in for a bundled one is usually a copy of it, so it still gets our values.
    values = merge_values(_merged(config, name, _VALUES, context), addon.get("values") or {})
    if chart and chart.bundled:
        faults = value_faults(chart, values)
        raise_if_any(config.problem(("addons", name, "values", *f.path), f.message, f.hint) for f in faults)
    names = [
        template
        for folder in ("addons", f"{config.provider_folder}/addons")
        for template in config.blueprint.templates(f"{folder}/{name}")
        if template not in (f"{folder}/{name}/{_DECLARATION}", f"{folder}/{name}/{_VALUES}")
    ]
    return Unit(
        name=name,
        side=addon["side"],
        manifests=templates.manifests(config.blueprint, names, context | {"values": values}),
        delivery="sync" if is_management else addon.get("delivery") or config["gitops"]["delivery"],
        depends_on=(*_needs(name, declared), *(LAYERS[-1:] if is_management else ())),
        namespace=addon["namespace"],
        critical=addon["critical"],
        chart=chart,
        values=values,
        pod_security=addon["podSecurity"],
    )


def _merged(config: Config, name: str, template: str, context: dict[str, Any]) -> dict[str, Any]:
    """An add-on's template, with the provider's of the same name on top."""
    merged: dict[str, Any] = {}
    for folder in ("addons", f"{config.provider_folder}/addons"):
        if config.blueprint.has(path := f"{folder}/{name}/{template}"):
            merged = merge_values(merged, config.blueprint.map(path, context))
    return merged
