"""`gitops-gen set`."""

import codecs

import pytest

from support.repo import HEAD, URL, run, tree

TEXT = f"""\
# Ours.
{HEAD}kubernetesVersion: v1.34.3   # until March
gitops: {{repoURL: "{URL}"}}

nodes:
  # The big ones.
  - name: general
    role: worker
    replicas: 3
"""


@pytest.fixture
def repo(new):
    return new().write("cluster.yaml", TEXT).render()


def change(repo, *assignments, code=0):
    return run("set", *assignments, "--dir", repo.root, code=code)


def test_only_the_values_change(repo):
    before = tree(repo.root)
    assert "gitops-gen plan" in change(repo, "kubernetesVersion=v1.35.2", "nodes.general.replicas=5").stdout
    expected = TEXT.replace("v1.34.3", "v1.35.2").replace("replicas: 3", "replicas: 5")
    assert tree(repo.root) == before | {"cluster.yaml": expected.encode()}


def test_it_finds_the_repository_around_it_and_changes_nothing_the_second_time(repo, monkeypatch):
    monkeypatch.chdir(repo.root / "rendered")
    run("set", "overlays+=[dev]", "controlPlane.audit.enabled=true")
    after = repo.read("cluster.yaml")
    assert repo.json("show", "config")["overlays"] == ["dev"]
    assert "already" in run("set", "overlays+=[dev]", "controlPlane.audit.enabled=true").stdout
    assert repo.read("cluster.yaml") == after


@pytest.mark.parametrize(
    ("assignment", "said"),
    [
        ("nodes.general.replica=5", "Did you mean replicas?"),
        ("kubernetesVersion=soon", "set: kubernetesVersion:"),
        ("replicas", "must have the form KEY=VALUE"),
        ("addons.tas.values.replicas=many", "addons.tas.values.replicas"),
        ("gitops.repoURL=https://me:hunter2hunter2@git.example.com/a.git", "gitops.repoURL"),
    ],
)
def test_one_wrong_value_stops_all_of_them(repo, assignment, said):
    before = tree(repo.root)
    assert said in change(repo, "network.cni=calico", assignment, code=2).stderr
    assert tree(repo.root) == before


def test_a_file_with_two_mistakes_is_repaired_one_by_one(repo):
    repo.write("cluster.yaml", TEXT.replace("replicas: 3", "replicas: many").replace("v1.34.3", "soon"))
    assert "kubernetesVersion" in change(repo, "nodes.general.replicas=3").stderr
    change(repo, "kubernetesVersion=soon", code=2)
    change(repo, "kubernetesVersion=v1.34.3")
    repo.run("render", "--check")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    ],
)
def test_the_file_keeps_its_encoding_its_line_ends_and_its_mode(repo, save):
    file = repo.root / "cluster.yaml"
    file.write_bytes(save(TEXT))
    file.chmod(0o640)
    change(repo, "nodes.general.replicas=5")
    assert file.read_bytes() == save(TEXT.replace("replicas: 3", "replicas: 5"))
    assert file.stat().st_mode & 0o777 == 0o640
