import os
import pty
import re
import subprocess

import pytest

from support.repo import EXAMPLES, EXECUTABLE, URL, Repo, git, run, tree


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_name_is_enough(tmp_path):
    result = run("new-cluster", "demo")
    repo = Repo(tmp_path / "demo")
    assert git(repo.root, "log", "--format=%D|%s") == "HEAD -> main|Create the cluster demo"
    assert git(repo.root, "status", "--porcelain", "--ignored") == ""
    assert [(group.name, group.size.max) for group in repo.machines.groups.values()] == [
        ("control plane", 1),
        ("general", 3),
    ]
    assert repo.one("TASPolicy")["metadata"]["name"] == "healthy"
    assert "├── cluster.yaml" in result.stdout
    assert "Set gitops.repoURL in cluster.yaml" in result.stdout
    assert "gitops.repoURL: not set" in result.stderr
    assert ".invalid/" in repo.one("Application", "demo-root")["spec"]["source"]["repoURL"]
    assert "clusterctl init --infrastructure docker" in repo.read("README.md")
    assert repo.load("kind.yaml")["nodes"][0]["extraMounts"][0]["hostPath"] == "/var/run/docker.sock"


def test_without_a_terminal_it_never_waits(tmp_path):
    assert (
        run("new-cluster", code=2).stderr
        == "the cluster needs a name\n  Give the name as in: gitops-gen new-cluster demo\n"
    )
    assert tree(tmp_path) == {}


@pytest.mark.parametrize("provider", ["aws", "gcp", "azure", "vsphere", "openstack", "metal3"])
def test_without_a_terminal_it_prints_a_file_to_fill_in(tmp_path, provider):
    form = run("new-cluster", "p", "--provider", provider, "--repo-url", URL, code=2).stdout
    assert tree(tmp_path) == {}
    (file := tmp_path / "form.yaml").write_text(form)
    empty = [number for number, line in enumerate(form.splitlines(), 1) if ":  # " in line]
    complaints = run("new-cluster", "--config", "form.yaml", code=2)
    assert (complaints.stdout, complaints.stderr.count("is required")) == ("", len(empty))
    file.write_text(re.sub(r"(\w+):  # For example, write \1:", r"\1:", form))
    run("new-cluster", "--config", "form.yaml")
    assert Repo(tmp_path / "p").load("cluster.yaml")["gitops"]["repoURL"] == URL


def test_the_file_to_fill_in_asks_for_the_address_that_an_engine_needs():
    forms = [run("new-cluster", "p", "--provider=aws", f"--engine={one}", code=2).stdout for one in ("flux", "none")]
    assert ["\n  repoURL:  # For example" in form for form in forms] == [True, False]


def test_the_shell_completes_a_provider():
    env = {
        "_GITOPS_GEN_COMPLETE": "bash_complete",
        "COMP_WORDS": "gitops-gen new-cluster --provider a",
        "COMP_CWORD": "3",
    }
    done = subprocess.run(EXECUTABLE, env=os.environ | env, capture_output=True, text=True)
    assert done.stdout.split() == ["plain,aws", "plain,azure"]


def test_the_starter_stays_tidy(tmp_path):
    run("new-cluster", "p", "--repo-url", URL, "--engine=flux", "--set=network.cni=calico", "--set=overlays=[ha]")
    text = Repo(tmp_path / "p").read("cluster.yaml")
    assert f"gitops:\n  engine: flux\n  repoURL: {URL}\n\nnodes:" in text
    assert text.endswith("health_metric\n\nnetwork:\n  cni: calico\n\noverlays:\n  - ha\n")


def test_on_a_terminal_it_asks(tmp_path):
    ours, theirs = pty.openpty()
    os.write(ours, f"Bad Name\nasked\n\nflux\n{URL}\n".encode())
    subprocess.run(
        [*EXECUTABLE, "new-cluster"], stdin=theirs, stderr=theirs, stdout=subprocess.DEVNULL, check=True, timeout=120
    )
    assert b"is not a valid name" in os.read(ours, 65536)
    assert Repo(tmp_path / "asked").load("cluster.yaml")["gitops"] == {"engine": "flux", "repoURL": URL}


def test_flags_edit_the_file_and_keep_its_comments(tmp_path):
    settings = ["nodes.general.replicas=5", "nodes.general.labels.example.com/on=no", "addons.tas.values.logLevel=02"]
    run("new-cluster", "x", "--engine", "flux", "--kubernetes-version", "1.34.3", *(f"--set={one}" for one in settings))
    repo = Repo(tmp_path / "x")
    text = repo.read("cluster.yaml")
    assert "from the address in repoURL.\ngitops:\n  engine: flux\n" in text
    assert "# Pods that ask for the policy" in text
    assert repo.json("show", "config")["nodes"][1] == {
        "role": "worker",
        "name": "general",
        "replicas": 5,
        "labels": {"example.com/on": "no"},
        "healthCheck": {"enabled": True},
    }
    assert repo.machines.version == "v1.34.3"
    repo.run("render", "--check")


def test_a_config_is_copied_as_it_is(tmp_path):
    run("new-cluster", "--config", EXAMPLES / "docker.yaml")
    assert (tmp_path / "lab" / "cluster.yaml").read_text().partition("\n")[2] == (EXAMPLES / "docker.yaml").read_text()


def test_one_config_stamps_out_many_and_adds_no_starter(tmp_path):
    run("new-cluster", "other", "--config", EXAMPLES / "minimal.yaml", "--no-git")
    repo = Repo(tmp_path / "other")
    assert repo.load("cluster.yaml") == {
        "apiVersion": "gitops-gen/v1",
        "kind": "ClusterConfig",
        "name": "other",
        "kubernetesVersion": "v1.36.1",
        "controlPlane": {"schedulable": True},
    }
    assert not (repo.root / ".git").exists()
    assert repo.objects(kind="TASPolicy") == []


def test_set_does_not_reach_through_an_anchor_or_fill_an_empty_section(new):
    text = """
    controlPlane:  # nothing yet
    nodes:
    - &pool {role: worker, name: a, kubeletArgs: &args {v: 1}}
    - {<<: *pool, name: b}
    - {role: worker, name: c, kubeletArgs: *args}
    """
    repo = new(text, "--set", "nodes.b.kubeletArgs.v=2", "--set", "nodes.a.kubeletArgs.v=3")
    config = repo.json("show", "config")
    assert [entry.get("kubeletArgs") for entry in config["nodes"][:3]] == [{"v": "3"}, {"v": "2"}, {"v": "1"}]
    assert "tls-cipher-suites" in config["controlPlane"]["apiServer"]["extraArgs"]


def test_set_does_not_change_a_map_that_is_only_inherited(new):
    text = "nodes:\n- &pool {role: worker, name: a, kubeletArgs: {v: 1}}\n- {<<: *pool, name: b}\n"
    config = new(text, "--set", "nodes.b.kubeletArgs.v=2").json("show", "config")
    assert [entry["kubeletArgs"] for entry in config["nodes"][:2]] == [{"v": "1"}, {"v": "2"}]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (
            ["--set", "nodes.control-plane.replicas=2"],
            "--set: nodes.control-plane.replicas: 2 control-plane nodes cannot keep etcd's quorum",
        ),
        (["--set", "replicas"], "--set: a setting must have the form KEY=VALUE, but is 'replicas'"),
        (["--set", "nodes[0].replicas=3"], "--set: nodes[0].replicas: a key cannot hold an index"),
        (
            ["--set", "nodes.general.name=web"],
            "--set: nodes.general.name: an entry of nodes cannot be renamed from the command line",
        ),
        (["--set", "gitops.enigne=flux"], "--set: gitops.enigne: this key is unknown"),
        (["--engine", "fluxcd"], "--engine: gitops.engine: fluxcd is not one of the choices"),
        (["--config", "missing.yaml"], "missing.yaml: there is no such file"),
        (["--blueprint", "missing"], "--blueprint: there is no folder with files at missing"),
    ],
)
def test_a_bad_flag_is_named_and_nothing_is_written(tmp_path, flags, message):
    assert run("new-cluster", "demo", *flags, code=2).stderr.splitlines()[0] == message
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["../up", "/tmp/abs", ".", ""])
def test_a_name_is_never_a_path(tmp_path, name):
    assert run("new-cluster", name, code=2).stderr.startswith("NAME: name: ")
    assert list(tmp_path.iterdir()) == []


def test_a_folder_that_holds_anything_is_refused(tmp_path):
    (tmp_path / "demo").mkdir()
    (tmp_path / "demo" / ".notes").write_text("mine")
    assert "is not empty: it holds .notes" in run("new-cluster", "demo", code=2).stderr
    assert tree(tmp_path) == {"demo/.notes": b"mine"}


def test_a_fresh_clone_gets_the_commit_and_gives_the_address(tmp_path):
    git(tmp_path, "init", "--quiet", "--initial-branch", "master", "demo")
    git(tmp_path / "demo", "remote", "add", "origin", "git@git.example.com:platform/demo.git")
    run("new-cluster", "demo")
    assert git(tmp_path / "demo", "log", "--format=%D") == "HEAD -> main"
    assert git(tmp_path / "demo", "status", "--porcelain") == ""
    assert (
        Repo(tmp_path / "demo").load("cluster.yaml")["gitops"]["repoURL"]
        == "ssh://git@git.example.com/platform/demo.git"
    )


def test_an_origin_with_a_token_is_not_copied(tmp_path):
    git(tmp_path, "init", "--quiet", "demo")
    git(tmp_path / "demo", "remote", "add", "origin", "https://me:s3cret@git.example.com/demo.git")
    run("new-cluster", "demo")
    assert not any(b"s3cret" in content for content in tree(tmp_path / "demo").values())


def test_a_subfolder_of_a_repository_is_neither_initialised_nor_committed(tmp_path):
    git(tmp_path, "init", "--quiet")
    Repo(tmp_path).commit()
    result = run("new-cluster", "prod", "--output", "clusters/prod", "--repo-url", URL)
    repo = Repo(tmp_path / "clusters" / "prod")
    assert not (repo.root / ".git").exists()
    assert git(tmp_path, "status", "--porcelain") == "?? clusters/"
    assert repo.one("Application", "prod-root")["spec"]["source"]["path"] == "clusters/prod/rendered/gitops"
    assert f"to {tmp_path}/.github/workflows/prod.yaml" in result.stdout
    repo.run("validate")


@pytest.mark.parametrize(
    ("trunk", "is_clone", "followed"),
    [
        ("main", False, {"branch": "main"}),
        ("master", False, {"branch": "master"}),
        ("develop", True, {"branch": "develop"}),
        ("1.0.0", True, {"name": "refs/heads/1.0.0"}),
    ],
)
def test_a_cluster_added_on_a_topic_branch_follows_the_trunk(tmp_path, trunk, is_clone, followed):
    git(tmp_path, "init", "--quiet", "--initial-branch", trunk, "origin")
    top = Repo(tmp_path / "origin").commit().root
    if is_clone:
        git(tmp_path, "clone", "--quiet", "origin", "clone")
        top = tmp_path / "clone"
    git(top, "checkout", "--quiet", "-b", "add-prod")
    run("new-cluster", "prod", "--output", top / "prod", "--repo-url", URL, "--engine", "flux")
    assert Repo(top / "prod").one("GitRepository")["spec"]["ref"] == followed


@pytest.mark.parametrize(
    ("revision", "branch"),
    [("live", "live"), ("refs/heads/live", "live"), ("HEAD", "main"), ("v1.2.3", "main"), ("refs/tags/live", "main")],
)
def test_the_first_commit_is_on_the_branch_that_the_engine_follows(tmp_path, revision, branch):
    run("new-cluster", "demo", "--set", f"gitops.revision={revision}")
    assert git(tmp_path / "demo", "log", "--format=%D") == f"HEAD -> {branch}"


def test_files_that_a_config_names_come_along(tmp_path):
    source = Repo(tmp_path / "source")
    source.write("team/settings.yaml", "podSecurity: {enforce: restricted}").write("unrelated.yaml", "a: b")
    source.write("pods/etcd.yaml", "spec: {terminationGracePeriodSeconds: 60}")
    source.write(
        "c.yaml", (EXAMPLES / "minimal.yaml").read_text() + "overlays: [./team]\ncontrolPlane: {patches: [pods]}\n"
    )
    run("new-cluster", "--config", "source/c.yaml")
    assert {"team/settings.yaml", "pods/etcd.yaml"} == tree(tmp_path / "tiny").keys() & tree(source.root).keys()
    run("render", "--check", "tiny")


def test_a_folder_that_the_repository_around_it_ignores_is_one_of_its_own(tmp_path):
    git(tmp_path, "init", "--quiet")
    Repo(tmp_path).write(".gitignore", "/build/")
    run("new-cluster", "demo", "--output", "build/demo")
    assert git(tmp_path / "build/demo", "log", "--format=%s") == "Create the cluster demo"
    assert "path" not in Repo(tmp_path / "build/demo").load("cluster.yaml")["gitops"]


def test_a_value_that_is_empty_or_looks_like_a_comment_is_text(new):
    repo = new("", "--set", "controlPlane.scheduler.extraArgs.a=#fff", "--set", "controlPlane.scheduler.extraArgs.b=")
    assert repo.json("show", "config")["controlPlane"]["scheduler"]["extraArgs"] == {"a": "#fff", "b": ""}
