"""Batched, cached and single renders give the same bytes, and no cache serves what is stale."""

import os
import shutil
import subprocess

import pytest

from gitops_gen import pipeline
from gitops_gen.fleet.stamps import Stamp
from gitops_gen.render.patches import stage
from gitops_gen.spec.addons import turned_off
from gitops_gen.support import paths, yamlio
from gitops_gen.support.charts import Release, batch, render_all
from gitops_gen.support.charts.chart import bundled
from gitops_gen.support.charts.renderer import render_alone
from gitops_gen.support.programs.git_commit import first_commit
from support import charts
from support.edits.model import add, patch
from support.programs import program
from support.repo import EXAMPLES, EXECUTABLE, PROJECT, Repo, git, run, tree

BUNDLED = sorted(folder.name for folder in paths.CHARTS.iterdir())


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GITOPS_GEN_HELM", str(program("helm4")))
    monkeypatch.setenv("GITOPS_GEN_KUSTOMIZE", str(program("kustomize")))
    monkeypatch.setenv("GITOPS_GEN_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="module")
def helms():
    """They are found before a test sets GITOPS_GEN_HELM, which `program` would give for either version."""
    return {name: str(program(name)) for name in ("helm3", "helm4")}


@pytest.mark.parametrize("helm", ["helm3", "helm4"])
def test_a_batch_is_what_helm_gives_for_each(helms, cache, monkeypatch, helm):
    monkeypatch.setenv("GITOPS_GEN_HELM", helms[helm])
    for name in BUNDLED:
        variants = [{}, {"resources": {"limits": {"memory": "1Gi"}}}, {"imagePullSecrets": [{"name": "0644"}]}]
        releases = [Release(name, bundled(name), "somewhere", "v1.34.3", values) for values in variants]
        together = batch.render_together(releases)
        assert together == [render_alone(release).documents for release in releases]
        assert together[0] != together[1]


def test_a_null_or_a_failure_in_a_batch_is_rendered_alone(cache):
    variants = [{}, {"resources": {"limits": None}}, {"image": {"tag": None}}]
    releases = [Release("tas", bundled("tas"), "tas", "v1.34.3", values) for values in variants]
    assert render_all(releases) == list(map(render_alone, releases))
    assert [bool(rendering.failure) for rendering in render_all(releases)] == [False, False, True]


def write_fleet(folder, retention="1d"):
    clusters = [
        {
            "name": f"c{n}",
            "addons": {"prometheus": {"values": {"replicas": n + 1}}},
            "network": {"pods": f"10.{n}.0.0/16"},
        }
        for n in range(10)
    ]
    defaults = {"addons": {"prometheus": {"values": {"retention": retention}}}}
    Repo(folder).write(
        "fleet.yaml",
        yamlio.dump({"apiVersion": "gitops-gen/v1", "kind": "Fleet", "defaults": defaults, "clusters": clusters}),
    )
    return ["fleet", "render", folder / "fleet.yaml", "--no-git", "--output"]


def test_batched_cached_and_single_repositories_are_the_same_bytes(cache, tmp_path):
    command = write_fleet(tmp_path)
    subprocess.run([*EXECUTABLE, *command, tmp_path / "batched", "--jobs", "2"], check=True, capture_output=True)
    run(*command, tmp_path / "cached", "--jobs", "1")
    assert tree(tmp_path / "batched") == tree(tmp_path / "cached")
    for name in ("c0", "c7"):
        env = os.environ | {"GITOPS_GEN_CACHE": str(tmp_path / f"empty-{name}")}
        subprocess.run(
            [*EXECUTABLE, "render", "--check", tmp_path / "batched" / name], env=env, check=True, capture_output=True
        )


def test_one_start_of_kustomize_patches_many_clusters_and_a_wrong_patch_fails_only_its_own(tmp_path, monkeypatch):
    command, starts, build = [*write_fleet(tmp_path), tmp_path / "out", "--jobs", "1"], [], stage.build
    run(*command)
    clusters = [Repo(tmp_path / "out" / f"c{n}") for n in range(10)]
    for number, cluster in enumerate(clusters):
        cluster.write(*patch("Deployment", "tas", add("/spec/revisionHistoryLimit", number % 3)).popitem())
    monkeypatch.setattr(stage, "build", lambda *arguments: starts.append(1) or build(*arguments))
    assert (run(*command).stdout, len(starts)) == ("10 clusters: 10 updated.\n", 1)
    assert [one.one("Deployment", "tas")["spec"]["revisionHistoryLimit"] for one in clusters] == [0, 1, 2] * 3 + [0]
    clusters[4].run("render", "--check")
    for cluster, path in zip(clusters, ("/spec/minReadySeconds", "/no/such/field"), strict=False):
        cluster.write(*patch("Deployment", "tas", add(path, 1)).popitem())
    result = run(*command, code=2)
    assert result.stdout == "10 clusters: 1 failed, 8 unchanged, 1 updated. Failed: c1.\n"
    assert "patches/kustomization.yaml:4" in result.stderr


def test_an_unchanged_cluster_is_skipped_and_any_change_is_seen(cache, tmp_path, monkeypatch):
    command, begun, begin = [*write_fleet(tmp_path), tmp_path / "out", "--jobs", "1"], [], pipeline.begin
    run(*command)
    monkeypatch.setattr(pipeline, "begin", lambda root, *rest: begun.append(root.name) or begin(root, *rest))
    result = run(*command)
    assert (result.stdout, begun) == ("10 clusters: 10 unchanged.\n", [])
    assert "gitops.repoURL: not set" in result.stderr

    c = [Repo(tmp_path / "out" / f"c{n}") for n in range(10)]
    c[0].set("podSecurity.warn=restricted")
    c[1].patch("commonAnnotations: {a: b}")
    c[2].write("resources/workload/a.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}")
    (c[3].root / "rendered/nodes.md").unlink()
    edited = c[4].root / "rendered/workload/tas/deployment-tas.yaml"
    times = edited.stat()
    edited.write_text(edited.read_text().replace("replicas: 1", "replicas: 2"))
    os.utime(edited, ns=(times.st_atime_ns, times.st_mtime_ns))
    result = run(*command, code=1)
    assert result.stdout == "10 clusters: 1 failed, 5 unchanged, 4 updated. Failed: c4.\n"
    assert "gitops-gen fleet render --force" in result.stderr
    assert begun == ["c0", "c1", "c2", "c3", "c4"]
    write_fleet(tmp_path, "2d")
    assert run(*command, "--force").stdout == "10 clusters: 10 updated.\n"


def test_an_edit_during_a_render_does_not_pass_for_rendered(cache, tmp_path, monkeypatch):
    command, finish = [*write_fleet(tmp_path), tmp_path / "out", "--only", "c0"], pipeline.finish
    run(*command)
    write_fleet(tmp_path, "2d")
    with monkeypatch.context() as patched:
        patched.setattr(
            pipeline,
            "finish",
            lambda *arguments: Repo(tmp_path / "out/c0").set("podSecurity.warn=restricted") and finish(*arguments),
        )
        run(*command)
    assert run(*command).stdout == "1 cluster: 1 updated.\n"


def test_the_chart_cache_follows_the_chart_its_values_and_the_version(cache, new):
    template = "{apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {a: 'A {{ .Values.a }} {{ .Capabilities.KubeVersion }} {{ .Release.Namespace }}'}}"
    repo = charts.add_local(
        new(""), {"Chart.yaml": charts.web_chart()["Chart.yaml"], "values.yaml": "a: 1", "templates/a.yaml": template}
    )

    def rendered():
        return repo.render().one("ConfigMap", "web")["data"]["a"]

    assert rendered() == "A 1 v1.36.1 web"
    repo.write("web/templates/a.yaml", template.replace("'A", "'B"))
    assert rendered() == "B 1 v1.36.1 web"
    for setting, expected in (
        ("addons.web.values.a=2", "B 2 v1.36.1 web"),
        ("kubernetesVersion=v1.36.2", "B 2 v1.36.2 web"),
        ("addons.web.namespace=x", "B 2 v1.36.2 x"),
    ):
        repo.set(setting)
        assert rendered() == expected
    for entry in cache.glob("charts/*/*"):
        entry.write_bytes(entry.read_bytes().replace(b"B 2", b"C 3"))
    assert rendered() == "B 2 v1.36.2 x"


def chart_that_shows(expression):
    head = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}\n"
    template = head + "data:\n  shown: {{ " + expression + " | quote }}\n"
    return {"Chart.yaml": charts.web_chart()["Chart.yaml"], "templates/a.yaml": template}


def test_the_chart_cache_follows_the_helm_program(helms, cache, new, monkeypatch):
    repo, shown = charts.add_local(new(""), chart_that_shows(".Capabilities.HelmVersion.Version")), []
    for helm in ("helm4", "helm3"):
        monkeypatch.setenv("GITOPS_GEN_HELM", helms[helm])
        shown.append(repo.render().one("ConfigMap", "web")["data"]["shown"].partition(".")[0])
    assert shown == ["v4", "v3"]


def test_releases_that_differ_only_in_name_each_get_their_own_objects(cache, new):
    repo = charts.add_local(new(""), chart_that_shows(".Release.Name"))
    repo.set("addons.web.namespace=apps", "addons.shop={chart: ./web, namespace: apps}").render()
    for name in ("web", "shop"):
        assert repo.one("ConfigMap", folder=f"workload/{name}")["data"] == {"shown": name}


def test_clusters_of_one_batch_keep_their_own_namespaces(cache, tmp_path):
    namespaces = {"c0": "east", "c1": "west", "c2": "east", "c3": "west"}
    clusters = [
        {"name": name, "addons": {"prometheus": {"namespace": namespace, "values": {"retention": f"{days}d"}}}}
        for days, (name, namespace) in enumerate(namespaces.items(), 1)
    ]
    fleet = {"apiVersion": "gitops-gen/v1", "kind": "Fleet", "clusters": clusters}
    Repo(tmp_path).write("fleet.yaml", yamlio.dump(fleet))
    run("fleet", "render", tmp_path / "fleet.yaml", "--no-git", "--jobs", "1", "--output", tmp_path / "out")
    for name, namespace in namespaces.items():
        repo = Repo(tmp_path / "out" / name)
        assert repo.one("ServiceAccount", folder="workload/prometheus")["metadata"]["namespace"] == namespace


def test_a_cluster_is_not_skipped_once_gitops_gen_itself_has_changed(cache, tmp_path):
    tool = Repo(tmp_path / "tool")
    for folder in ("generator", "blueprints", "charts", "overlays"):
        shutil.copytree(PROJECT / folder, tool.root / folder)
    fleet = {"apiVersion": "gitops-gen/v1", "kind": "Fleet", "clusters": [{"name": "a"}]}
    Repo(tmp_path).write("fleet.yaml", yamlio.dump(fleet))
    command = [*EXECUTABLE, "fleet", "render", "fleet.yaml", "--no-git", "--jobs", "1", "--output", "out"]
    env = os.environ | {"PYTHONPATH": str(tool.root / "generator")}

    def summary():
        return subprocess.run(command, cwd=tmp_path, env=env, check=True, capture_output=True, text=True).stdout

    assert summary() == "1 cluster: 1 created.\n"
    for name, text in {
        "blueprints/rendered/more.txt.j2": "More.",
        "generator/gitops_gen/__init__.py": tool.read("generator/gitops_gen/__init__.py") + "__version__ = '99.0.0'",
    }.items():
        tool.write(name, text)
        assert summary() == "1 cluster: 1 updated.\n", name


def test_a_cache_that_cannot_be_written_costs_only_time(cache, new):
    cache.write_text("a file")
    new().run("render", "--check")


def test_plan_validate_and_check_skip_unchanged_clusters_and_say_the_same(cache, tmp_path, monkeypatch):
    where = [tmp_path / "fleet.yaml", "--output", tmp_path / "out", "--jobs", "1", "--only", "c[0-3]"]
    write_fleet(tmp_path)
    run("fleet", "render", *where)
    c = [Repo(tmp_path / "out" / f"c{n}") for n in range(4)]
    c[1].set("nodes.control-plane.replicas=3")
    c[2].set("review.accept=[stale]").render().commit()
    run("fleet", "render", *where)
    run("fleet", "validate", *where)
    c[0].set("podSecurity.warn=restricted")
    begun, begin = [], pipeline.begin
    monkeypatch.setattr(pipeline, "begin", lambda root, *rest: begun.append(root.name) or begin(root, *rest))
    for command, generated in ((["plan"], "c0 c1 c2"), (["validate"], "c0"), (["render", "--check"], "c0")):
        begun.clear()
        quick = run("fleet", *command, *where, "--format", "json", code=None)
        assert begun == generated.split()
        with monkeypatch.context() as patched:
            patched.setattr(Stamp, "recall", lambda *_: None)
            plain = run("fleet", *command, *where, "--format", "json", code=None)
        assert (quick.exit_code, quick.output) == (plain.exit_code, plain.output)


def test_the_packed_first_commit_is_the_one_that_git_commit_makes(new, monkeypatch):
    for who in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{who}_DATE", "2030-01-01T00:00:00+01:00")
    packed = new(commit=True)
    monkeypatch.setattr("gitops_gen.support.programs.git_commit._is_plain", lambda *_: False)
    plain = new(commit=True, folder="plain")
    assert [len([*repo.root.glob(".git/objects/pack/*.pack")]) for repo in (packed, plain)] == [1, 0]
    for question in (["rev-parse", "HEAD", "--symbolic-full-name", "HEAD"], ["diff-index", "HEAD"], ["fsck"]):
        assert git(packed.root, *question) == git(plain.root, *question)


@pytest.mark.parametrize("way", ["hook", "template", "signature", "filter"])
def test_the_first_commit_honours_the_users_git(new, tmp_path, monkeypatch, way):
    mine = Repo(tmp_path / "mine").write("attributes", "cluster.yaml filter=mine\n")
    signed = "echo '[GNUPG:] SIG_CREATED ' | sed 's/^/\\n/' >&2; echo signature"
    mine.write(
        "hooks/pre-commit", f"#!/bin/sh\ntouch {tmp_path}/ran\n" + {"filter": "cat", "signature": signed}.get(way, "")
    )
    (script := mine.root / "hooks/pre-commit").chmod(0o755)
    settings = {
        "hook": f"[core]\nhooksPath={script.parent}",
        "template": f"[init]\ntemplateDir={mine.root}",
        "signature": f"[commit]\ngpgSign=true\n[gpg]\nprogram={script}",
        "filter": f'[core]\nattributesFile={mine.root}/attributes\n[filter "mine"]\nclean={script}',
    }
    mine.write("settings", f"[user]\nname=Platform\nemail=platform@example.invalid\n{settings[way]}\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(mine.root / "settings"))
    assert git(new(commit=True).root, "log", "--format=%an %ce") == "Platform platform@example.invalid"
    assert (tmp_path / "ran").exists()


@pytest.mark.parametrize("attribute", ["filter=upper", "working-tree-encoding=ISO-8859-1", "ident"])
def test_the_first_commit_holds_a_file_only_as_git_converts_it(tmp_path, monkeypatch, attribute):
    text, settings = "é $Id: old $ secret\n", '[filter "upper"]\nclean=tr a-z A-Z\n'
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(Repo(tmp_path).write("settings", settings).root / "settings"))
    top = Repo(tmp_path / "top").write(".gitattributes", f"note {attribute}\n").write("note", text).root
    first_commit(top, "main", "First", [".gitattributes", "note"], [])
    assert git(top, "rev-parse", "HEAD:note") == git(top, "hash-object", "note")
    assert git(top, "hash-object", "--no-filters", "note") not in git(
        top, "cat-file", "--batch-check", "--batch-all-objects"
    )


def test_the_charts_for_renovate_are_those_of_each_cluster(new, monkeypatch):
    def made(label):
        cases = [[EXAMPLES / "aws.yaml"], [None], [None, "--set=network.cni=cilium"], [None, "--engine=flux"]]
        return [new(*case, folder=f"{label}{n}").read("renovate.json") for n, case in enumerate(cases)]

    remembered = made("a")
    monkeypatch.setattr("gitops_gen.scaffold.skeleton._turned_off", lambda spec: turned_off(spec.config, spec.context))
    assert remembered == made("b")
