"""A model of how TAS 0.7.0 judges nodes by a policy and their metrics. A test compares the model with real TAS."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from gitops_gen.support.kube.objects import Obj, dig, maps_at

_TESTS = {"GreaterThan": (">", operator.gt), "LessThan": ("<", operator.lt), "Equals": ("==", operator.eq)}
_BEST_SCORE = 10  # each next node gets one less, even below the 0 of a node that has no value

Values = Mapping[str, Mapping[str, Decimal]]  # by metric, and then by node


@dataclass
class Verdict:
    name: str
    eligible: bool = True
    reasons: list[str] = field(default_factory=list)
    values: dict[str, Decimal] = field(default_factory=dict)
    score: int | None = None

    def rule_out(self, reason: str) -> None:
        self.eligible = False
        self.reasons.append(reason)


def rules_of(policy: Obj, strategy: str) -> list[Obj]:
    return maps_at(policy, "spec", "strategies", strategy, "rules")


def metrics_of(policy: Obj) -> list[str]:
    strategies = ("scheduleonmetric", "dontschedule", "deschedule")
    return list(dict.fromkeys(str(rule.get("metricname")) for name in strategies for rule in rules_of(policy, name)))


def text_of(value: Decimal) -> str:
    return f"{value.normalize():f}"


def judge(policy: Obj, values: Values, nodes: Iterable[Verdict]) -> list[Verdict]:
    """Add the policy's findings to each node's verdict, and return the verdicts with the best node first."""
    nodes, name = list(nodes), dig(policy, "metadata", "name")
    for node in nodes:
        node.values = {
            metric: values[metric][node.name] for metric in metrics_of(policy) if node.name in values.get(metric, {})
        }
        if broken := _broken(policy, "dontschedule", node):
            node.rule_out(f"The policy keeps pods off the node (dontschedule), because {broken}.")
        if broken := _broken(policy, "deschedule", node):
            node.reasons.append(f"TAS labels the node {name}=violating (deschedule), because {broken}.")
        if lacking := [metric for metric in metrics_of(policy) if metric not in node.values]:
            node.reasons.append(
                f"The node has no value of {' or '.join(lacking)}, so no rule that needs the value holds."
            )
    for rule in rules_of(policy, "scheduleonmetric")[:1]:
        _rank(rule, [node for node in nodes if node.eligible])
    return ordered(nodes)


def ordered(nodes: Iterable[Verdict]) -> list[Verdict]:
    return sorted(nodes, key=lambda node: (not node.eligible, -(node.score or 0), node.name))


def _broken(policy: Obj, strategy: str, node: Verdict) -> str:
    """Return a text of the strategy's rules that hold for the node, or "" if too few hold to trigger the strategy."""
    rules, held = rules_of(policy, strategy), []
    for rule in rules:
        metric, target = str(rule.get("metricname")), rule.get("target", 0)
        sign, test = _TESTS.get(str(rule.get("operator")), ("", None))
        if test and metric in node.values and test(node.values[metric], target):
            held.append(f"{metric} {sign} {target} holds at {text_of(node.values[metric])}")
    needs_all = dig(policy, "spec", "strategies", strategy, "logicalOperator") == "allOf"
    return "" if needs_all and len(held) < len(rules) else " and ".join(held)


def _rank(rule: Obj, nodes: list[Verdict]) -> None:
    metric, is_highest = str(rule.get("metricname")), rule.get("operator") == "GreaterThan"
    ranked = sorted((node for node in nodes if metric in node.values), key=lambda node: node.name)
    ranked.sort(key=lambda node: node.values[metric], reverse=is_highest)
    for place, node in enumerate(ranked):
        node.score = _BEST_SCORE - place
        is_tied = any(
            other.values[metric] == node.values[metric]
            for other in ranked[max(place - 1, 0) : place + 2]
            if other is not node
        )
        tie = " Another node has the same value, and TAS puts such nodes in any order." if is_tied else ""
        node.reasons.insert(
            0, f"The node is number {place + 1} by {'highest' if is_highest else 'lowest'} {metric}.{tie}"
        )
