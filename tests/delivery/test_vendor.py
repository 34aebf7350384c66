import pytest

from support import charts
from support.repo import Repo, run, tree


@pytest.fixture
def server():
    with charts.serving() as started:
        started.charts = {
            "1.0.0": charts.web_chart(),
            "1.1.0": charts.web_chart("1.1.0", **{"values.yaml": "size: 2\n"}),
        }
        yield started


def with_web(new, repo_url, more=""):
    return new(f"addons: {{web: {{chart: web, repo: '{repo_url}', version: 1.0.0}}}}\n{more}", commit=True)


@pytest.mark.parametrize("kind", ["url", "oci"])
def test_a_reference_needs_no_network_and_vendoring_renders_it(new, server, kind):
    repo = with_web(new, getattr(server, kind))
    assert server.requests == []
    assert repo.json("validate")["unchecked"][-1] == "add-on web: the chart web 1.0.0 is not vendored"

    repo.run("vendor")

    assert tree(repo.root / "charts/web") == {name: text.encode() for name, text in charts.web_chart().items()}
    assert repo.load("gitops-gen.lock")["charts"]["web"]["digest"].startswith("sha256:")
    assert repo.one("Widget")["size"] == 1
    assert repo.one("Application", "demo-web")["spec"]["source"]["path"] == "rendered/workload/web"
    assert repo.json("plan")["level"] == "disruptive"
    server.requests.clear()
    assert repo.run("vendor").stdout.startswith("Up to date.")
    assert not any("web" in note for note in repo.json("validate")["unchecked"])
    assert server.requests == []


def test_a_new_version_and_a_removal(new, server):
    repo = with_web(new, server.url)
    repo.run("vendor")
    assert "charts/web holds web 1.0.0" in repo.set("addons.web.version=1.1.0").error()
    repo.run("vendor")
    assert repo.one("Widget")["size"] == 2
    assert not (repo.set("addons.web=null").render().root / "charts/web").exists()


def test_an_edited_chart_fails_its_digest_and_can_be_restored(new, server):
    repo = with_web(new, server.url)
    repo.run("vendor")
    before = tree(repo.root / "charts")
    assert (
        repo.write("charts/web/values.yaml", "size: 9")
        .error()
        .startswith("charts/web: this chart does not match its digest in the lock\n")
    )
    assert "charts/web/values.yaml: this file was edited by hand" in repo.error("vendor", code=1)
    repo.run("vendor", "--force")
    assert tree(repo.root / "charts") == before


def test_a_file_added_to_a_vendored_chart_is_named(new, server):
    repo = with_web(new, server.url)
    repo.run("vendor")
    repo.write("charts/web/templates/mine.yaml", "a: b")
    assert "charts/web/templates/mine.yaml: this file is not part of the chart" in repo.error("vendor", "--force")


def test_a_version_that_was_published_again_is_refused(new, server):
    repo = with_web(new, server.url)
    repo.run("vendor")
    server.charts["1.0.0"]["values.yaml"] = "size: 666\n"
    (repo.root / "charts/web/values.yaml").unlink()
    assert f"addons.web: the chart web 1.0.0 at {server.url} no longer matches the digest in the lock" in repo.error(
        "vendor", "--force", code=1
    )


def test_a_missing_version_and_an_unreachable_repository(new, server):
    repo = with_web(new, server.url).set("addons.web.version=7.0.0")
    assert f"addons.web: {server.url} has no chart web of version 7.0.0" in repo.error("vendor")
    server.shutdown()
    server.server_close()
    assert f"addons.web: Helm cannot pull web 7.0.0 from {server.url}\n  Helm says:" in repo.error("vendor", code=3)


def test_an_archive_cannot_write_outside_its_folder(new, server):
    server.charts["1.0.0"]["../../escaped"] = "x"
    assert "which is not a plain file" in with_web(new, server.url).error("vendor")


def test_new_cluster_vendors_only_what_crs_needs_and_says_so(server, tmp_path):
    remote = f"{{chart: web, repo: '{server.url}', version: 1.0.0"
    settings = ["--set", f"addons.web={remote}, delivery: crs}}", "--set", f"addons.other={remote}}}"]
    result = run("new-cluster", "demo", "--output", tmp_path / "demo", *settings)
    assert f"vendoring web 1.0.0 from {server.url}" in result.stderr
    assert server.requests.count("/web-1.0.0.tgz") == 1
    assert (tmp_path / "demo/charts/web").is_dir() and not (tmp_path / "demo/charts/other").exists()
    Repo(tmp_path / "demo").run("render", "--check")
