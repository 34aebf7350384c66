"""What a change to a TAS policy does to running pods."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.model.layout import DeliverableKey
from gitops_gen.state.comparison import Comparison
from gitops_gen.state.findings import Change, Level, Note
from gitops_gen.support.kube.objects import Obj, dig, map_at, maps_at

_SIGNS = {"GreaterThan": ">", "LessThan": "<", "Equals": "=="}


def pods_may_be_evicted(comparison: Comparison) -> Iterator[Change]:
    for (_, name), old, new in comparison.altered:
        if name.kind == "TASPolicy" and new:
            before, after = (map_at(one and one.body, "spec", "strategies", "deschedule") for one in (old, new))
            if not all(any(_implies(case, was) for was in _cases(before)) for case in _cases(after)):
                cause = f"deschedule {_text(before)} -> {_text(after)}"
                check = "Check how many nodes meet the new rule now: the policy's pods are evicted from each such node."
                subject = f"policy {name.namespace}/{name.name}"
                yield Change(Level.SAFE, subject, "may now evict pods", 0, [cause], check=check)


def _cases(strategy: Obj) -> list[list[Obj]]:
    """Return the strategy's cases. A node that meets all the rules of any one case loses the policy's pods."""
    rules = maps_at(strategy, "rules")
    return [rules] if rules and strategy.get("logicalOperator") == "allOf" else [[rule] for rule in rules]


def _implies(case: list[Obj], other: list[Obj]) -> bool:
    return all(any(_is_at_least_as_narrow(rule, wide) for rule in case) for wide in other)


def _is_at_least_as_narrow(rule: Obj, other: Obj) -> bool:
    if any(rule.get(key) != other.get(key) for key in ("metricname", "operator")):
        return False
    target, limit = rule.get("target"), other.get("target")
    if isinstance(target, int) and isinstance(limit, int) and target != limit:
        return rule.get("operator") == ("GreaterThan" if target > limit else "LessThan")
    return target == limit


def _text(strategy: Obj) -> str:
    def condition(rule: Obj) -> str:
        return f"{rule.get('metricname')} {_SIGNS.get(str(dig(rule, 'operator')), '?')} {rule.get('target')}"

    return " or ".join(" and ".join(map(condition, case)) for case in _cases(strategy)) or "(none)"


def tas_must_restart(comparison: Comparison) -> Iterator[Note]:
    if not (tas := comparison.after.lock.units.get(DeliverableKey("workload", "tas"))):
        return
    restart = f"kubectl rollout restart --namespace {tas.namespace} deployment/tas"
    remaining = {identity.name for _, identity in comparison.after.objects if identity.kind == "TASPolicy"}
    for (_, (_, kind, _, name)), old, new in comparison.altered:
        if old and kind == "TASPolicy":
            before, after = (map_at(placed and placed.body, "spec", "strategies") for placed in (old, new))
            for strategy in sorted(before.keys() - after.keys()) if new else ():
                yield Note(
                    f"TAS keeps enforcing the removed strategy {strategy} of the policy {name} until you run: {restart}"
                )
            if not new and name in remaining and before.keys() & {"deschedule", "labeling"}:
                yield Note(
                    f"Once the policy {name} leaves a namespace, TAS labels no node for that policy until you run: "
                    f"{restart}"
                )


RULES = (pods_may_be_evicted, tas_must_restart)
