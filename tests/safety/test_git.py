"""What a first commit takes, and files that git would leave out of a later one."""

import pytest

from support.repo import Repo, git, run

FLEET = "apiVersion: gitops-gen/v1\nkind: Fleet\nclusters:\n- {name: a, gitops: {repoURL: 'https://git.example.com/a.git'}}\n"
MAP = "{apiVersion: v1, kind: ConfigMap, metadata: {name: notes}}\n"
PATCH = "{apiVersion: v1, kind: ConfigMap, metadata: {name: notes}, data: {a: b}}\n"


def fleet(top, *flags, command="render"):
    return run("fleet", command, top / "fleet.yaml", "--output", top / "out", *flags)


def ignore_everywhere(tmp_path, monkeypatch, *patterns):
    Repo(tmp_path).write("ignore", "\n".join(patterns)).write("config", f"[core]\nexcludesFile = {tmp_path}/ignore\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))


@pytest.mark.parametrize("staged", [False, True])
def test_a_first_commit_takes_the_output_and_its_inputs_and_nothing_else(tmp_path, staged):
    Repo(tmp_path).write("fleet.yaml", FLEET)
    fleet(tmp_path, "--no-git")
    repo = Repo(tmp_path / "out/a").write("resources/workload/notes.yaml", MAP).write("patches/notes.yaml", PATCH)
    repo.patch("patches: [{path: notes.yaml}]")
    strays = {"a.kubeconfig", "a.agekey", "admin.conf", "resources/workload/.env", "patches/id_rsa", "rendered/x.txt"}
    for name in strays:
        repo.write(name, "mine")
    if staged:
        git(repo.root, "init", "--quiet")
        git(repo.root, "add", "--force", "a.kubeconfig")
    fleet(tmp_path)
    assert set(git(repo.root, "ls-files", "--others").split()) == strays
    git(tmp_path, "clone", "--quiet", repo.root, "clone")
    Repo(tmp_path / "clone").run("render", "--check")


def test_a_global_ignore_file_drops_no_output_but_holds_for_copied_files(tmp_path, monkeypatch):
    ignore_everywhere(tmp_path, monkeypatch, "*.lock", "charts/", ".github", "*.local")
    source = Repo(tmp_path).write("team/settings.yaml", "podSecurity: {warn: restricted}").write("team/README.md", "Hi")
    source.write("team/a.kubeconfig", "mine").write("team/notes.local", "mine").write("team/.env", "mine")
    repo = Repo.create(tmp_path, "overlays: [./team]", commit=True)
    assert git(repo.root, "ls-files", "--others").split() == ["team/.env", "team/a.kubeconfig", "team/notes.local"]
    assert repo.run("render").stderr == ""


@pytest.mark.parametrize("command", [["render"], ["render", "--check"], ["validate"], ["plan"]], ids=" ".join)
def test_an_ignored_output_or_input_is_named_with_its_rule(new, command, crds):
    repo = new("", commit=True).write(".git/info/exclude", "# mine\n*notes*\n")
    repo.write("resources/workload/notes.yaml", MAP).render()
    said = repo.run(*command).output
    assert "rendered/workload/resources/configmap-notes.yaml: git ignores this file and 1 other" in said
    assert "The ignore rule is *notes* at .git/info/exclude:2" in said
    assert "The rule also matches resources/workload/notes.yaml" in said
    git(repo.root, "add", "--force", ".")
    assert "git ignores" not in repo.run(*command).output


def test_a_rule_that_is_taken_back_and_a_folder_that_is_ignored_whole_are_fine(new, tmp_path):
    git(tmp_path, "init", "--quiet")
    Repo(tmp_path).write(".gitignore", "*.lock\n!gitops-gen.lock\nscratch/\n")
    assert [new("", folder=folder).run("render").stderr for folder in ("kept", "scratch")] == ["", ""]


def test_new_cluster_and_a_fleet_name_what_the_outer_repository_ignores(tmp_path):
    git(tmp_path, "init", "--quiet")
    top = Repo(tmp_path).write(".gitignore", "*.lock\n").write("fleet.yaml", FLEET)
    git(tmp_path, "remote", "add", "origin", "https://git.example.com/a.git")
    warning = "gitops-gen.lock: git ignores this file"
    assert warning in run("new-cluster", "demo", "--output", tmp_path / "demo").stderr
    assert warning in fleet(tmp_path).output
    top.write(".gitignore", "")
    assert warning not in fleet(tmp_path).output
