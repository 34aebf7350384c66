"""Links, names and lock entries cannot reach outside, and a bad lock has a way out."""

import json
import subprocess

import pytest

from gitops_gen.support import yamlio
from gitops_gen.support.digests import digest
from support.repo import git, tree

LOCK = "gitops-gen.lock"


@pytest.mark.parametrize(
    "name", ["../victim", "rendered/../../victim", "cluster.yaml", "rendered/.git/config", "{absolute}", "rendered//x"]
)
def test_a_lock_or_a_journal_cannot_name_what_we_never_write(new, tmp_path, name):
    repo, victim = new(), tmp_path / "victim"
    victim.write_text("mine")
    name = name.format(absolute=victim)
    entry = {name: digest((repo.root / name).read_bytes() if (repo.root / name).exists() else b"")}
    before = tree(tmp_path)
    data = repo.load(LOCK)
    repo.write(LOCK, yamlio.dump(data | {"files": data["files"] | entry}))
    assert "which gitops-gen never writes" in repo.error()
    repo.write(".gitops-gen/journal.json", json.dumps({name: list(entry.values())})).render("--force")
    assert tree(tmp_path) == before


@pytest.mark.parametrize(
    "link",
    ["rendered", "rendered/workload/tas", "rendered/workload/tas/deployment-tas.yaml", "charts", LOCK, ".gitops-gen"],
)
def test_nothing_is_written_or_deleted_through_a_link(new, tmp_path, link):
    repo, outside = new().set("addons.tas.enabled=false"), tmp_path / "outside"
    (repo.root / link).rename(outside) if (repo.root / link).exists() else outside.mkdir()
    (repo.root / link).symlink_to(outside)
    before = tree(tmp_path)
    assert "symbolic link" in repo.error("render", "--force")
    assert tree(tmp_path) == before


def test_an_objects_name_cannot_choose_its_folder(new):
    roles = (
        f"{{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {{name: '{name}'}}}}"
        for name in ("../../../x", "a:b", "a-b", "A-B", "n" * 300)
    )
    repo = new().write("resources/workload/a.yaml", "\n---\n".join(roles)).render()
    assert (
        len(repo.objects("workload/resources"))
        == len({path.name.lower() for path in repo.root.glob("rendered/workload/resources/clusterrole*")})
        == 5
    )


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: "",
        lambda text: text[: len(text) // 2] + "\n[",
        lambda text: text.replace("pools:\n-", "pools:"),
        lambda text: "\xff\0",
    ],
    ids=["empty", "cut", "wrong type", "binary"],
)
def test_a_damaged_lock_is_rebuilt(new, damage):
    repo = new()
    before = tree(repo.root)
    said = repo.write(LOCK, damage(repo.read(LOCK))).error()
    assert said.startswith("gitops-gen.lock: the lock is damaged: ") and said.endswith("gitops-gen render --force")
    assert tree(repo.render("--force").root) == before


def test_a_lost_lock_needs_no_force_while_the_files_match(new):
    repo = new()
    before = tree(repo.root)
    (repo.root / LOCK).unlink()
    assert tree(repo.render().root) == before


def test_a_merge_conflict(new):
    repo = new(
        "nodes: [{name: a, role: worker}]\n\n\n\nreview: {ci: none}\n\n\n\naddons: {prometheus: {values: {retention: 1d}}}",
        commit=True,
    )
    git(repo.root, "checkout", "--quiet", "-b", "other")
    repo.set("addons.prometheus.values.retention=3d", "addons.prometheus.values.replicas=2").render().commit()
    git(repo.root, "checkout", "--quiet", "main")
    repo.set("nodes.a=null").patch(
        "patches: [patch: '{kind: Deployment, metadata: {name: prometheus}, spec: {replicas: 3}}']"
    ).render().commit()
    with pytest.raises(subprocess.CalledProcessError):
        git(repo.root, "merge", "other")
    assert "the lock has a merge conflict" in repo.error()
    repo.render("--force").run("render", "--check")
    assert list(repo.load(LOCK)["retired"]) == ["a"]
    assert repo.one("Deployment", "prometheus")["spec"]["replicas"] == 3


def test_a_newer_format_is_refused_even_with_force(new):
    repo = new()
    repo.write(LOCK, repo.read(LOCK).replace("format: 1", "format: 2"))
    assert (
        repo.error("render", "--force")
        == "gitops-gen.lock: the lock has format 2, but this version of gitops-gen reads only format 1\n"
        "  Upgrade gitops-gen."
    )


def test_a_checkout_with_crlf_is_not_a_hand_edit(new):
    repo = new()
    for name, content in tree(repo.root).items():
        (repo.root / name).write_bytes(content.replace(b"\n", b"\r\n"))
    repo.run("render", "--check")
    assert repo.set("nodes.general=null").render().json("show", "config")["name"] == "demo"
    assert list(repo.load(LOCK)["retired"]) == ["general"]
