"""`validate` reads a CRD's schema as the API server does, and works no harder for many problems than for one."""

import json
import subprocess

from gitops_gen.review.validate.dialect import Translation
from gitops_gen.support import programs, yamlio
from gitops_gen.support.kube.schema import validator_for
from gitops_gen.support.programs import git
from support.repo import Repo

PATTERNS = [
    r"^(?i)(dim|bright)$",
    r"^a(?i)b|c$",
    r"^((?i)a)b$",
    r"(?i)^a(?-i)b$",
    r"^(?i:a)b$",
    r"^[[:alnum:]]+$",
    r"^[^[:space:][:punct:]]+$",
    r"^\pL+$",
    r"^\p{Lu}\PL$",
    r"\Aa\z",
    r"^\Qa.b\E$",
    r"^(?P<n>a)b$",
    r"^a{$",
    r"^a{,2}$",
    r"^a{1,2}?$",
    r"^[\w-.]+$",
    r"^[]a]$",
    r"^[^]a]$",
    r"^[a[]+$",
    r"^[a&&b]$",
    r"^[+--]$",
    r"^\<a\>$",
    r"^\x{41}\x42$",
    r"^[\s\S]+$",
    r"^\S+$",
    r"^\D\W$",
    r"^.$",
    r"a\b",
    r"^[a-c\-_]+$",
    r"^$",
    r"^\d+(\.\d+)?$",
]
TEXTS = [
    "",
    "\r",
    "\n",
    "\u00a0",
    "a b",
    *[
        "a",
        "A",
        "ab",
        "aB",
        "Ab",
        "AB",
        "C",
        "aa",
        "DIM",
        "é",
        "a.b",
        "axb",
        "a{",
        "a{,2}",
        "a-",
        "]",
        "a[",
        "&",
        ",",
        "<a>",
        "1.5",
        "\u0661",
        "A1",
    ],
]


def test_patterns_match_what_they_match_in_go(tmp_path):
    """Helm's `mustRegexMatch` is Go's regexp."""
    chart = Repo(tmp_path).write("Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0}")
    chart.write("values.yaml", json.dumps({"pairs": (pairs := [(one, text) for one in PATTERNS for text in TEXTS])}))
    chart.write(
        "templates/a.yaml", "found: [{{ range .Values.pairs }}{{ mustRegexMatch (first .) (last .) }}, {{ end }}]"
    )
    printed = subprocess.run([programs.find("helm"), "template", tmp_path], capture_output=True, check=True).stdout
    translation = Translation()
    ours = {pair: validator_for(translation.of({"pattern": pair[0]})).is_valid(pair[1]) for pair in pairs}
    assert translation.skipped == []
    assert ours == dict(zip(pairs, yamlio.load(printed)["found"], strict=True))


def test_every_pattern_of_upstreams_crds_can_be_evaluated(crds):
    translation = Translation()
    translation.of(
        [version["schema"]["openAPIV3Schema"] for crd in crds.values() for version in crd["spec"]["versions"]]
    )
    assert (translation.skipped, len(translation.originals) > 20) == ([], True)


def test_a_schema_in_the_api_servers_dialect(new, crds):
    fields = {
        "mode": {"type": "string", "pattern": "^(?i)(dim|bright)$"},
        "lines": {"type": "string", "not": {"pattern": "(?m)^#"}},
        "watts": {"type": "integer", "minimum": 0, "exclusiveMinimum": True, "maximum": 9, "exclusiveMaximum": False},
    }
    version = {
        "name": "v1",
        "served": True,
        "storage": True,
        "schema": {"openAPIV3Schema": {"type": "object", "properties": fields}},
    }
    spec = {
        "group": "example.com",
        "scope": "Namespaced",
        "names": {"kind": "Lamp", "plural": "lamps"},
        "versions": [version],
    }
    head = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}
    repo = new().write(
        "resources/workload/crd.json", json.dumps(head | {"metadata": {"name": "lamps.example.com"}, "spec": spec})
    )
    for name, values in (("good", "mode: DIM, lines: a, watts: 9"), ("bad", "mode: dark, watts: 0")):
        repo.write(
            f"resources/workload/{name}.yaml",
            f"{{apiVersion: example.com/v1, kind: Lamp, metadata: {{name: {name}}}, {values}}}",
        )
    report = repo.render().json("validate", code=1)
    assert [problem["key"] for problem in report["problems"]] == ["Lamp default/bad: mode", "Lamp default/bad: watts"]
    assert report["problems"][0]["message"] == '"dark" does not match ^(?i)(dim|bright)$'
    assert report["unchecked"] == ["Lamp (example.com/v1): the pattern (?m)^# cannot be evaluated by gitops-gen"]


def test_names_and_keys_over_their_limits(new, crds):
    repo = new().write(
        "resources/workload/a.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a/b: c, .d: e}}"
    )
    for length in (52, 53):
        repo.write(
            f"resources/workload/{length}.yaml",
            f"{{apiVersion: batch/v1, kind: CronJob, metadata: {{name: {'a' * length}}}}}",
        )
    messages = {problem["message"] for problem in repo.render().json("validate", code=1)["problems"]}
    assert messages >= {
        "this key is not valid",
        "this name has 53 characters, but a CronJob's name may have at most 52",
    }
    assert not any("has 52" in message for message in messages)


def test_many_problems_cost_no_more_parsing_and_no_more_git_than_one(new, crds, monkeypatch):
    repo, calls, counts = new(), [], []
    for module, name in ((yamlio, "read_documents"), (git, "work_tree_if_known")):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *arguments, real=real: calls.append(1) or real(*arguments))
    for number in (1, 50):
        body = {
            "apiVersion": "v1",
            "kind": "ConfigMap",
            "metadata": {"name": "a"},
            "data": {f"k{n}": n for n in range(number)},
        }
        repo.write("resources/workload/a.json", json.dumps(body)).render()
        calls.clear()
        assert repo.run("validate", "--format", "github", code=1).stdout.count("::error") == number
        counts.append(len(calls))
    assert counts[0] == counts[1]
