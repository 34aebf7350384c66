import errno
import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from gitops_gen.support import yamlio
from support.programs import program
from support.repo import EXAMPLES, Repo, git, run, tree


class Fleet:
    def __init__(self, folder, count=3):
        self.file, self.output = folder / "fleet.yaml", folder / "out"
        self.data = {
            "apiVersion": "gitops-gen/v1",
            "kind": "Fleet",
            "defaults": {"kubernetesVersion": "v1.34.3", "nodes": [{"role": "control-plane", "replicas": 3}]},
        }
        self.data["clusters"] = [
            {"name": f"c{n}", "gitops": {"repoURL": f"https://git.example.com/c{n}.git"}} for n in range(count)
        ]

    def run(self, command, *flags, code=0):
        self.file.write_text(yamlio.dump(self.data))
        return run("fleet", command, self.file.name, "--output", self.output, *flags, code=code)

    def states(self, *flags, code=0):
        return {
            one["name"]: one["state"]
            for one in json.loads(self.run("render", "--format", "json", *flags, code=code).stdout)["clusters"]
        }

    def __getitem__(self, name):
        return Repo(self.output / name)


@pytest.fixture
def fleet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Fleet(tmp_path)


def test_the_example_gives_self_contained_repositories(tmp_path, crds):
    arguments = [EXAMPLES / "fleet.yaml", "--output", tmp_path]
    assert run("fleet", "render", *arguments).stdout == "2 clusters: 2 created.\n"
    one, two = Repo(tmp_path / "edge-1"), Repo(tmp_path / "edge-2")
    assert [(repo.machines.version, repo.machines.groups["general"].size.max) for repo in (one, two)] == [
        ("v1.35.5", 1),
        ("v1.34.3", 3),
    ]
    for repo in (one, two):
        assert (git(repo.root, "status", "--porcelain"), repo.json("plan")["level"]) == ("", "none")
        repo.run("render", "--check")
    assert run("fleet", "validate", *arguments).stdout == "2 clusters: 2 valid.\n"
    built = subprocess.run([program("kubectl"), "kustomize", tmp_path], capture_output=True, check=True).stdout
    assert [obj["metadata"]["name"] for obj in yamlio.load_all(built) if obj["kind"] == "Application"] == [
        "edge-1-root",
        "edge-2-root",
    ]


def test_a_repositorys_own_settings_and_patches_stay_on_top(fleet):
    fleet.run("render", "--no-git")
    own = (
        fleet["c1"].set("nodes.control-plane.replicas=5").patch("commonAnnotations: {mine: here}").read("cluster.yaml")
    )
    fleet.data["defaults"] |= {"kubernetesVersion": "v1.34.8"}
    assert set(fleet.states("--no-git").values()) == {"updated"}
    machines = fleet["c1"].machines
    assert (machines.version, machines.control_plane.size.max, machines.cluster["metadata"]["annotations"]["mine"]) == (
        "v1.34.8",
        5,
        "here",
    )
    assert fleet["c1"].read("cluster.yaml") == own
    assert fleet["c1"].json("show", "config", "--origins")["kubernetesVersion"]["origin"].startswith("inherited.yaml:")


def test_an_edit_of_inherited_yaml_is_not_lost(fleet):
    fleet.run("render")
    repo = fleet["c0"]
    repo.write("inherited.yaml", repo.read("inherited.yaml").replace("replicas: 3", "replicas: 5")).render()
    assert "c0: inherited.yaml: this file was edited by hand" in fleet.run("render", code=1).stderr
    fleet.run("render", "--force")
    assert "replicas: 5" in repo.read(".gitops-gen/overwritten-1/inherited.yaml")


def test_values_keep_their_meaning_in_inherited_yaml(fleet):
    fleet.file.write_text("""
apiVersion: gitops-gen/v1
kind: Fleet
defaults:
  podSecurity:
  controlPlane: {apiServer: {extraArgs: {--a: 0644, b: no, c: 1.30, d: "x: y", tls-cipher-suites: null}}}
  addons: {far: {chart: "oci://example.com/far", version: 1.0.0, values: {mode: 0644, text: "0644", gone: ~}}}
clusters: [name: a]
""")
    run("fleet", "render", fleet.file, "--output", fleet.output, "--no-git")
    config = fleet["a"].json("show", "config")
    assert config["controlPlane"]["apiServer"]["extraArgs"] == {
        "a": "0644",
        "b": "no",
        "c": "1.30",
        "d": "x: y",
        "tls-min-version": "VersionTLS12",
    }
    assert config["addons"]["far"]["values"] == {"mode": 420, "text": "0644", "gone": None}
    fleet["a"].run("render", "--check")


def test_files_that_the_fleet_names_are_copied_in_and_kept_current(fleet, tmp_path):
    shared = Repo(tmp_path).write("team/settings.yaml", "podSecurity: {warn: restricted}")
    fleet.data["defaults"]["overlays"] = ["./team"]
    fleet.run("render")
    shared.write("team/settings.yaml", "podSecurity: {warn: privileged}")
    before = tree(fleet.output)
    assert "3 clusters: replaces 3 control-plane machines" in fleet.run("plan").stdout
    assert tree(fleet.output) == before
    fleet.run("render")
    assert fleet["c0"].json("show", "config")["podSecurity"]["warn"] == "privileged"
    fleet["c0"].run("render", "--check")
    del fleet.data["defaults"]["overlays"]
    fleet.run("render")
    assert not (fleet.output / "c0/inherited").exists()


def test_a_plan_groups_equal_consequences_and_names_the_exceptions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fleet = Fleet(tmp_path, 9)
    fleet.run("render")
    fleet.data["defaults"]["kubernetesVersion"] = "v1.35.5"
    fleet.data["clusters"][3]["kubernetesVersion"] = "v1.34.3"
    fleet.data["clusters"][5]["kubernetesVersion"] = "v1.33.7"
    changes, _, notes = fleet.run("plan", code=1).stdout.partition("\nLook at:\n")
    assert "  in all but c3, c5: CoreDNS stays" in notes
    assert notes.endswith("\n9 clusters: 9 planned.\n")
    assert changes.splitlines()[2:] == [
        "blocked      1 cluster: cannot be downgraded, because Cluster API refuses a lower version "
        "once the higher one has synced; go ahead only if the higher version has never synced",
        "               kubernetesVersion v1.34.3 -> v1.33.7",
        "               to make this change anyway, add kubernetesVersion:v1.33.7 to review.accept",
        "               in c5",
        "disruptive   control plane in each of 7 clusters: replaces 3 control-plane machines",
        "               kubernetesVersion v1.34.3 -> v1.35.5",
        "               in all but c3, c5",
        "No changes in 1 cluster.",
    ]
    plan = json.loads(
        fleet.run("plan", "--only", "c[0-2]", "--format", "json", "--fail-on", "disruptive", code=1).stdout
    )
    assert (plan["level"], plan["changes"][0]["clusters"]) == ("disruptive", ["c0", "c1", "c2"])
    assert "| **disruptive** | 1: all |" in fleet.run("plan", "--only", "c0", "--format", "markdown").stdout


def test_one_bad_cluster_stops_no_other(fleet):
    fleet.data["clusters"][1]["network"] = {"cni": "calcio"}
    fleet.data["clusters"] += [{"name": "../up"}, {"name": "lost", "groups": ["nowhere"]}]
    result = fleet.run("render", "--no-git", code=2)
    assert result.stdout == "5 clusters: 2 created, 3 failed. Failed: ../up, c1, lost.\n"
    line = fleet.file.read_text().splitlines().index("    cni: calcio") + 1
    assert (
        f"c1: fleet.yaml:{line}:5: clusters[1].network.cni: calcio is not one of the choices\n  Did you mean calico?"
        in result.stderr
    )
    assert sorted(path.name for path in fleet.output.iterdir()) == ["c0", "c2", "kustomization.yaml"]
    fleet.data["clusters"][1:] = fleet.data["clusters"][2:3]
    fleet["c2"].write("rendered/nodes.md", "mine")
    assert "1 failed, 1 valid" in fleet.run("validate", code=1).stdout


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda data: data["clusters"][2].update(name="c0"),
            "clusters[2].name: there is already a cluster called c0, on line 4",
        ),
        (
            lambda data: data["clusters"][2]["gitops"].update(repoURL="ssh://git@git.example.com/C0"),
            "clusters[2]: the clusters c2 and c0 have the same repository URL and path",
        ),
        (lambda data: data.update(default={}), "default: this key is unknown\n  Did you mean defaults?"),
        (lambda data: data.update(kind="ClusterConfig"), "the kind must be Fleet, but is ClusterConfig"),
        (lambda data: data["defaults"].update(name="a"), "defaults.name: only an entry of clusters can set this key"),
        (
            lambda data: data.update(clusters=[{"name": f"c{n}"} for n in range(10_001)]),
            "10,001 clusters, which is over the limit of 10,000",
        ),
    ],
)
def test_a_fault_of_the_whole_file_writes_nothing(fleet, change, message):
    change(fleet.data)
    assert message in fleet.run("render", code=2).stderr
    assert not fleet.output.exists()


def test_a_fleet_in_one_repository(fleet, tmp_path):
    git(tmp_path, "init", "--quiet")
    fleet.data["defaults"]["gitops"] = {"repoURL": "https://git.example.com/all.git"}
    fleet.data["clusters"] = [
        {"name": "a"},
        {"name": "b"},
        {"name": "apart", "gitops": {"repoURL": "https://git.example.com/apart.git"}},
    ]
    fleet.run("render")
    paths = {
        name: fleet[name].one("Application", f"{name}-root")["spec"]["source"]["path"] for name in ("a", "b", "apart")
    }
    assert paths == {"a": "out/a/rendered/gitops", "b": "out/b/rendered/gitops", "apart": "rendered/gitops"}
    assert [path.parent.name for path in fleet.output.glob("*/.git")] == ["apart"]
    Repo(tmp_path).commit()
    assert "No changes in 3 clusters." in fleet.run("plan").stdout


def test_a_dropped_cluster_is_reported_and_never_deleted(fleet):
    fleet.run("render", "--no-git")
    before = tree(fleet.output / "c2")
    fleet.data["clusters"].pop()
    assert "warning: c2: no longer in the fleet file" in fleet.run("render", "--no-git").stderr
    assert tree(fleet.output / "c2") == before
    assert "c2" not in (fleet.output / "kustomization.yaml").read_text()


def test_shards_and_only_split_the_fleet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fleet = Fleet(tmp_path, 7)
    parts = [fleet.states("--no-git", "--shard", f"{n}/3") for n in (1, 2, 3)]
    assert sorted(name for part in parts for name in part) == [f"c{n}" for n in range(7)] and all(parts)
    assert (fleet.output / "kustomization.yaml").read_text().count("/rendered/bootstrap") == 7
    assert list(fleet.states("--no-git", "--only", "c[12]")) == ["c1", "c2"]
    assert "no cluster matches d*" in fleet.run("render", "--only", "d*", code=2).stderr
    assert "I from 1 to N" in fleet.run("render", "--shard", "0/3", code=2).stderr


def test_force_keeps_a_copy_of_each_hand_edit_and_says_where(fleet):
    fleet.run("render", "--no-git")
    output = Repo(fleet.output).write("kustomization.yaml", "resources: [mine]").write("c1/rendered/nodes.md", "mine")
    said = fleet.run("render", "--no-git", "--force").stderr
    first, second = (Path(folder) for folder in re.findall(r"hand-edited files are in (.+)", said))
    assert tree(first) == {"rendered/nodes.md": b"mine"}
    assert tree(second) == {"kustomization.yaml": b"resources: [mine]"}
    assert "c1/rendered/bootstrap" in output.read("kustomization.yaml")


def test_a_failed_write_of_the_fleets_own_file_names_its_folder(fleet, monkeypatch):
    fleet.run("render", "--no-git", "--only", "c0")
    before, replace = Repo(fleet.output).read("kustomization.yaml"), os.replace

    def full(source, target):
        if str(target) == f"{fleet.output}/kustomization.yaml":
            raise OSError(errno.ENOSPC, "No space left on device")
        replace(source, target)

    monkeypatch.setattr(os, "replace", full)
    assert fleet.run("render", "--no-git", code=3).stderr.splitlines()[-2:] == [
        f"gitops-gen cannot write to {fleet.output}: No space left on device",
        "  Nothing was changed. Fix the cause, and run the command again.",
    ]
    assert Repo(fleet.output).read("kustomization.yaml") == before


def test_folders_and_files_that_are_not_ours_are_left_alone(fleet, tmp_path):
    fleet["c0"].write("notes", "mine")
    Repo(fleet.output).write("kustomization.yaml", "resources: [mine]")
    (tmp_path / "elsewhere").mkdir()
    (fleet.output / "c1").symlink_to(tmp_path / "elsewhere")
    said = fleet.run("render", "--no-git", code=None).stderr
    assert all(
        text in said
        for text in (
            "is not empty: it holds notes",
            "is a symbolic link",
            "this file differs from what gitops-gen writes",
        )
    )
    assert (
        list(tree(fleet.output / "c0")),
        tree(tmp_path / "elsewhere"),
        Repo(fleet.output).read("kustomization.yaml"),
    ) == (["notes"], {}, "resources: [mine]")
