"""Workloads that hold a change up: a budget that allows no drain, and pods that do not reload their configuration."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from gitops_gen.review.plan.budgets import allowing_no_eviction
from gitops_gen.review.plan.rules import machines, replacements
from gitops_gen.state.comparison import Comparison
from gitops_gen.state.findings import Level, Note
from gitops_gen.support.kube.objects import LONG_RUNNING, configuration_of, identity, pod_template


def budgets_allow_a_drain(comparison: Comparison) -> Iterator[Note]:
    budgets = allowing_no_eviction(comparison.after.bodies("workload"))
    rules = (replacements.machines_are_replaced, machines.pools_are_scaled, machines.groups_come_and_go)
    if budgets and any(c.level >= Level.DISRUPTIVE and c.machines for rule in rules for c in rule(comparison)):
        for budget in budgets:
            yield Note(
                f"{identity(budget)} allows no eviction. The drain of a machine that runs one of its pods never ends, "
                "unless the pool has a drain timeout. Loosen the budget, or add a replica."
            )


def configuration_is_loaded(comparison: Comparison) -> Iterator[Note]:
    edited = {
        (side, name.namespace, name.name): name
        for (side, name), old, new in comparison.altered
        if name.kind == "ConfigMap" and old and new and old.body.get("data") != new.body.get("data")
    }
    readers = defaultdict(list)
    for (side, name), new in comparison.after.objects.items() if edited else ():
        old, template = comparison.before.objects.get((side, name)), pod_template(new.body)
        if name.kind in LONG_RUNNING and template and old and pod_template(old.body) == template:
            for used in sorted({one for kind, one in configuration_of(template["spec"]) if kind == "ConfigMap"}):
                if config_map := edited.get((side, name.namespace, used)):
                    readers[name].append(config_map.name)
    for name, used_maps in readers.items():
        yield Note(
            f"{name} reads the changed ConfigMap {', '.join(used_maps)}, and is not restarted. "
            "Restart it after the sync, unless it reloads its configuration by itself."
        )


RULES = (budgets_allow_a_drain, configuration_is_loaded)
