"""`vendor` and `outdated` against repositories that want a login, do not answer, or serve another chart."""

import subprocess

import pytest

from gitops_gen.review.rig.servers import free_port
from support import charts
from support.programs import program
from support.registry import PASSWORD, USER, start_registry
from support.repo import tree


@pytest.fixture(autouse=True)
def helm(tmp_path, monkeypatch):
    """Helm, with settings of this test's own."""
    for name in ("HELM_CONFIG_HOME", "HELM_CACHE_HOME", "DOCKER_CONFIG"):
        monkeypatch.setenv(name, str(tmp_path / name))
    return lambda *words: subprocess.run(
        [program("helm"), *words], input=PASSWORD.encode(), check=True, capture_output=True
    )


@pytest.fixture
def server():
    with charts.serving() as started:
        started.charts = {version: charts.web_chart(version) for version in ("1.0.0", "1.9.0", "1.10.0", "2.0.0-rc.1")}
        yield started


def with_web(new, repo_url, *more):
    return new(
        f"addons: {{web: {{chart: web, repo: '{repo_url}', version: 1.0.0}}}}", *(f"--set={one}" for one in more)
    )


def latest(repo, code=0):
    return {one["addon"]: one["latest"] for one in repo.json("outdated", code=code)["charts"]}


@pytest.mark.parametrize("version", ["helm3", "helm4"])
def test_the_login_of_helm_repo_add_is_used_and_never_printed(new, server, helm, tmp_path, monkeypatch, version):
    monkeypatch.setenv("GITOPS_GEN_HELM", str(program(version)))
    server.login = f"{USER}:{PASSWORD}"
    repo = with_web(new, server.url)
    for command in ("vendor", "outdated"):
        assert f"Sign in with: helm repo add NAME {server.url} --username USER" in repo.error(command, code=3)

    helm("repo", "add", "corp", f"{server.url}/", "--username", USER, "--password-stdin")
    cached = tree(tmp_path / "HELM_CACHE_HOME/repository")
    server.charts["1.11.0"] = charts.web_chart("1.11.0")  # Helm's own copy of the index is now stale
    assert latest(repo) == {"web": "1.11.0"}
    repo.set("addons.web.version=1.11.0").run("vendor")
    assert repo.load("charts/web/Chart.yaml")["version"] == "1.11.0"
    assert tree(tmp_path / "HELM_CACHE_HOME/repository") == cached
    assert "has no chart web of version 1.2.3" in repo.set("addons.web.version=1.2.3").error("vendor")

    helm("repo", "add", "corp", server.url.replace("//", f"//{USER}:{PASSWORD}@"), "--force-update")
    repo.set("addons.web.version=1.9.0").run("vendor")
    server.login = "someone:else"
    for command in ("vendor", "outdated"):
        said = repo.set("addons.web.version=1.0.0").error(command, code=3)
        assert server.url in said
        assert PASSWORD not in said
    assert not any(PASSWORD.encode() in content for content in tree(repo.root).values())


@pytest.mark.charts
def test_the_login_of_a_real_registry_is_used(new, rig, helm, tmp_path):
    host = start_registry(rig, tmp_path, wants_login=True)
    login = ("registry", "login", host, "--plain-http", "--username", USER, "--password-stdin")
    helm(*login)
    for version in ("1.0.0", "1.10.0", "2.0.0-rc.1"):
        (tmp_path / "web.tgz").write_bytes(charts.archive(charts.web_chart(version)))
        helm("push", tmp_path / "web.tgz", f"oci://{host}/charts", "--plain-http")
    helm("registry", "logout", host)
    repo = with_web(new, f"oci://{host}/charts")
    for command in ("vendor", "outdated"):
        assert f"Sign in with: helm registry login {host}" in repo.error(command, code=3)

    helm(*login)
    assert latest(repo) == {"web": "1.10.0"}
    repo.run("vendor")
    assert repo.one("Widget")["size"] == 1
    assert "has no chart web of version 1.2.3" in repo.set("addons.web.version=1.2.3").error("vendor")


@pytest.mark.parametrize("scheme", ["http", "oci"])
def test_a_repository_that_does_not_answer_leaves_nothing_half_written(new, server, scheme):
    silent = f"{scheme}://127.0.0.1:{free_port()}/charts"
    repo = with_web(new, server.url, f"addons.zoo={{chart: zoo, repo: '{silent}', version: 1.0.0}}")
    said = repo.error("vendor", code=3)
    assert f"addons.zoo: Helm cannot pull zoo 1.0.0 from {silent}" in said
    assert said.endswith("Check the repository's address, the network and Helm's login.")
    assert latest(repo, code=3) == {"web": "1.10.0", "zoo": None}

    repo.run("vendor", "--only", "web")
    assert list(repo.load("gitops-gen.lock")["charts"].keys() & {"web", "zoo"}) == ["web"]
    repo.set("addons.web.version=1.9.0").run("vendor", "--update")
    assert repo.load("charts/web/Chart.yaml")["version"] == "1.9.0"
    assert "Choose from: web, zoo" in repo.error("vendor", "--only", "wbe")


@pytest.mark.parametrize("kind", ["url", "oci"])
@pytest.mark.parametrize("served", ["name: web, version: 1.0.1", "name: other, version: 1.0.0"])
def test_another_chart_than_was_asked_for_is_refused(new, server, kind, served):
    server.charts["1.0.0"]["Chart.yaml"] = f"{{apiVersion: v2, {served}}}"
    assert "in place of web 1.0.0" in with_web(new, getattr(server, kind)).error("vendor", code=3)


def test_a_mirror_is_asked_in_place_of_the_makers_and_changes_no_vendored_chart(new, server):
    repo = with_web(new, "https://charts.invalid", f"charts.mirror={server.url}")
    assert latest(repo) == {"web": "1.10.0"}
    repo.run("vendor")
    assert repo.set("charts=null").run("render").stdout == "Up to date.\n"


def test_outdated_also_compares_with_our_table(new, server):
    server.name, server.charts = "cert-manager", {"v1.20.0": {}}
    repo = new(f"kubernetesVersion: v1.32.13\naddons: {{cert-manager: {{repo: '{server.url}', version: v1.20.0}}}}")
    assert repo.run("outdated").stdout.splitlines() == [
        "ADD-ON        VERSION  RECOMMENDED  LATEST",
        "cert-manager  v1.20.0  v1.20.3      v1.20.0  outdated",
        "",
        "A newer version is known for 1 of 1 chart.",
    ]
    assert not repo.set("addons.cert-manager.version=null").json("outdated")["charts"][0]["outdated"]
