"""A team's standards in one place: overlays and blueprints from git, and what a fleet carries."""

import json
import shutil

import pytest

from gitops_gen.support import yamlio
from support import charts
from support.repo import URL, Repo, git, run, tree

NOTE = "{apiVersion: v1, kind: ConfigMap, metadata: {name: note, namespace: default}, data: {by: WHO}}"


class Standards(Repo):
    def release(self, tag, pods):
        self.write("overlays/team/settings.yaml", f"nodeDefaults: {{kubeletArgs: {{max-pods: '{pods}'}}}}\n")
        self.write("blueprint/addons/team/addon.yaml.j2", "namespace: default\n")
        self.write("blueprint/addons/team/note.yaml.j2", NOTE.replace("WHO", tag))
        git(self.commit().root, "tag", "--force", "--annotate", "--message", tag, tag)
        return self

    def source(self, path, ref="v1.0.0"):
        return {"git": self.root.as_uri(), "ref": ref, "path": path}

    def keys(self, ref="v1.0.0"):
        return {"overlays": [self.source("overlays/team", ref)], "blueprint": self.source("blueprint", ref)}

    def settings(self, ref="v1.0.0"):
        return [f"{key}={json.dumps(value)}" for key, value in self.keys(ref).items()]


@pytest.fixture
def standards(tmp_path):
    git(tmp_path, "init", "--quiet", "standards")
    return Standards(tmp_path / "standards").release("v1.0.0", 50)


def in_effect(repo):
    flags = repo.machines.control_plane.kubeadm["initConfiguration"]["nodeRegistration"]["kubeletExtraArgs"]
    return next(one["value"] for one in flags if one["name"] == "max-pods"), repo.one("ConfigMap", "note")["data"]["by"]


def test_vendor_copies_and_pins_and_a_render_then_needs_no_network(new, standards):
    repo = new(commit=True)
    run("set", *standards.settings(), "--dir", repo.root)
    assert "Run: gitops-gen vendor" in repo.error()
    repo.run("vendor")
    assert in_effect(repo) == ("50", "v1.0.0")
    assert {pin["commit"] for pin in repo.load("gitops-gen.lock")["sources"].values()} == {
        git(standards.root, "rev-parse", "HEAD")
    }
    shutil.rmtree(standards.root)
    git(repo.commit().root.parent, "clone", "--quiet", "--config=core.autocrlf=true", "demo", "clone")
    Repo(repo.root.parent / "clone").run("render", "--check")
    repo.run("vendor")
    assert not (repo.set("overlays=[]", "blueprint=null").render().root / "vendored").exists()


def test_outdated_sees_a_newer_tag_and_vendor_takes_it(new, standards):
    repo = new(yamlio.dump(standards.keys()), commit=True)
    assert git(repo.root, "status", "--porcelain") == ""
    standards.release("v1.9.0", 55).release("v1.10.0", 60).release("v2.0.0-rc.1", 70).release("other-v3.0.0", 80)
    assert [(one["latest"], one["outdated"]) for one in repo.json("outdated")["sources"]] == [("v1.10.0", True)] * 2
    assert "the tag v1.10.0 of" in repo.set(*standards.settings("v1.10.0")).error()
    repo.run("vendor")
    assert (in_effect(repo), repo.json("plan")["level"]) == (("60", "v1.10.0"), "disruptive")
    assert not any(one["outdated"] for one in repo.json("outdated")["sources"])


def test_the_own_blueprint_lies_over_the_shared_one(new, standards):
    repo = new(yamlio.dump(standards.keys())).write("blueprint/addons/team/note.yaml.j2", NOTE.replace("WHO", "me"))
    assert in_effect(repo.render())[1] == "me"


def test_an_edited_copy_is_refused_and_restored_and_a_moved_tag_is_noticed(new, standards):
    repo, name = new(yamlio.dump(standards.keys())), "vendored/blueprint/addons/team/addon.yaml.j2"
    before = tree(repo.root)
    assert repo.write(name, "namespace: other\n").error().startswith(name)
    repo.error("vendor", code=1)
    repo.run("vendor", "--force")
    assert {key: value for key, value in tree(repo.root).items() if not key.startswith(".gitops-gen/")} == before
    standards.release("v1.0.0", 99)
    assert "the tag v1.0.0 has moved" in repo.write(name, "{}").error("vendor", "--force", code=1)


@pytest.mark.parametrize(
    ("change", "code", "words"),
    [
        ({"ref": "v1.0.1"}, 2, "Did you mean v1.0.0"),
        ({"ref": "--upload-pack=x"}, 2, "must be the name of a tag"),
        ({"ref": None}, 2, "ref"),
        ({"path": "overlays/none"}, 2, "does not exist"),
        ({"path": "blueprint"}, 2, "has no settings.yaml"),
        ({"path": "../up"}, 2, "must be a folder inside"),
        ({"git": "--upload-pack=x"}, 2, "must be the URL"),
        ({"git": "https://user:marmalade@git.example.com/a.git"}, 2, "holds a credential"),
        ({"git": "file:///nowhere/at/all"}, 3, "cannot read file:///nowhere/at/all"),
    ],
)
def test_a_bad_source_is_named_at_its_line_and_nothing_is_written(new, standards, change, code, words):
    repo = new().set(f"overlays=[{json.dumps(standards.source('overlays/team') | change)}]")
    said = repo.error("vendor", code=code)
    assert ("cluster.yaml:" in said, words in said, "marmalade" in said) == (True, True, False), said


def test_a_link_in_a_source_is_refused(new, standards):
    (standards.root / "overlays/team/link.yaml").symlink_to("/etc/hostname")
    assert "has a link" in new().set(*standards.release("v2.0.0", 1).settings("v2.0.0")).error("vendor")


def fleet_of(folder, defaults):
    clusters = [{"name": name, "gitops": {"repoURL": f"{URL}/{name}"}} for name in "abcdefgh"]
    Repo(folder).write(
        "fleet.yaml",
        yamlio.dump({"apiVersion": "gitops-gen/v1", "kind": "Fleet", "defaults": defaults, "clusters": clusters}),
    )
    return [folder / "fleet.yaml", "--output", folder / "out"]


def test_a_fleet_carries_a_blueprint_and_resources(tmp_path, standards):
    standards.write("common/workload/more.yaml", NOTE.replace("note", "more"))
    where = fleet_of(
        standards.root, {"blueprint": "./blueprint", "resources": ["common"], "overlays": ["./overlays/team"]}
    )
    run("fleet", "render", *where, "--only", "a")
    git(tmp_path, "clone", "--quiet", standards.root / "out/a", "clone")
    clone = Repo(tmp_path / "clone")
    clone.run("render", "--check")
    assert (in_effect(clone), bool(clone.one("ConfigMap", "more"))) == (("50", "v1.0.0"), True)
    standards.write("blueprint/addons/team/note.yaml.j2", "a: 1\nb: {{ nothing }}\n")
    assert "inherited/blueprint/addons/team/note.yaml.j2:2" in run("fleet", "plan", *where, "--only=a", code=2).stderr


def test_fleet_vendor_downloads_each_chart_and_folder_once(tmp_path, standards):
    with charts.serving() as server:
        server.charts = {
            "1.0.0": {
                "Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0}",
                "templates/a.yaml": NOTE.replace("note", "web"),
            }
        }
        where = fleet_of(
            tmp_path, standards.keys() | {"addons": {"web": {"chart": "web", "repo": server.url, "version": "1.0.0"}}}
        )
        done = run("fleet", "vendor", *where, "--no-git")
    assert (done.stdout, done.stderr.count("vendoring")) == ("8 clusters: 8 created.\n", 3)
    assert (in_effect(last := Repo(tmp_path / "out/h")), bool(last.one("ConfigMap", "web"))) == (("50", "v1.0.0"), True)
    assert "vendoring" not in run("fleet", "vendor", *where, "--no-git").stderr
    run("fleet", "render", *where, "--check")
