"""Each chart of the catalogue, as its makers tagged it, with the values that we give it."""

import pytest

from gitops_gen import pipeline
from support import chart_folder
from support.catalogue import MIRROR, with_catalogue
from support.repo import EXAMPLES

pytestmark = pytest.mark.charts

PROVIDERS = ("aws", "azure", "docker", "gcp", "metal3", "openstack", "vsphere")
SECRET = "{secretRef: login}"
ROLE = "{role: 'arn:aws:iam::111122223333:role/any'}"
SIGNED_IN = ("csi", "cert-manager", "external-dns", "external-secrets")
PROXY = "network.proxy.url=http://proxy.example.com:3128"
STACK = "addons.kube-prometheus-stack"
OTHER_WAYS = {
    "aws with roles": ["controlPlane.serviceAccountIssuer=https://oidc.example.com", PROXY]
    + [f"addons.{name}.identity={ROLE}" for name in SIGNED_IN],
    "aws with Secrets": [f"addons.{name}.identity={SECRET}" for name in SIGNED_IN]
    + ["addons.node-exporter.enabled=false", f"{STACK}.values.grafana.admin.existingSecret=grafana"],
    "azure with Secrets": [PROXY, *(f"addons.{name}.identity={SECRET}" for name in ("csi", "external-dns"))],
    "gcp with Secrets": [f"addons.{name}.identity={SECRET}" for name in SIGNED_IN[1:]],
    "vsphere with no cert-manager": ["addons.cert-manager.enabled=false"],
}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with chart_folder.serving(
        chart_folder.packaged_charts().glob("*.tgz"), tmp_path_factory.mktemp("served")
    ) as server:
        yield server.url


def vendored(new, served, provider, minor, *settings):
    """The repository, with the catalogue's charts vendored. Their values are all known, and their images mirrored."""
    versions = (f"kubernetesVersion=v1.{minor}.3", f"charts.mirror={served}", f"images.mirror={MIRROR}")
    repo = with_catalogue(new, provider, *versions, *settings)
    names = [
        one["name"] for one in repo.json("show", "addons")["addons"] if one["origin"] == "catalogue" and one["enabled"]
    ]
    assert len(names) >= 7
    done = repo.run("vendor", *(f"--only={name}" for name in names))
    assert "warning" not in done.stderr

    build = pipeline.generate(repo.root).build
    charts = [one for one in build.deliverables if one.name in names]
    assert {one.name: chart_folder.unknown_keys(repo.root / one.chart.folder, one.values) for one in charts} == {
        name: [] for name in names
    }
    assert repo.json("show", "images")["outsideMirror"] == []
    return repo


@pytest.mark.parametrize("way", [*PROVIDERS, *OTHER_WAYS])
def test_the_charts_vendor_render_the_same_twice_and_verify(new, served, crds, tmp_path, monkeypatch, way):
    repo = vendored(new, served, way.split()[0], 34, *OTHER_WAYS.get(way, ()))
    with monkeypatch.context() as patched:
        patched.setattr("gitops_gen.support.charts.renderer.cache_dir", lambda: tmp_path / "empty cache")
        repo.run("render", "--check")
    needed = {one["name"] for one in repo.json("show", "secrets")["secrets"] if one["cluster"] == "workload"}
    assert needed <= {"login", "grafana"}
    report = repo.json("verify")
    assert (report["problems"], report["warnings"]) == ([], [])


@pytest.mark.parametrize("minor", [31, 32, 33, 35, 36])
def test_the_versions_for_each_other_minor_vendor_and_validate(new, served, crds, minor):
    repo = vendored(new, served, "openstack", minor, "nodeDefaults.machine.image=of-any-version")
    assert repo.json("validate")["problems"] == []


@pytest.mark.parametrize("engine", ["argocd", "flux"])
def test_the_management_clusters_charts_have_our_keys_and_verify(new, served, crds, engine):
    mirrors = (f"--set=charts.mirror={served}", f"--set=images.mirror={MIRROR}")
    repo = new(EXAMPLES / "management.yaml", "--engine", engine, *mirrors)
    assert "warning" not in repo.run("vendor").stderr
    charts = [one for one in pipeline.generate(repo.root).build.deliverables if one.chart]
    assert {one.name: chart_folder.unknown_keys(repo.root / one.chart.folder, one.values) for one in charts} == {
        name: [] for name in ("cert-manager", "cluster-api-operator", engine)
    }
    assert repo.json("show", "images")["outsideMirror"] == []
    assert repo.json("verify")["problems"] == []
