"""Inputs that are too large, not UTF-8, of the wrong shape, or named like something of Python's."""

import io
import os
import sys
import tarfile

import pytest

from gitops_gen.errors import InputError
from gitops_gen.support import yamlio
from gitops_gen.support.charts.chart import read_archive
from support.repo import Repo, run

CHART = "{apiVersion: v2, name: own, version: 1.0.0}"
CONFIG_MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: own}\n"
BLOWN_UP = f"a: &a {'x' * 100_000}\nb: &b [{'*a, ' * 20}]\nc: [{'*b, ' * 20}]\n"
LATIN_1 = os.fsdecode(b"caf\xe9")
any_name = pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse a name that is not UTF-8")


@pytest.fixture
def repo(new):
    return new().write("own/Chart.yaml", CHART).set("addons.own.chart=./own")


@pytest.mark.parametrize("name", ["resources/workload/a.yaml", "own/values.yaml", "own/crds/a.yaml", "patches/a.yaml"])
def test_aliases_to_long_text_are_limited_in_any_file(repo, name):
    repo.write(name, BLOWN_UP)
    if name.startswith("patches/"):
        repo.patch("resources: [a.yaml]")
    assert f"{name}:3:33: the YAML aliases expand past the limit of 16 MiB of text" in repo.error()


@pytest.mark.parametrize("read", [yamlio.load_all, yamlio.read_documents])
@pytest.mark.parametrize("anchored", ["TEXT", "{? TEXT : b}", "[[TEXT]]"])
def test_the_limit_counts_the_bytes_of_keys_and_values(read, anchored):
    head = f"- &a {anchored}\n".replace("TEXT", "é" * 500_000)
    assert read(head + "- *a\n" * 16, "a.yaml")
    with pytest.raises(InputError, match=r"a\.yaml:18:3: the YAML aliases expand"):
        read(head + "- *a\n" * 17, "a.yaml")


def test_the_last_of_two_equal_keys_wins_in_a_chart_with_aliases(repo):
    repo.write("own/templates/a.yaml", CONFIG_MAP + "data: {a: b, a: &c c, d: *c}").render()
    assert repo.one("ConfigMap", "own")["data"] == {"a": "c", "d": "c"}


def test_a_crd_that_is_not_utf8(repo):
    repo.write("own/crds/a.yaml", "")
    (repo.root / "own/crds/a.yaml").write_bytes(b"# \xa9\n" + CONFIG_MAP.encode())
    assert "addons.own: own/crds/a.yaml renders something that is not UTF-8 text" in repo.error()


@any_name
@pytest.mark.parametrize("name", ["own/templates/%s.yaml", "own/%s/a.txt", "blueprint/management/%s.yaml.j2"])
def test_a_name_that_is_not_utf8(repo, name):
    said = repo.write(name % LATIN_1, CONFIG_MAP).error()
    assert said == name % "caf\\xe9" + ": this path is not UTF-8\n  Rename the file or its folder."


@any_name
def test_such_a_name_is_fine_where_it_is_never_written_down(repo):
    assert repo.write(f"resources/workload/{LATIN_1}.yaml", CONFIG_MAP).render().one("ConfigMap", "own")


@pytest.mark.parametrize("flags", [("--repo-url", f"https://{LATIN_1}"), ("--set", f"provider.spec.{LATIN_1}=a")])
def test_an_argument_that_is_not_utf8(tmp_path, flags):
    said = run("new-cluster", "demo", "--output", tmp_path / "demo", *flags, code=2).stderr
    assert said.startswith(flags[0])
    assert "this setting is not UTF-8 text" in said


def test_such_a_name_in_an_archive(tmp_path):
    with tarfile.open(tmp_path / "own.tgz", "w:gz") as archive:
        archive.addfile(tarfile.TarInfo(f"own/{LATIN_1}"), io.BytesIO())
    with pytest.raises(InputError, match="this path is not UTF-8"):
        read_archive(tmp_path / "own.tgz")


@any_name
def test_such_a_name_in_a_fleets_overlay_or_on_the_way_to_a_repository(new, tmp_path):
    fleet = "{apiVersion: gitops-gen/v1, kind: Fleet, clusters: [{name: a, overlays: [./o]}]}"
    Repo(tmp_path).write("fleet.yaml", fleet).write("o/settings.yaml", "{}").write(f"o/{LATIN_1}", "")
    inside = new(commit=True).root / LATIN_1
    for arguments in (
        ["fleet", "render", "fleet.yaml", "--output", "out"],
        ["fleet", "render", "fleet.yaml", "--output", inside],
        ["new-cluster", "other", "--output", inside],
    ):
        assert "this path is not UTF-8" in run(*arguments, code=2).stderr


@pytest.mark.parametrize("word", ["items", "values", "get", "keys"])
def test_a_name_may_be_that_of_a_maps_method(new, word):
    text = """
    nodes: [{role: control-plane}, {name: NAME, role: worker}]
    controlPlane: {scheduler: {configuration: {NAME: a}}}
    telemetry:
      metrics: {NAME: {query: up}}
      policies: {NAME: {deschedule: [NAME > 1]}}
      scrapeJobs: {NAME: {port: 80}}
    cells: {NAME: {pools: [NAME]}}
    addons: {NAME: {chart: a, repo: "https://charts.example.com", version: 1.0.0}}
    """
    odd, usual = (new(text.replace("NAME", name), folder=name) for name in (word, "usual"))
    assert odd.one("TASPolicy", word)
    assert sorted(one["kind"] for one in odd.objects()) == sorted(one["kind"] for one in usual.objects())


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ("controlPlane.scheduler.configuration.extenders={urlPrefix: a}", "extenders: the value must be a list"),
        ("controlPlane.scheduler.configuration.extenders=a", "extenders: the value must be a list"),
        ("controlPlane.scheduler.configuration.extenders=[a]", "extenders[0]: an extender must be a map"),
        ("addons.prometheus-adapter.values.tls=a", "addons.prometheus-adapter.values.tls: "),
    ],
)
def test_a_free_form_value_of_the_wrong_shape_is_reported_at_its_line(new, setting, said):
    error = new().set(setting).error()
    assert error.startswith("cluster.yaml:")
    assert said in error
