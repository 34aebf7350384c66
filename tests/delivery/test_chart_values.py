"""`valuesFiles`, `valuesFrom` and `secretRef`."""

import pytest

from support import charts
from support.repo import HEAD, Repo, run

SHOP = "addons: {shop: {chart: shop, repo: 'https://charts.example.com', version: 1.0.0}}"
FLUX = f"gitops: {{engine: flux}}\n{SHOP}"


def test_a_later_file_wins_and_values_win_over_all(new):
    repo = new(FLUX, commit=True)
    repo.write("values/a.yaml", "a: 1\nb: {c: 1, d: 1, gone: 1}\nlist: [1]\ntext: '${gitops-gen:name}'\nmode: '0644'")
    repo.write("values/b.yaml", "\ufeffb: {c: 2, gone: null}\r\nlist: [2]\r\n").write(
        "values/c.yaml", "# nothing yet\n"
    )
    repo.set("addons.shop.valuesFiles=[values/a.yaml, ./values/b.yaml, values/c.yaml]", "addons.shop.values.b.d=3")
    assert repo.render().one("HelmRelease", "shop")["spec"]["values"] == {
        "a": 1,
        "b": {"c": 2, "d": 3, "gone": None},
        "list": [2],
        "text": "${gitops-gen:name}",
        "mode": "0644",
    }
    assert "b.c: 2" in next(
        line for line in repo.run("show", "config", "--origins").stdout.splitlines() if "b.yaml:1" in line
    )
    (change,) = repo.commit().write("values/c.yaml", "a: 2").json("plan")["changes"]
    assert (change["subject"], change["effect"]) == ("add-on shop", "gets new values")


def test_a_new_repository_and_a_fleet_take_the_files_along(tmp_path, new):
    (tmp_path / "shop.yaml").write_text("size: 7\n")
    keys = "addons: {shop: {chart: shop, repo: 'https://charts.example.com', version: 1.0.0, valuesFiles: [shop.yaml]}}"
    assert new(f"gitops: {{engine: flux}}\n{keys}").one("HelmRelease", "shop")["spec"]["values"] == {"size": 7}

    head = HEAD.replace("ClusterConfig\nname: demo", "Fleet")
    (tmp_path / "fleet.yaml").write_text(
        f"{head}defaults: {{gitops: {{engine: flux}}, {keys}}}\nclusters: [{{name: one}}]"
    )
    for size in (7, 8):
        (tmp_path / "shop.yaml").write_text(f"size: {size}\n")
        run("fleet", "render", tmp_path / "fleet.yaml", "--output", tmp_path / "out", "--no-git", "--jobs", "1")
        assert Repo(tmp_path / "out/one").one("HelmRelease", "shop")["spec"]["values"] == {"size": size}


def test_flux_gets_the_secrets_and_plan_sees_each_change(new, crds):
    repo = new(FLUX, commit=True)
    repo.set("addons.shop.valuesFrom=[{secret: {name: shop}}, {secret: {name: shop, key: more.yaml}}]")
    assert [change["effect"] for change in repo.json("plan")["changes"]] == ["gets new values"]
    repo.render().commit().set("addons.shop.secretRef=login")
    assert "login" in repo.run("plan").stdout

    assert repo.render().one("HelmRepository", "shop")["spec"]["secretRef"] == {"name": "login"}
    assert repo.one("HelmRelease", "shop")["spec"]["valuesFrom"] == [
        {"kind": "Secret", "name": "shop", "valuesKey": key} for key in ("values.yaml", "more.yaml")
    ]
    listed = {(one["namespace"], one["name"]): one["keys"] for one in repo.json("show", "secrets")["secrets"]}
    assert listed == {("demo", "login"): ["username", "password"], ("demo", "shop"): ["values.yaml", "more.yaml"]}
    assert repo.json("validate")["problems"] == []


@pytest.mark.parametrize(
    ("mirror", "address"),
    [
        ("null", "url=https://charts.example.com "),
        ("oci://example.com/c", "url=example.com/c --from-literal=enableOCI=true"),
    ],
)
def test_argocd_finds_the_login_by_the_address_from_which_it_fetches(new, mirror, address):
    repo = new(SHOP, "--set=addons.shop.secretRef=login", f"--set=charts.mirror={mirror}")
    (secret,) = repo.json("show", "secrets")["secrets"]
    assert (secret["namespace"], secret["name"]) == ("argocd", "login")
    assert address in secret["command"]
    assert secret["command"].endswith("argocd.argoproj.io/secret-type=repository")
    assert f"url={repo.one('Application', 'demo-shop')['spec']['sources'][1]['repoURL']} " in secret["command"]


def test_one_login_of_argocd_cannot_serve_two_repositories(new):
    other = "{chart: other, repo: 'https://other.example.com', version: 1.0.0, secretRef: login}"
    repo = new(SHOP, "--set=addons.shop.secretRef=login")
    assert "needs one Secret for each repository" in repo.set(f"addons.other={other}").error()


def test_a_chart_with_values_from_a_secret_is_not_vendored(new):
    with charts.serving() as server:
        server.charts = {"1.0.0": charts.web_chart()}
        repo = new(f"gitops: {{engine: flux}}\naddons: {{web: {{chart: web, repo: '{server.url}', version: 1.0.0}}}}")
        repo.run("vendor")
        repo.set("addons.web.valuesFrom=[{secret: {name: web}}]")
        assert "The chart of web is not vendored, because Flux reads its valuesFrom." in repo.run("vendor").stdout
    assert not (repo.root / "charts/web").exists()
    assert repo.one("HelmRelease", "web")["spec"]["valuesFrom"]
    assert "cannot be vendored" in repo.error("vendor", "--only", "web")
