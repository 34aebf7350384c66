"""blueprints/versions.yaml: what it must agree with, a minor that it lacks, and an own blueprint's entries."""

import re

import pytest

from gitops_gen.support import paths, yamlio
from gitops_gen.support.kube.version import DEFAULT_KUBERNETES, OLDEST_KUBERNETES
from support.settings import on

VERSIONS = yamlio.load((paths.BLUEPRINTS / "versions.yaml").read_text())
MINORS = [f"1.{minor}" for minor in range(OLDEST_KUBERNETES.minor, DEFAULT_KUBERNETES.minor + 1)]
AUTOSCALED = "nodes: [{name: burst, role: worker, autoscale: {min: 1, max: 2}}]"
CLOUD = "addons.cloud-controller.values"
TAG_KEYS = {
    "docker": ["addons.cluster-autoscaler.values.image.tag"],
    "aws": [f"{CLOUD}.image.tag"],
    "azure": [f"{CLOUD}.cloudControllerManager.imageTag", f"{CLOUD}.cloudNodeManager.imageTag"],
    "gcp": [f"{CLOUD}.image.tag"],
    "openstack": [f"{CLOUD}.image.tag"],
    "vsphere": [f"{CLOUD}.daemonset.tag"],
}


def rendered(repo):
    return "".join(path.read_text() for path in (repo.root / "rendered").rglob("*.yaml"))


def test_each_table_has_exactly_the_supported_minors():
    tables = {name: list(entry) for name, entry in VERSIONS["images"].items() if isinstance(entry, dict)}
    assert tables == dict.fromkeys(tables, MINORS)
    assert len(tables) == len(TAG_KEYS)


def test_the_schema_and_the_starter_name_the_supported_minors():
    schema = (paths.BLUEPRINTS / "schema/cluster.yaml").read_text()
    described = f"The version of Kubernetes, from {MINORS[0]} to {MINORS[-1]}."
    assert f"version(default='{DEFAULT_KUBERNETES}', description='{described}" in schema
    assert f"kubernetesVersion: {DEFAULT_KUBERNETES}\n" in (paths.BLUEPRINTS / "starter.yaml").read_text()


@pytest.mark.parametrize("chart", sorted(path.name for path in paths.CHARTS.iterdir()))
def test_a_bundled_chart_has_the_listed_tag_and_the_oldest_minor(chart):
    listed = VERSIONS["images"][chart]
    tag = listed[MINORS[-1]] if isinstance(listed, dict) else listed
    about, values = (yamlio.load((paths.CHARTS / chart / name).read_text()) for name in ("Chart.yaml", "values.yaml"))
    assert (values["image"]["tag"], about["appVersion"], about["kubeVersion"]) == (tag, tag, f">={MINORS[0]}.0-0")


def test_no_template_writes_a_version_of_its_own():
    written = re.compile(r"^ *(?:version|tag|imageTag): *[^{\s].*|\w/[-\w]+:v?[0-9]+\.[0-9]+", re.MULTILINE)
    templates = [path for path in paths.BLUEPRINTS.rglob("*.yaml.j2") if "skeleton" not in path.parts]
    assert [found for path in templates for found in written.findall(path.read_text())] == []


@pytest.mark.parametrize("provider", TAG_KEYS)
def test_an_unknown_minor_asks_for_the_keys_that_set_the_tag(new, provider):
    keys = TAG_KEYS[provider]
    repo = new(on(provider, AUTOSCALED if provider == "docker" else "")).set("kubernetesVersion=v1.99.0")
    line = repo.read("cluster.yaml").splitlines().index("kubernetesVersion: v1.99.0") + 1
    image = "cluster-autoscaler" if provider == "docker" else f"{provider}-cloud-controller"
    assert repo.error() == (
        f"cluster.yaml:{line}:1: kubernetesVersion: no tag of the image {image} is known for Kubernetes 1.99\n"
        f'  Set {" and ".join(keys)}, or add "1.99" to images.{image} in blueprint/versions.yaml.'
    )
    for number, key in enumerate(keys):
        assert f"Set {key}" in repo.error()
        repo.set(f"{key}=chosen-{number}")
    output = rendered(repo.render())
    assert [output.count(f"chosen-{number}") for number in range(len(keys))] == [1] * len(keys)


def test_an_addon_that_is_off_needs_no_tag(new):
    repo = new(on("aws", AUTOSCALED)).set("kubernetesVersion=v1.99.0", "addons.cloud-controller.enabled=false")
    assert "cluster-autoscaler" in repo.error()
    repo.set("addons.cluster-autoscaler.enabled=false").render()


def test_an_own_file_adds_a_minor_and_changes_entries_and_keeps_the_rest(new):
    repo = new(AUTOSCALED).write(
        "blueprint/versions.yaml",
        """
        charts: {cluster-autoscaler: 9.60.0}
        images: {cluster-autoscaler: {1.40: added}, prometheus: changed}
        ours: [a key that only own templates read]
        """,
    )
    output = rendered(repo.render())
    assert f"tag: {VERSIONS['images']['cluster-autoscaler'][MINORS[-1]]}" in output
    assert "prometheus/prometheus:changed" in output
    assert "9.60.0" in output
    assert "tag: added" in rendered(repo.set("kubernetesVersion=v1.40.0").render())


def test_mistakes_in_an_own_blueprint_are_reported_at_their_line(new):
    repo = new().write("blueprint/versions.yaml", "images:\n  tas: [a]")
    assert repo.error() == "blueprint/versions.yaml:2:3: images.tas: the value must be a version"
    repo.write("blueprint/versions.yaml", "").write("blueprint/addons/a/addon.yaml.j2", "a: {{ versions.chart('a') }}")
    assert repo.error() == "blueprint/addons/a/addon.yaml.j2:1: versions.yaml has no charts.a"
