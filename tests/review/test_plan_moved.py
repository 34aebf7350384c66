"""A cluster's folder that is moved, renamed or copied within its repository."""

import shutil

import pytest

from support.repo import EXAMPLES, URL, Repo, git, run

WARNING = "in its git repository"


class Monorepo(Repo):
    def add(self, name, *flags, place=None):
        folder = self.root / (place or f"clusters/{name}")
        run("new-cluster", name, "--output", folder, "--repo-url", URL, *flags)
        return Repo(folder)

    def move(self, old, new):
        (self.root / new).parent.mkdir(parents=True, exist_ok=True)
        return Repo((self.root / old).rename(self.root / new)).set(f"gitops.path={new}")

    def copy(self, old, new):
        return Repo(shutil.copytree(self.root / old, self.root / new))


@pytest.fixture
def mono(tmp_path):
    git(tmp_path, "init", "--quiet")
    repo = Monorepo(tmp_path)
    repo.add("prod")
    return repo.commit()


def is_new(repo):
    (change,) = repo.json("plan")["changes"]
    return change["effect"].startswith("creates") and change["certain"]


def test_a_moved_folder_is_compared_with_its_old_place(mono):
    moved = mono.move("clusters/prod", "my [eu]/prod*").set("kubernetesVersion=v1.33.1")
    plan = moved.json("plan", code=1)
    assert (plan["level"], plan["changes"][0]["id"]) == ("blocked", "kubernetesVersion:v1.33.1")
    assert (
        plan["notes"][0] == "The cluster's folder has moved from clusters/prod, so this plan compares with that folder."
    )
    moved.render().commit()
    assert moved.json("plan", "--base", "HEAD~1", code=1)["level"] == "blocked"
    assert moved.json("plan")["level"] == "none"


def test_a_repository_that_moves_into_a_subfolder(new):
    repo = new(commit=True)
    names = [path.name for path in repo.root.iterdir() if path.name != ".git"]
    (repo.root / "sub").mkdir()
    git(repo.root, "mv", *names, "sub")
    assert Repo(repo.root / "sub").json("plan")["notes"][0].startswith("The cluster's folder has moved from .,")


@pytest.mark.parametrize("is_rendered", [False, True])
def test_a_folder_that_is_moved_and_renamed_replaces_the_old_cluster(mono, is_rendered):
    mono.add("other", "--set", "nodes.general.replicas=7").commit()
    renamed = mono.move("clusters/prod", "clusters/eu").set("name=eu")
    plan = (renamed.render() if is_rendered else renamed).json("plan")
    assert (plan["level"], plan["changes"][0]["subject"]) == ("destructive", "cluster prod")
    assert "renamed and moved from clusters/prod," in plan["notes"][0]


def test_a_rename_that_could_as_well_be_a_copy_is_not_certain(mono):
    mono.add("twin").commit()
    (change,) = mono.move("clusters/prod", "clusters/eu").set("name=eu").render().json("plan")["changes"]
    assert change["check"].startswith("Check whether this folder was clusters/prod in the base.")


def test_namesakes_are_told_apart_by_their_settings(mono):
    mono.add("prod", "--set", "nodes.general.replicas=7", place="us/prod").commit()
    first, second = mono.move("clusters/prod", "a"), mono.move("us/prod", "b")
    assert "from clusters/prod," in first.json("plan")["notes"][0]
    assert "from us/prod," in second.json("plan")["notes"][0]
    assert (
        "was clusters/prod or us/prod in" in first.set("nodes.general.replicas=5").json("plan")["changes"][0]["check"]
    )


def test_a_copy_is_a_new_cluster_whatever_else_has_gone(mono):
    mono.add("dev").commit()
    copy = mono.copy("clusters/prod", "clusters/staging")
    assert is_new(copy)
    shutil.rmtree(mono.root / "clusters/dev")
    assert is_new(copy.set("name=staging"))
    assert is_new(copy.render())


def test_a_copy_of_a_moved_folder_is_a_new_cluster(mono):
    mono.move("clusters/prod", "clusters/eu")
    assert is_new(mono.copy("clusters/eu", "clusters/staging").set("name=staging"))


def test_an_unlike_cluster_is_new_although_another_has_gone(mono):
    shutil.rmtree(mono.root / "clusters/prod")
    assert is_new(mono.add("cloud", "--config", EXAMPLES / "aws.yaml"))


def test_a_folder_that_a_sparse_checkout_hides_has_not_moved(mono):
    copy = mono.copy("clusters/prod", "elsewhere")
    mono.commit()
    git(mono.root, "sparse-checkout", "set", "elsewhere")
    assert not (mono.root / "clusters/prod/cluster.yaml").exists()
    assert copy.json("plan", "--base", "HEAD~1")["changes"][0]["effect"].startswith("creates")


def test_a_clone_that_lacks_the_old_place_says_so(mono, tmp_path_factory):
    mono.move("clusters/prod", "eu").render().commit()
    git(mono.root, "config", "uploadpack.allowFilter", "true")
    clone = tmp_path_factory.mktemp("clone")
    git(clone, "clone", "--quiet", "--filter=blob:none", f"file://{mono.root}", ".")
    said = Repo(clone / "eu").error("plan", "--base", "HEAD~1", code=3)
    assert said == "this clone lacks files of HEAD~1\n  Clone the repository again without --filter."


@pytest.mark.parametrize("command", [["render"], ["render", "--check"], ["validate"], ["plan"]], ids=" ".join)
def test_a_copy_that_would_sync_the_original_is_warned_of(mono, command, crds):
    copy = mono.copy("clusters/prod", "clusters/staging").set("name=staging").render()
    assert (
        "gitops.path: this is clusters/prod, but the folder is at clusters/staging in its git repository, "
        "so staging would sync another cluster's files\n  Set gitops.path to clusters/staging"
    ) in copy.run(*command).stderr
    assert WARNING not in copy.set("gitops.path=./clusters/staging/").render().run(*command).stderr


def test_no_warning_where_git_does_not_track_the_folder(mono, tmp_path_factory):
    outside = Repo(shutil.copytree(mono.root / "clusters/prod", tmp_path_factory.mktemp("outside") / "prod"))
    assert outside.run("render").stderr == ""
    assert mono.write(".gitignore", "scratch/").copy("clusters/prod", "scratch/prod").run("render").stderr == ""


def test_new_cluster_does_not_take_its_draft_for_the_folder(mono, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(mono.root))
    assert run("new-cluster", "a", "--output", mono.root / "a", "--repo-url", URL).stderr == ""
