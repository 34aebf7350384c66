"""Rules against policies that TAS would silently ignore, and against turning off add-ons that TAS needs."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.errors import Problem, did_you_mean
from gitops_gen.features.telemetry import policies
from gitops_gen.features.telemetry.metric_rules import has_prometheus
from gitops_gen.features.telemetry.metrics import PRESETS
from gitops_gen.spec.cluster import ClusterSpec
from gitops_gen.spec.config import Config
from gitops_gen.spec.schema.validators import BadValueError, for_message
from gitops_gen.support.kube.names import is_label_key, is_label_value


def policies_are_enforced(config: Config) -> Iterator[Problem]:
    for name, policy in config.keys["telemetry"]["policies"].items():
        path = ("telemetry", "policies", name)
        strategies = policies.STRATEGIES
        written = {strategy: list(policies.written_rules(policy, strategy)) for strategy in strategies}
        is_misread = any(policy[strategy] is None and config.source.get(*path, strategy) for strategy in strategies)
        if not any(written.values()) and not is_misread:
            yield config.problem(path, "this policy has no rule", f"Add one of: {', '.join(strategies)}")
        for second in written["scheduleonmetric"][1:]:
            hint = "Keep one rule, or combine the metrics in one query."
            yield config.problem((*path, *second.path), "TAS reads only the first scheduleonmetric rule", hint)
        for strategy, rules in written.items():
            if isinstance(groups := policy[strategy], dict) and all(groups.values()):
                yield config.problem(
                    (*path, strategy), "a strategy cannot have both anyOf and allOf", "Keep one of the two."
                )
            for rule in rules:
                yield from _rule_problems(config, (*path, *rule.path), rule.text, strategy)


def _rule_problems(config: Config, path: policies.Path, text: str, strategy: policies.Strategy) -> Iterator[Problem]:
    metrics = config.keys["telemetry"]["metrics"]
    try:
        metric = policies.parse_rule(text, strategy).metric
    except BadValueError as error:
        yield config.problem(path, error.message, error.hint)
        return
    if metric not in metrics:
        ready = f"Add the metric to telemetry.metrics as {metric}: {{preset: {metric}}}" if metric in PRESETS else ""
        hint = ready or did_you_mean(metric, metrics) or "Define the metric under telemetry.metrics."
        yield config.problem(path, f"there is no metric called {for_message(metric)}", hint)


def labeling_is_consistent(config: Config) -> Iterator[Problem]:
    for name, policy in config.keys["telemetry"]["policies"].items():
        operators: dict[str, str] = {}
        for rule in policies.written_rules(policy, "labeling"):
            for key, value in rule.labels.items():
                path = ("telemetry", "policies", name, *rule.path[:-1], "labels", key)
                if "/" in key or not (is_label_key(key) and is_label_value(value)):
                    hint = (
                        "Use up to 63 letters, digits, '-', '_' and '.' in the key and in the value. TAS adds the "
                        "key's prefix."
                    )
                    yield config.problem(path, "this entry is not a valid node label", hint)
                try:
                    operator = policies.parse_rule(rule.text, "labeling").operator
                except BadValueError:
                    continue
                if operators.setdefault(key, operator) != operator:
                    yield config.problem(path, f"TAS needs the same operator in all rules that set {key}")


def policies_spare_node_labels(config: Config) -> Iterator[Problem]:
    for name, policy in config.keys["telemetry"]["policies"].items():
        pools = [entry["name"] for entry in config.keys["nodes"] if name in entry["labels"]]
        if policies.deschedules(policy) and pools:
            message = f"deschedule takes over the node label {name}, and TAS would remove it from the pool {pools[0]}"
            yield config.problem(("telemetry", "policies", name), message, "Rename the policy or the label.")


def tas_is_complete(spec: ClusterSpec) -> Iterator[Problem]:
    config = spec.config
    if "tas" not in spec.addons:
        if config.keys["telemetry"]["policies"]:
            yield config.advice(
                ("telemetry", "policies"),
                "TAS is off, so these policies are not rendered",
                "Turn the add-on tas on, or remove the policies.",
            )
        return
    if "prometheus-adapter" not in spec.addons:
        message = "TAS reads its metrics from this add-on"
        hint = "Serve custom.metrics.k8s.io with another adapter, or turn the add-on tas off too."
        yield config.advice(("addons", "prometheus-adapter", "enabled"), message, hint)
    if "config" in config.flags_of("scheduler"):
        path = ("controlPlane", "scheduler", "extraArgs", "config")
        hint = "Add to that configuration with controlPlane.scheduler.configuration, or turn the add-on tas off."
        yield config.problem(path, "this flag would replace the configuration that connects the scheduler to TAS", hint)


def adapter_has_a_source(spec: ClusterSpec) -> Iterator[Problem]:
    config = spec.config
    url = config.source.get("addons", "prometheus-adapter", "values", "prometheus", "url")
    has_source = url or config.keys["telemetry"]["prometheus"] or has_prometheus(spec)
    if "prometheus-adapter" in spec.addons and not has_source:
        hint = "Set telemetry.prometheus.url to your own Prometheus, or turn the add-on tas off."
        yield config.problem(
            ("addons", "prometheus", "enabled"), "prometheus-adapter would have no Prometheus to query", hint
        )


def silence_does_not_win(spec: ClusterSpec) -> Iterator[Problem]:
    """Warn if a policy prefers a node that reports no value, because the metric's default is the lowest.

    A metric that is used as a flag is fine: if the policy keeps pods off every node above the default, the nodes that
    remain are equal.
    """
    telemetry = spec.config.keys["telemetry"]
    for name, policy in telemetry["policies"].items() if "tas" in spec.addons else ():
        for written in policies.written_rules(policy, "scheduleonmetric"):
            order = policies.parse_rule(written.text, "scheduleonmetric")
            default = telemetry["metrics"][order.metric]["default"]
            if order.operator != "LessThan" or default is None or default > 0:
                continue
            bars = policies.strategies_of(policy).get("dontschedule", {"rules": []})
            is_flag = {"metricname": order.metric, "operator": "GreaterThan", "target": default} in bars["rules"]
            if not is_flag or (len(bars["rules"]) > 1 and "logicalOperator" in bars):
                message = f"a node that does not report {order.metric} gets the default {default}, and so is preferred"
                hint = f"Set telemetry.metrics.{order.metric}.default to a high value, or remove the default."
                yield spec.config.advice(("telemetry", "policies", name, *written.path), message, hint)


KEY_RULES = (policies_are_enforced, labeling_is_consistent, policies_spare_node_labels)
RULES = (tas_is_complete, adapter_has_a_source, silence_does_not_win)
