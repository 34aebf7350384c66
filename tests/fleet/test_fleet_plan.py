"""`fleet plan` shows all that `plan` shows, grouped."""

import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gitops_gen.cli.fleet import plan_formats as fleet_plan
from gitops_gen.fleet.summary import Summary
from gitops_gen.plan import Change, Level, Plan
from gitops_gen.state.findings import Leftover
from gitops_gen.support import yamlio
from gitops_gen.support.programs import git as our_git
from support.repo import Repo, git, run

URL = "https://git.example.com/all.git"
BINDING = """
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: viewers}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
    subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: everyone}]
"""


class Fleet(Repo):
    """A fleet in one repository."""

    def __init__(self, root):
        super().__init__(root)
        self.output = root / "out"
        self.defaults = {
            "kubernetesVersion": "v1.34.3",
            "gitops": {"repoURL": URL},
            "nodes": [{"role": "control-plane", "replicas": 3}],
        }
        self.clusters = {"a": {}, "b": {}, "c": {}}

    def fleet(self, command, *flags, code=0):
        clusters = [{"name": name, **own} for name, own in self.clusters.items()]
        data = {"apiVersion": "gitops-gen/v1", "kind": "Fleet", "defaults": self.defaults, "clusters": clusters}
        self.write("fleet.yaml", yamlio.dump(data))
        return run("fleet", command, self.root / "fleet.yaml", "--output", self.output, *flags, code=code)

    def plan(self, *flags, code=0):
        return json.loads(self.fleet("plan", "--format", "json", *flags, code=code).stdout)

    def shown(self, *flags, code=0):
        return [self.fleet("plan", "--format", style, *flags, code=code).stdout for style in ("text", "markdown")]

    def save(self):
        self.fleet("render")
        return self.commit()


@pytest.fixture
def fleet(tmp_path):
    git(tmp_path, "init", "--quiet")
    return Fleet(tmp_path).save()


def plan_of(name, *changes, notes=(), leftovers=(), privileges=()):
    return Plan(
        name, "HEAD", list(changes), [*notes, *privileges], list(leftovers), [], [], privileges=frozenset(privileges)
    )


def test_a_cause_of_one_cluster_is_shown_beside_the_shared_ones(fleet):
    fleet.defaults["kubernetesVersion"] = "v1.34.4"
    fleet.clusters["b"] = {"controlPlane": {"apiServer": {"extraArgs": {"v": "7"}}}}
    cause = "apiServer.extraArgs[v] (none) -> 7"
    (group,) = fleet.plan()["changes"]
    assert group["causes"] == ["kubernetesVersion v1.34.3 -> v1.34.4"]
    assert group["otherCauses"] == [{"cause": cause, "clusters": ["b"]}]
    assert all(f"only in b: {cause}" in shown for shown in fleet.shown())


def test_a_new_privilege_is_shown_once_for_all(fleet):
    component = "{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, resources: [binding.yaml]}"
    fleet.write("team/binding.yaml", BINDING).write("team/kustomization.yaml", component)
    fleet.defaults["overlays"] = ["./team"]
    note = "New privilege: Group everyone gets ClusterRole cluster-admin through ClusterRoleBinding viewers."
    assert fleet.plan()["notes"][0] == {"text": note, "clusters": ["a", "b", "c"]}
    assert [shown.count(f"in all: {note}") for shown in fleet.shown()] == [1, 1]


def test_each_clusters_leftovers_are_shown_in_its_own_order(fleet):
    fleet.defaults["gitops"]["engine"] = "flux"
    plan = fleet.plan()
    for cluster in plan["clusters"]:
        own = [one["command"] for one in cluster["leftBehind"]]
        assert own and own == [one["command"] for one in plan["leftBehind"] if cluster["name"] in one["clusters"]]
        assert all(command in shown for shown in fleet.shown() for command in own)


def merged_leftovers(orders):
    plans = [plan_of(name, leftovers=[Leftover(x, f"rm {x}") for x in order]) for name, order in orders.items()]
    return [(one.what, "".join(one.clusters)) for one in Summary(plans, [], []).leftovers()]


def test_leftovers_that_clusters_share_are_joined():
    assert merged_leftovers({"a": "yz", "b": "xyz"}) == [("x", "b"), ("y", "ab"), ("z", "ab")]


@settings(max_examples=200)
@given(orders=st.fixed_dictionaries(dict.fromkeys("abcd", st.text("vwxyz", max_size=5))))
def test_leftovers_are_joined_only_as_far_as_every_order_allows(orders):
    merged = merged_leftovers(orders)
    assert {name: "".join(what for what, who in merged if name in who) for name in orders} == orders


def test_rows_name_their_subject_first_and_keep_the_uncertain_apart():
    def upgraded(name, *causes, check=""):
        return plan_of(name, Change(Level.SAFE, "add-on web", "is upgraded", 0, list(causes), check=check))

    plans = [upgraded("a", "x", "y"), upgraded("b", "x", "y"), upgraded("c", "x"), upgraded("d", "x", check="Look.")]
    assert [line.rpartition("\x1b[0m")[2].strip() for line in fleet_plan.text(Summary(plans, [], [])).splitlines()] == [
        "Plan for the fleet, a prediction from git:",
        "",
        *("add-on web in 1 cluster: is upgraded", "x", "Look.", "in d"),
        *("add-on web in each of 3 clusters: is upgraded", "x", "except in c: y", "in all but d"),
    ]


def test_a_cluster_with_no_plan_keeps_the_heading_from_saying_safe():
    shown = fleet_plan.markdown(Summary([plan_of("a", Change(Level.SAFE, "pool x", "grows"))], [], ["b"]))
    assert shown.startswith("### Plan for the fleet: not certain\n") and "| 1: a |" in shown


@pytest.mark.parametrize("rows_differ", [False, True])
def test_markdown_for_200_clusters_fits_a_comment_and_says_that_it_is_cut(rows_differ):
    plans = [
        plan_of(
            f"cluster-{n}",
            Change(Level.DISRUPTIVE, f"pool {n * rows_differ}", "rolls", 1, [f"{n} {k} {'é' * 70}" for k in range(9)]),
            Change(Level.SAFE, "add-on last", "restarts"),
            notes=[f"image {n} {'x' * 300}", "run the script"],
            privileges=["New privilege: everything."],
            leftovers=[Leftover("objects", f"kubectl delete {n} {'y' * 300}")],
        )
        for n in range(200)
    ]
    shown = fleet_plan.markdown(Summary(plans, [], []))
    assert 50_000 < len(shown.encode()) < 65_536
    cut = "This plan was cut to fit in a comment. To see the whole plan, run `gitops-gen fleet plan`."
    assert shown.count(cut) == 3
    assert "- in all: New privilege: everything.\n- in all: run the script" in shown and "kubectl delete 0 " in shown
    assert ("add-on last" in shown) != rows_differ
    assert all(line.startswith(("#", "kubectl", "```")) for line in shown.split("```sh")[1].splitlines() if line)
    assert "was cut to fit" not in fleet_plan.markdown(Summary(plans[:3], [], []))


@pytest.mark.parametrize(
    ("is_deleted", "fate"), [(False, "the cluster's folder stays"), (True, "the cluster's folder is deleted")]
)
def test_a_dropped_cluster_is_a_destructive_row(fleet, is_deleted, fate):
    del fleet.clusters["c"]
    if is_deleted:
        shutil.rmtree(fleet.output / "c")
    plan = fleet.plan()
    (row,) = plan["changes"]
    assert (plan["level"], row["clusters"], row["machines"], row["dropped"]) == ("destructive", ["c"], 3, True)
    text, markdown = fleet.shown("--fail-on", "destructive", code=1)
    assert "destructive  1 cluster: leaves the fleet, and keeps running with 3 machines" in text
    assert markdown.startswith("### Plan for the fleet: destructive\n") and "| 1: c |" in markdown
    assert fate in text and fate in markdown and "No changes in 2 clusters." in text
    assert [fleet.plan("--only", name)["level"] for name in "ac"] == ["none", "destructive"]
    assert sorted(fleet.plan("--shard", f"{n}/2")["level"] for n in (1, 2)) == ["destructive", "none"]
    assert fleet.save().plan()["level"] == ("none" if is_deleted else "destructive")


def test_a_deleted_cluster_of_another_output_or_of_no_fleet_is_no_row(fleet):
    shutil.copytree(fleet.output / "c", fleet.root / "other/z")
    run("new-cluster", "own", "--output", fleet.output / "own", "--repo-url", URL)
    fleet.commit()
    shutil.rmtree(fleet.root / "other")
    shutil.rmtree(fleet.output / "own")
    assert fleet.plan()["level"] == "none"


def test_a_renamed_cluster_is_dropped_and_new(fleet):
    fleet.clusters["d"] = fleet.clusters.pop("c")
    Repo((fleet.output / "c").rename(fleet.output / "d")).set("name=d")
    assert [(row["level"], row["clusters"]) for row in fleet.plan()["changes"]] == [
        ("destructive", ["c"]),
        ("safe", ["d"]),
    ]


def test_each_cluster_fails_at_its_own_level(fleet):
    fleet.clusters["a"] = {"review": {"failOn": "disruptive"}}
    fleet.clusters["b"] = {"kubernetesVersion": "v1.34.4"}
    fleet.fleet("plan")
    fleet.defaults["kubernetesVersion"] = "v1.34.4"
    assert "This plan fails, because it reaches the level of review.failOn in a." in fleet.fleet("plan", code=1).stderr
    fleet.fleet("plan", "--fail-on", "destructive")


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_dropped_cluster_fails_at_the_level_that_it_had_or_that_of_the_defaults(fleet, is_deleted):
    fleet.write("strict/settings.yaml", "review: {failOn: destructive}").clusters["c"] = {"overlays": ["./strict"]}
    fleet.save()
    for name in "bc":
        del fleet.clusters[name]
        if is_deleted:
            shutil.rmtree(fleet.output / name)
    fleet.fleet("plan", "--only", "c", code=1)
    fleet.fleet("plan", "--only", "b")
    fleet.defaults["review"] = {"failOn": "destructive"}
    fleet.fleet("plan", "--only", "b", code=1)


@pytest.mark.parametrize("is_carried_over", [True, False])
def test_a_moved_output_is_compared_with_its_old_place(fleet, is_carried_over, monkeypatch):
    fleet.output = fleet.output.rename(fleet.root / "clusters")
    shutil.rmtree(fleet.output / "c" if is_carried_over else fleet.output)
    del fleet.clusters["c"]
    fleet.clusters["a"] = {"kubernetesVersion": "v1.33.1"}
    listings, blobs_at = [], our_git.blobs_at
    monkeypatch.setattr(our_git, "blobs_at", lambda *given: listings.append(len(given)) or blobs_at(*given))
    plan = fleet.plan(code=1)
    assert [(row["level"], row["clusters"]) for row in plan["changes"][:2]] == [
        ("blocked", ["a"]),
        ("destructive", ["c"]),
    ]
    assert "moved from out/b," in plan["clusters"][1]["notes"][0]
    assert listings.count(2) == 1  # the whole commit is listed once


def test_a_path_is_warned_of_only_where_the_cluster_would_sync_from_it(fleet):
    fleet.clusters["apart"] = {"gitops": {"repoURL": "https://git.example.com/apart.git"}}
    fleet.clusters["b"] = {"gitops": {"path": "pushed/elsewhere"}}
    fleet.write("team/settings.yaml", "podSecurity: {warn: restricted}").defaults["overlays"] = ["./team"]
    assert fleet.fleet("render", "--no-git").stderr == Repo(fleet.output / "apart").run("render").stderr == ""
    git(fleet.root, "remote", "add", "origin", URL)
    said = fleet.fleet("plan", "--only", "[abc]").stderr
    assert said.count("warning:") == 1 and "this is pushed/elsewhere, but the folder is at out/b" in said
