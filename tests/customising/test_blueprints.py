import shutil

import pytest

from gitops_gen.support import yamlio
from support.repo import PROJECT, Repo, git, run, tree
from support.settings import PROVIDERS, on

AWKWARD = 'no: {{ 7*7 }} "x"\n- y'


def test_a_blueprint_adds_and_replaces_and_travels_with_the_repository(new, tmp_path):
    own = Repo(tmp_path / "ours").write("schema.yaml", "settings:\n  team: str()\n  size: int(default=2)")
    own.write(
        "management/50-team.yaml.j2",
        """
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: team
        data:
          whole: {{ settings.team }}
          inside: of {{ settings.team }}!
          quoted: "{{ settings.size }}"
          block: |
            is {{ settings.team }}
        ---
        apiVersion: cluster.x-k8s.io/v1beta2
        kind: Cluster
        metadata:
          name: {{ name }}
          namespace: {{ name }}
          annotations:
            team: {{ settings.team }}
        """,
    )
    own.write("management/_health-check.yaml.j2", "checks: {nodeStartupTimeoutSeconds: 77}")
    own.write("addons/quota/addon.yaml.j2", "namespace: apps").write(
        "addons/quota/a.yaml.j2", "{apiVersion: v1, kind: ResourceQuota, metadata: {name: all}}"
    )
    own.write("skeleton/README.md", "# {{ settings.team }}\n").write("skeleton/docs/OWNERS", "{{ name }}\n")

    repo = new(yamlio.dump({"settings": {"team": AWKWARD}}), "--blueprint", own.root, commit=True)
    shutil.rmtree(own.root)

    assert repo.one("ConfigMap", "team")["data"] == {
        "whole": AWKWARD,
        "inside": f"of {AWKWARD}!",
        "quoted": "2",
        "block": f"is {AWKWARD}\n",
    }
    assert repo.one("Cluster")["metadata"]["annotations"]["team"] == AWKWARD
    assert repo.machines.control_plane.class_entry["healthCheck"] == {"checks": {"nodeStartupTimeoutSeconds": 77}}
    assert repo.one("ResourceQuota", folder="workload/quota")["metadata"]["namespace"] == "apps"
    assert (repo.read("README.md"), repo.read("docs/OWNERS")) == (f"# {AWKWARD}\n", "demo\n")
    assert '"team"' in repo.read("cluster.schema.json")
    git(tmp_path, "clone", "--quiet", repo.root, "clone")
    run("render", "--check", tmp_path / "clone")


def test_a_provider_needs_no_python(new, tmp_path):
    own = Repo(tmp_path / "ours/providers/acme")
    own.write(
        "provider.yaml", "{apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kindPrefix: Acme, immutable: [site]}"
    )
    own.write("schema.yaml", "provider:\n  site: str(example='oslo')\nmachine:\n  size: str(default='small')").write(
        "defaults.yaml", "network: {cni: cilium}"
    )
    own.write("cluster.yaml.j2", "site: {{ provider.site }}").write("machine.yaml.j2", "size: {{ pool.machine.size }}")
    own.write("node.yaml.j2", "kubeletArgs: {cloud-provider: external}")
    flags = ["--blueprint", tmp_path / "ours", "--provider", "acme"]
    assert (
        "provider.site: this is required\n  For example, write site: oslo"
        in run("new-cluster", "demo", *flags, code=2).stderr
    )

    repo = new(None, *flags, "--set", "provider.site=oslo", commit=True)

    assert repo.machines.groups["general"].machine["spec"]["template"]["spec"] == {"size": "small"}
    assert (
        "AcmeClusterTemplate (infrastructure.cluster.x-k8s.io/v1beta1): there is no schema for this kind"
        in "\n".join(repo.json("validate")["unchecked"])
    )
    assert repo.set("provider.site=bergen").json("plan", code=1)["changes"][0]["id"] == "site:bergen"


def test_a_skeleton_cannot_choose_where_it_is_written(tmp_path):
    own = Repo(tmp_path / "ours").write("skeleton/{{ '..' }}/escaped", "x")
    assert (
        "a skeleton cannot have a file of this name"
        in run("new-cluster", "demo", "--output", tmp_path / "demo", "--blueprint", own.root, code=2).stderr
    )
    assert [path.name for path in tmp_path.iterdir()] == ["ours"]


def test_an_own_declaration_turns_tas_off_like_the_key(new):
    text = "telemetry: {metrics: {load: {preset: load}}, policies: {calm: {scheduleonmetric: lowest load}}}\n"
    by_key = new(text + "addons: {tas: {enabled: false}}", folder="key")
    declared = new(text).write("blueprint/addons/tas/addon.yaml.j2", "enabled: false")
    assert declared.one("TASPolicy")

    said = declared.run("render").stderr
    declared.run("render", "--drop-retired")

    assert "TAS is off, so these policies are not rendered" in said
    assert tree(declared.root / "rendered") == tree(by_key.root / "rendered")


def test_a_declaration_can_ask_whether_another_add_on_is_on(new):
    repo = new("").write("blueprint/addons/extra/addon.yaml.j2", "enabled: {{ is_on('prometheus') }}")
    repo.write("blueprint/addons/extra/a.yaml.j2", "{apiVersion: v1, kind: ConfigMap, metadata: {name: extra}}")
    assert repo.render().one("ConfigMap", "extra")
    repo.set("addons.tas.enabled=false", "addons.prometheus.enabled=false").run("render", "--drop-retired")
    assert not (repo.root / "rendered/workload/extra").exists()


@pytest.mark.parametrize("provider", PROVIDERS)
def test_our_own_files_have_the_formats_that_we_ask_of_others(new, provider):
    """Only a repository's own files are checked in a render, so this makes all of ours its own."""
    repo = new(on(provider))
    for folder in ("addons", f"providers/{provider}"):
        shutil.copytree(PROJECT / "blueprints" / folder, repo.root / "blueprint" / folder)
    repo.run("render", "--check")
