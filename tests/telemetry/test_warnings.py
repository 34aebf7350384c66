"""Metrics and policies that are valid, and would not do what they seem to."""

import pytest

from support.settings import findings

ROOT = "\naddons: {node-exporter: {values: {runAsRoot: true}}}"


@pytest.mark.parametrize("source", ["preset: power", "query: node_rapl_dram_joules_total, rate: 2m"])
def test_energy_counters_need_root(source):
    text = f"telemetry: {{metrics: {{m: {{{source}}}}}}}"
    (warning,) = findings(text)
    assert warning.endswith("| Set addons.node-exporter.values.runAsRoot: true")
    assert findings(text + ROOT) == []


@pytest.mark.parametrize(
    ("default", "policy", "warns"),
    [
        (0, "scheduleonmetric: lowest m", True),
        (-1, "scheduleonmetric: [lowest m]", True),
        (0, "scheduleonmetric: lowest m, dontschedule: m > 80", True),
        (0, "scheduleonmetric: lowest m, dontschedule: {allOf: [m > 0, m < 5]}", True),
        (0, "scheduleonmetric: lowest m, dontschedule: m > 0", False),
        (0, "scheduleonmetric: highest m", False),
        (100, "scheduleonmetric: lowest m", False),
    ],
)
def test_a_low_default_makes_silent_nodes_the_best(default, policy, warns):
    found = findings(f"telemetry: {{metrics: {{m: {{query: a, default: {default}}}}}, policies: {{p: {{{policy}}}}}}}")
    assert [f"gets the default {default}, and so is preferred" in one for one in found] == [True] * warns
