"""`gitops-gen explain --metrics`, held to what real TAS answered."""

import pytest

from support import recorded, verdicts_of_tas
from support.repo import Repo, run


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    return Repo.create(tmp_path_factory.mktemp("explain"), verdicts_of_tas.CLUSTER)


def test_the_verdicts_are_those_that_tas_gave(repo, tmp_path):
    (cases,) = recorded.recorded("tas")
    assert len(cases) == len(verdicts_of_tas.VALUES) * len(repo.load("cluster.yaml")["telemetry"]["policies"])
    for case in cases:
        ours = verdicts_of_tas.explained(repo, case["policy"], case["values"], tmp_path)
        assert ours == {"eligible": case["eligible"], "scores": case["scores"]}, case


def explain(repo, policy, text, code=0):
    repo.write("values.yaml", text)
    return run("explain", "--policy", policy, "--metrics", repo.root / "values.yaml", "--dir", repo.root, code=code)


def test_the_rule_that_rules_a_node_out_is_named(repo):
    said = explain(repo, "any", "{a: {heat: 90}, b: {heat: 40}}").stdout
    assert "prefers the node b" in said
    assert "heat > 80 holds at 90" in said
    assert "allows no node" in explain(repo, "any", "a: {heat: 90}").stdout


@pytest.mark.parametrize(
    ("policy", "text", "words"),
    [
        ("anny", "a: {heat: 1}", "Did you mean any"),
        ("any", "a: {haet: 1}", "Did you mean heat"),
        ("any", "a:\n  heat: warm", "values.yaml:2:"),
        ("any", "a: {heat: .nan}", "this value must be a number"),
        ("any", "a: 5", "this node must have a map of metrics"),
        ("any", "{}", "names no node"),
    ],
)
def test_bad_values_are_named(repo, policy, text, words):
    assert words in explain(repo, policy, text, code=2).stderr
