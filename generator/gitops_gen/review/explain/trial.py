"""An offline trial of a policy on made-up metric values."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from gitops_gen.errors import InputError, Problem, did_you_mean, raise_if_any
from gitops_gen.features.telemetry.verdicts import Verdict, judge, metrics_of
from gitops_gen.model.build import Build
from gitops_gen.review.explain import Explanation
from gitops_gen.support import yamlio
from gitops_gen.support.yamlio import Node

_LARGEST = 9e15  # the adapter gives thousandths, in 64 bits


def try_policy(build: Build, name: str, file: Path) -> Explanation:
    """Judge the nodes in `file` by the policy `name`, as it is rendered after any patch."""
    policies = {one.identity.name: one.body for one in build.manifests("workload") if one.identity.kind == "TASPolicy"}
    if name not in policies:
        hint = did_you_mean(name, policies) if policies else "Add a policy to telemetry.policies."
        raise InputError(Problem(f"--policy: this cluster has no policy called {name}", hint=hint))
    written, metrics = yamlio.read_mapping_file(file, str(file)), build.config.keys["telemetry"]["metrics"]
    raise_if_any(_problems(written, {*metrics, *metrics_of(policies[name])}))
    values: dict[str, dict[str, Decimal]] = defaultdict(dict)
    for node, given in written.fields.items():
        defaults = {metric: keys["default"] for metric, keys in metrics.items() if keys["default"] is not None}
        reported = {metric: float(one.text) for metric, one in given.fields.items() if not one.is_null}
        for metric, value in (defaults | reported).items():
            values[metric][node] = Decimal(int(value * 1000)) / 1000  # the adapter truncates to thousandths
    nodes = judge(policies[name], values, map(Verdict, written.fields))
    eligible = [node for node in nodes if node.eligible]
    if not eligible:
        summary = f"With these values the policy {name} allows no node, so its pods stay Pending."
    elif eligible[0].score:
        summary = f"With these values the policy {name} prefers the node {eligible[0].name}."
    else:
        summary = f"With these values the policy {name} allows {len(eligible)} of the nodes, and prefers none."
    return Explanation(summary, name, nodes=nodes)


def _problems(written: Node, known: set[str]) -> Iterator[Problem]:
    example = "Write a line for each node, as in: node-1: {load: 40}"
    if not written.fields:
        yield written.problem("this file names no node", example)
    for given in written.fields.values():
        if not (given.is_null or isinstance(given.value, dict)):
            yield given.problem("this node must have a map of metrics to their values", example)
        for metric, value in given.fields.items():
            if metric not in known:
                yield value.problem(f"this cluster has no metric called {metric}", did_you_mean(metric, known))
            elif not (value.is_null or _is_number(value.text)):
                yield value.problem(
                    "this value must be a number",
                    "Write the value that the metric has after its scale is applied, as in 81.5.",
                )


def _is_number(text: str) -> bool:
    try:
        return math.fabs(float(text)) < _LARGEST
    except ValueError:
        return False
