"""The objects, the chart and the values of each add-on that is on."""

from __future__ import annotations

import graphlib
from collections.abc import Iterator, Mapping

from gitops_gen.errors import InputError, Problem, did_you_mean, raise_if_any
from gitops_gen.model import templates
from gitops_gen.model.build import LAYERS, RESOURCES, Deliverable
from gitops_gen.render.objects import chart_secrets
from gitops_gen.render.objects.chart_sources import ChartSources
from gitops_gen.spec import Config
from gitops_gen.spec.addons import DECLARATION, VALUES, Addon, folders_of, in_blueprint, in_catalogue, merged_template
from gitops_gen.spec.cluster import ClusterSpec
from gitops_gen.support.charts.values import value_faults
from gitops_gen.support.kube.merge import add_beneath, merge_values

_RESERVED = (*LAYERS, RESOURCES, "addons", "crs", "root")
_ADDED = "_added.yaml.j2"


def check(spec: ClusterSpec) -> None:
    config = spec.config
    known = {*in_blueprint(config), *in_catalogue(config)} if config.keys["addons"] else set()
    raise_if_any(_problems(config, known, spec.addons))


def _problems(config: Config, known: set[str], enabled: Mapping[str, Addon]) -> Iterator[Problem]:
    for name, written in config.keys["addons"].items():
        path = ("addons", name)
        if name in _RESERVED:
            yield config.problem(
                path, f"the name {name} is taken by a folder of the output", "Choose another name for the add-on."
            )
        elif name not in known and not written["chart"] and not config.source.get(*path, "chart"):
            hint = f"{did_you_mean(name, known)}\nFor any other chart, set chart, repo and version."
            yield config.problem(path, f"there is no bundled add-on called {name}", hint)
        if name not in enabled:
            continue
        yield from chart_secrets.problems(config, enabled[name])
        side = enabled[name].side
        peers = [peer for peer, addon in enabled.items() if addon.side == side]
        for index, needed in enumerate(written["dependsOn"]):
            if needed not in peers:
                message = f"no add-on called {needed} is enabled on the {side} cluster"
                yield config.problem((*path, "dependsOn", index), message, did_you_mean(needed, peers))
        if side == "management" and written["delivery"] not in (None, "sync"):
            yield config.problem(
                (*path, "delivery"),
                "this add-on runs on the management cluster, where the only delivery is sync",
                "Remove this key.",
            )
    networks = [name for name, addon in enabled.items() if addon.is_cni]
    for name in networks:
        if name != config.keys["network"]["cni"]:
            hint = f"Set network.cni to {name} instead."
            yield config.problem(("addons", name, "enabled"), "this add-on is a CNI, so network.cni turns it on", hint)
    if not networks and (cni := config.keys["network"]["cni"]) != "none":
        message = "this add-on is the cluster's CNI, so this key cannot turn it off"
        yield config.problem(("addons", cni, "enabled"), message, "Set network.cni to none instead.")


def deliverables(spec: ClusterSpec, sources: ChartSources) -> list[Deliverable]:
    """Return one deliverable for each add-on, each after the add-ons that it depends on."""
    made: list[Deliverable] = []
    problems: list[Problem] = []
    for name in _in_order(spec.config, spec.addons):
        try:
            made.append(_deliverable(spec, spec.addons[name], sources))
        except InputError as error:
            problems += error.problems
    raise_if_any([*problems, *chart_secrets.shared_logins(spec.config, made)])
    return made


def _in_order(config: Config, declared: Mapping[str, Addon]) -> list[str]:
    """Return the add-ons' names in dependency order. Critical add-ons go first, because nodes wait for them."""
    sorter = graphlib.TopologicalSorter({name: _needs(name, declared) for name in declared})
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        cycle = error.args[1][::-1]
        written = next((name for name in cycle if config.source.get("addons", name, "dependsOn")), cycle[0])
        message = f"these add-ons wait for one another: {' -> '.join(cycle)}"
        hint = "Remove one of these dependencies from dependsOn."
        raise InputError(config.problem(("addons", written, "dependsOn"), message, hint)) from None
    order: list[str] = []
    ready: list[str] = []
    while ready := sorted([*ready, *sorter.get_ready()], key=lambda name: (not declared[name].is_critical, name)):
        order.append(ready.pop(0))
        sorter.done(order[-1])
    return order


def _needs(name: str, declared: Mapping[str, Addon]) -> list[str]:
    return sorted({needed for needed in declared[name].depends_on if needed in declared})


def _deliverable(spec: ClusterSpec, addon: Addon, sources: ChartSources) -> Deliverable:
    config, name, context = spec.config, addon.name, spec.context | {"addon": addon.fields}
    chart = sources.chart_of(config, addon)
    # A chart that replaces a bundled chart is usually a copy of it, so it still gets the blueprint's values.
    values = merge_values(merged_template(config, name, VALUES, context), addon.values)
    if addon.is_from_catalogue:  # a list that the user sets must not replace a login or the proxy
        values = add_beneath(merged_template(config, name, _ADDED, context), values)
    if chart and chart.bundled:
        faults = value_faults(chart, values)
        raise_if_any(config.problem(("addons", name, "values", *f.path), f.message, f.hint) for f in faults)
    names = [
        template
        for folder in folders_of(config, name)
        for template in config.blueprint.templates(folder)
        if template not in (f"{folder}/{DECLARATION}", f"{folder}/{VALUES}")
    ]
    return Deliverable(
        name=name,
        side=addon.side,
        manifests=templates.manifests(config.blueprint, names, context | {"values": values}),
        delivery=addon.delivery,
        depends_on=(*_needs(name, spec.addons), *(LAYERS[-1:] if addon.side == "management" else ())),
        namespace=addon.namespace,
        critical=addon.is_critical,
        chart=chart,
        values=values,
        secret_values=chart_secrets.secret_values(config, name),
        login=chart_secrets.login_of(config, name) if chart and chart.referenced else "",
        is_awaited=bool(addon.fields.get("awaited")) if addon.is_from_catalogue else None,
        pod_security=addon.pod_security,
    )
