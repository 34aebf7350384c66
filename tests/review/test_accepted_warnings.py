"""`review.accept` silences the warning whose id it lists, and no other."""

import json
import re

import pytest

from gitops_gen.errors import Advice, Location
from gitops_gen.spec.accepted import sift
from gitops_gen.support import yamlio
from support.repo import HEAD, URL, Repo, run

COUNTERS = "telemetry: {metrics: {a: {query: a_total}, b: {query: b_total}}}\n"
OLD_IMAGE = {"role": "worker", "machine": {"image": "node:v1.33.0"}}


def ids(result):
    return re.findall(r"To accept this warning, add (\S+) to review\.accept", result.stderr)


def rendered(folder, text):
    return (
        Repo(folder)
        .write("cluster.yaml", f"{HEAD}{text}\nkubernetesVersion: v1.36.1\ngitops: {{repoURL: '{URL}'}}\n")
        .run("render")
    )


@pytest.mark.parametrize("command", ["render", "render --check", "validate", "plan", "show config", "show nodes"])
def test_each_command_leaves_out_only_what_is_accepted(new, crds, command):
    repo = new(COUNTERS, commit=True)
    first, second = ids(repo.run(*command.split()))
    assert re.fullmatch(r"warn:telemetry\.metrics\.a\.query-[0-9a-f]{8}", first)
    assert ids(repo.set(f"review.accept=[{first}]").run(*command.split())) == [second]
    result = repo.set(f"review.accept=[{first}, {second}]").run(*command.split())
    assert (result.stderr, "matches no blocked change" in result.stdout) == ("", False)


def test_an_id_follows_its_pool_and_not_its_line_or_position(tmp_path):
    def nodes(*names):
        return "nodes: " + json.dumps([{"role": "control-plane"}, *(OLD_IMAGE | {"name": name} for name in names)])

    (of_a,) = ids(rendered(tmp_path, nodes("a")))
    assert of_a.startswith("warn:nodes.a.machine.image-")
    (of_b,) = ids(rendered(tmp_path, f"\n\nreview: {{accept: ['{of_a}']}}\n{nodes('b', 'a')}"))
    assert of_b.startswith("warn:nodes.b.machine.image-")


def test_ids_differ_by_file_and_message_but_not_by_line():
    def id_of(*warnings):
        return [one.id for one in sift(warnings, yamlio.read_mapping("a: b", "cluster.yaml")).found]

    one = Advice("it clashes with b.yaml:3:1", Location("a.yaml", 1), "Pod a/b")
    assert id_of(one) == id_of(Advice("it clashes with b.yaml:9:1", Location("a.yaml", 7), "Pod a/b", "a hint"))
    others = [
        Advice("it clashes with c.yaml:3:1", one.at, one.key),
        Advice(one.message, Location("d.yaml", 1), one.key),
        Advice(one.message, one.at, "Pod a.b"),
        Advice(one.message, Location("a.yaml", 2), one.key),
    ]
    assert len(set(id_of(one, *others))) == 5


def test_an_id_that_matches_nothing_is_told_and_those_of_plan_are_left_to_plan(new):
    repo = new(commit=True).set("review.accept=['warn:gone-12345678', 'network.pods:10.9.0.0/16', 'warn:verify:a-1']")
    said = repo.run("render").stderr
    assert re.match(r"warning: cluster.yaml:\d+:\d+: review.accept: warn:gone-12345678 matches no warning\n", said)
    assert (said.count("review.accept"), repo.run("show", "config").stderr) == (1, "")
    assert repo.json("plan")["notes"] == [
        "The entry network.pods:10.9.0.0/16 of review.accept matches no blocked change in this plan. Remove the entry."
    ]


def test_the_other_formats_have_the_id(new, crds):
    repo = new(COUNTERS)
    expected = ids(repo.run("render"))
    assert [warning["id"] for warning in repo.json("validate")["warnings"]] == expected
    assert f"%0A  To accept this warning, add {expected[0]} to" in repo.run("validate", "--format", "github").stdout


def test_a_fleet(tmp_path):
    def render(clusters, accepted=(), *flags):
        defaults = {"review": {"accept": list(accepted)}, "addons": {"tas": {"enabled": False}}}
        data = {"apiVersion": "gitops-gen/v1", "kind": "Fleet", "defaults": defaults, "clusters": clusters}
        Repo(tmp_path).write("fleet.yaml", yamlio.dump(data))
        return run("fleet", "render", tmp_path / "fleet.yaml", "--output", tmp_path / "out", "--no-git", *flags)

    a, b = {"name": "a", "nodes": [OLD_IMAGE]}, {"name": "b", "gitops": {"repoURL": URL}}
    found = ids(render([a, b]))
    assert len(found) == 2  # of the image, and of the missing repoURL
    assert ids(Repo(tmp_path / "out/a").run("render")) == found
    for _ in ("rendered", "recalled"):
        listed = json.loads(render([a, b], found[:1], "--format", "json").stdout)["clusters"]
        assert [[warning["id"] for warning in one["warnings"]] for one in listed] == [found[1:], []]
    for _ in ("rendered", "recalled"):
        assert render([a, b], found).stderr == ""
    assert Repo(tmp_path / "out/b").run("render").stderr == render([a, b], found, "--only", "b").stderr == ""
    without_a = render([b], found)
    assert without_a.stderr.count("matches no warning") == 2
    (dropped,) = ids(without_a)
    assert render([b], [dropped]).stderr == ""
