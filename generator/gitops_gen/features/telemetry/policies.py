"""The short language of TAS policies: `temperature > 80`, `lowest load`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, get_args

from gitops_gen.spec.keys import PolicyKeys
from gitops_gen.spec.schema.validators import BadValueError, for_message

Strategy = Literal["scheduleonmetric", "dontschedule", "deschedule", "labeling"]
STRATEGIES: tuple[Strategy, ...] = get_args(Strategy)
_OPERATORS = {">": "GreaterThan", "<": "LessThan", "=": "Equals", "==": "Equals"}
_ORDERS = {"lowest": "LessThan", "highest": "GreaterThan"}
_CONDITION = re.compile(r"\s*([^\s<>=!]+)\s*([<>=!]+)\s*(\S+)\s*")

Path = tuple[str | int, ...]


class Rule(NamedTuple):
    metric: str
    operator: str
    target: int | None = None


class Written(NamedTuple):
    """A rule as the user wrote it, at `path` below the policy."""

    path: Path
    text: str
    labels: dict[str, str]


def namespaces_of(policy: PolicyKeys) -> list[str]:
    namespace = policy["namespace"] or "default"
    return sorted(set(namespace)) if isinstance(namespace, list) else [namespace]


def written_rules(policy: PolicyKeys, strategy: Strategy) -> Iterator[Written]:
    """Yield the rules of a strategy, which is one rule, a list of rules, or such a list under `anyOf` or `allOf`."""
    value, path = policy[strategy], (strategy,)
    groups: dict[Path, Any] = {path: value}
    if isinstance(value, dict):
        groups = {(*path, operator): rules for operator, rules in value.items()}
    for at, rules in groups.items():
        if isinstance(rules, str):
            yield Written(at, rules, {})
            continue
        for index, rule in enumerate(rules or []):
            if isinstance(rule, dict):
                yield Written((*at, index, "when"), rule["when"], rule["labels"])
            else:
                yield Written((*at, index), rule, {})


def deschedules(policy: PolicyKeys) -> bool:
    return any(written_rules(policy, "deschedule"))


def parse_rule(text: str, strategy: Strategy) -> Rule:
    return _parse_order(text) if strategy == "scheduleonmetric" else _parse_condition(text)


def strategies_of(policy: PolicyKeys) -> dict[str, Any]:
    """Return the `spec.strategies` of the policy's TASPolicy."""
    strategies: dict[str, Any] = {}
    for strategy in STRATEGIES:
        if rules := [_tas_rule(rule, strategy) for rule in written_rules(policy, strategy)]:
            if strategy == "labeling":
                rules.sort(key=_strictest_first)
            needs_all = isinstance(written := policy[strategy], dict) and written["allOf"]
            strategies[strategy] = {"rules": rules} | ({"logicalOperator": "allOf"} if needs_all else {})
    return strategies


def _strictest_first(rule: dict[str, Any]) -> int:
    """Return a sort key, because TAS takes the first of the rules that hold for one label and one metric."""
    return -int(rule["target"]) if rule["operator"] == "GreaterThan" else int(rule["target"])


def _tas_rule(written: Written, strategy: Strategy) -> dict[str, Any]:
    rule = parse_rule(written.text, strategy)
    labels = [f"{key}={value}" for key, value in written.labels.items()]
    fields = {"metricname": rule.metric, "operator": rule.operator, "target": rule.target, "labels": labels or None}
    return {key: value for key, value in fields.items() if value is not None}


def _parse_order(text: str) -> Rule:
    order, *metrics = text.split() or [""]
    if order.lower() not in _ORDERS or len(metrics) != 1:
        raise BadValueError(
            f"{for_message(text)} does not say how to rank the nodes", "Write lowest METRIC or highest METRIC."
        )
    return Rule(metrics[0], _ORDERS[order.lower()])


def _parse_condition(text: str) -> Rule:
    if not (match := _CONDITION.fullmatch(text)):
        raise BadValueError(f"{for_message(text)} is not a rule", "Write one comparison, as in: temperature > 80")
    metric, operator, target = match.groups()
    if operator not in _OPERATORS:
        raise BadValueError(f"TAS has no operator {operator}", "Use one of: >, <, ==")
    if fraction := re.fullmatch(r"([-+]?[0-9]{0,9})\.([0-9]{0,8}[1-9])0*", target):
        scale, scaled = 10 ** len(fraction[2]), int(fraction[1] + fraction[2])
        hint = f"Multiply the metric by {scale} with its key scale, and write: {metric} {operator} {scaled}"
        raise BadValueError(f"TAS compares with whole numbers only, not {target}", hint)
    if not (whole := re.fullmatch(r"([-+]?[0-9]{1,18})(\.0*)?", target)):
        raise BadValueError(f"{for_message(target)} is not a whole number of up to 18 digits")
    return Rule(metric, _OPERATORS[operator], int(whole[1]))
