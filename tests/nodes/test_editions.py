"""A better default for machines reaches new repositories, and an older one only when it asks."""

import shutil
import subprocess

import pytest

from gitops_gen.blueprint.quoting import or_stop
from gitops_gen.support.kube.objects import dig
from support.repo import PROJECT, Repo, git
from support.settings import PROVIDERS, on

STOPS = "The bootstrap stops, because this command failed"


def commands(repo):
    return [line for group in repo.machines.groups.values() for line in dig(group.kubeadm, "preKubeadmCommands") or []]


@pytest.fixture
def old(tmp_path):
    repo = Repo(shutil.copytree(PROJECT / "tests/frozen/format-1", tmp_path / "old"))
    git(repo.root, "init", "--quiet")
    return repo.commit()


@pytest.mark.parametrize("provider", PROVIDERS)
def test_in_a_new_repository_each_command_of_ours_stops_the_bootstrap(new, provider):
    ours = commands(new(on(provider, "telemetry: {metrics: {heat: {query: heat}}}")))
    assert len(ours) >= 3
    assert [line for line in ours if STOPS not in line] == []


@pytest.mark.parametrize("command", ["false", "sh -c 'exit 3' \"$(echo a)\" %s", "if true; then false; fi"])
def test_a_command_that_fails_is_named_as_it_was_written(command):
    script = f"{or_stop('echo before')}\n{or_stop(command)}\necho after"
    done = subprocess.run(["sh", "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (1, "before\n", f"gitops-gen: {STOPS}: {command}\n")


def test_an_older_repository_keeps_its_edition_until_it_sets_the_key(old):
    before = commands(old)
    assert commands(old.render().commit()) == before
    assert STOPS not in str(before)

    changes = old.set("edition=2").json("plan")["changes"]
    replaced = [(one["subject"], one["machines"]) for one in changes if one["machines"]]
    assert replaced == [("control plane", 3), ("pool general", 5), ("pool gpu", 7)]  # hardened gains kubelet settings
    assert all(STOPS in line for line in commands(old.render().commit()))
    assert old.set("edition=null").json("plan")["changes"] == []


def test_an_edition_that_was_tried_and_not_committed_leaves_no_trace(old):
    before = commands(old.render().commit())
    assert commands(old.set("edition=2").render().set("edition=null").render()) == before


@pytest.mark.parametrize("edition", [1, 2])
@pytest.mark.parametrize("is_lost", [True, False], ids=["lost", "damaged"])
@pytest.mark.parametrize("commit", [True, False], ids=["in git", "outside git"])
def test_the_edition_outlasts_its_lock(new, edition, is_lost, commit):
    repo = new(None, "--set", f"edition={edition}", commit=commit).set("edition=null").render()
    before = commands(repo)
    if is_lost:
        (repo.root / "gitops-gen.lock").unlink()
    else:
        repo.write("gitops-gen.lock", repo.read("gitops-gen.lock") + "]")
    assert commands(repo.render("--force")) == before
