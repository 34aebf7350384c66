"""Cells: named sets of nodes that a pod asks for with one label."""

from gitops_gen.features.cells import plan, rules, topology
from gitops_gen.features.feature import Feature
from gitops_gen.model.layout import DeliverableKey

FEATURE = Feature(
    key_rules=rules.KEY_RULES,
    topology=topology.with_cells,
    rules=rules.RULES,
    kept_empty=(DeliverableKey("workload", "cell-features"), DeliverableKey("workload", "cells")),
    plan_rules=plan.RULES,
)
