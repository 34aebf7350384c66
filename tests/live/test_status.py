"""`status` and `plan --against`, on the objects that real Cluster API, Flux and Argo CD had."""

import json

import pytest

from gitops_gen.support import yamlio
from gitops_gen.support.kube.objects import dig, with_metadata
from support import recorded
from support.imports import named
from support.repo import URL, git, run

UPGRADES = {"held": "v1.35.0", "failing": "v1.33.1"}


@pytest.fixture
def at(new):
    """`at(engine, state)` gives the repository as it was when that state was recorded, and the objects."""

    def made(engine, state):
        flags = ["--set", "gitops.secretRef=demo-git"] * (engine == "flux")
        repo = new(recorded.CLUSTER.format(engine=engine, url=URL), *flags, commit=True)
        if state in UPGRADES:
            repo.patch(recorded.HOLD).set(f"kubernetesVersion={UPGRADES[state]}").render().commit()
        return repo, recorded.at_commit(f"{engine}-{state}", git(repo.root, "rev-parse", "HEAD"))

    return made


def saved(repo, objects):
    (file := repo.root.parent / "saved.yaml").write_text(yamlio.dump_all(objects))
    return file


def status(repo, objects, code=1):
    return repo.json("status", "--from", saved(repo, objects), code=code)


@pytest.mark.parametrize("engine", ["flux", "argocd"])
def test_a_converged_cluster_is_in_sync_and_has_an_empty_plan(at, engine):
    repo, objects = at(engine, "in-sync")
    found = status(repo, objects, code=0)
    assert (found["state"], found["problems"], found["leftBehind"]) == ("in-sync", [], [])
    assert [(one["name"], one["ready"], one["upToDate"]) for one in found["pools"]] == [
        ("control plane", 1, 1),
        ("general", 1, 1),
    ]
    assert found["addons"] == [{"name": "kindnet", "state": "in-sync"}]
    assert repo.json("plan", "--against", saved(repo, objects))["changes"] == []


@pytest.mark.parametrize(
    ("engine", "state", "words"),
    [
        ("flux", "progressing", "waits for the provider"),
        ("flux", "held", "The machines stay at v1.34.3"),
        ("flux", "failing", "version cannot be decreased"),
        ("argocd", "failing", "version cannot be decreased"),
    ],
)
def test_each_other_state_has_its_reason(at, engine, state, words):
    repo, objects = at(engine, state)
    assert status(repo, objects)["state"] == state
    said = repo.run("status", "--from", saved(repo, objects), code=1).stdout
    assert said.startswith(f"The cluster demo is {state}")
    assert words in said


def test_a_cluster_that_is_not_there_is_absent(at):
    repo, objects = at("flux", "in-sync")
    assert status(repo, [obj for obj in objects if obj["kind"] != "Cluster"])["state"] == "absent"


def test_a_change_by_hand_is_drift_and_the_plan_undoes_it(at):
    repo, objects = at("flux", "in-sync")
    dig(named(objects, "Cluster"), "spec", "topology", "workers", "machineDeployments")[0]["replicas"] = 4
    found = status(repo, objects)
    assert (found["state"], "replicas" in str(found["problems"])) == ("drifted", True)
    changes = repo.json("plan", "--against", saved(repo, objects))["changes"]
    assert [(one["subject"], one["machines"]) for one in changes] == [("pool general", 3)]


def test_machines_of_an_older_template_count_before_cluster_api_has_counted_them(at):
    repo, objects = at("flux", "in-sync")
    dig(named(objects, "MachineDeployment"), "spec", "template", "spec", "infrastructureRef")["name"] = "newer"
    found = status(repo, objects)
    assert (found["state"], found["pools"][1]["upToDate"]) == ("progressing", 0)


def test_a_plan_against_what_runs_counts_commits_that_have_not_arrived(at):
    repo, objects = at("flux", "in-sync")
    repo.set("kubernetesVersion=v1.35.0").render().commit()
    assert repo.json("plan")["changes"] == []
    changes = repo.json("plan", "--against", saved(repo, objects))["changes"]
    assert [one["subject"] for one in changes if one["level"] == "disruptive"] == ["control plane", "pool general"]
    found = status(repo, objects)
    assert (found["state"], "check that you pushed" in str(found["problems"])) == ("progressing", True)


def test_a_template_that_nothing_uses_is_left_behind(at):
    repo, objects = at("flux", "in-sync")
    old = with_metadata(repo.objects("management", "DevMachineTemplate")[0], name="demo-general-0123456789")
    (left,) = status(repo, [*objects, old], code=0)["leftBehind"]
    assert "/demo-general-0123456789 " in left["command"]


def test_a_fleet_has_a_row_for_each_cluster(tmp_path):
    keys = yamlio.load(recorded.CLUSTER.format(engine="argocd", url=URL))
    clusters = [{"name": "demo"}, {"name": "other", "gitops": {"repoURL": f"{URL}/other"}}]
    fleet = {"apiVersion": "gitops-gen/v1", "kind": "Fleet", "defaults": keys, "clusters": clusters}
    (file := tmp_path / "fleet.yaml").write_text(yamlio.dump(fleet))
    where = [file, "--output", tmp_path / "clusters"]
    run("fleet", "render", *where, "--no-git", "--jobs", "1")
    where += ["--from", recorded.FOLDER / "argocd-in-sync.yaml"]
    rows = json.loads(run("fleet", "status", *where, "--format", "json", code=1).stdout)["clusters"]
    assert [(one["name"], one["state"]) for one in rows] == [("demo", "in-sync"), ("other", "absent")]
    row = run("fleet", "status", *where, "--only", "demo").stdout.splitlines()[1]
    assert row.split() == ["demo", "in-sync", "2/2", "2/2", "v1.34.3"]
