"""`waves`, `fleet promote` and `fleet show`, and what two clusters must not share."""

import json

import pytest

from gitops_gen.support import yamlio
from support import recorded
from support.repo import EXAMPLES, URL, Repo, run, tree


class Waves(Repo):
    def fleet(self, command, *flags, code=0):
        return run("fleet", command, self.root / "fleet.yaml", "--output", self.root / "out", *flags, code=code)

    def edit(self, old, new):
        assert old in self.read("fleet.yaml")
        return self.write("fleet.yaml", self.read("fleet.yaml").replace(old, new))

    def refusal(self, *arguments, code):
        before = tree(self.root)
        said = self.fleet(*arguments, code=code).stderr
        assert tree(self.root) == before
        return said

    def versions(self):
        return {
            one["name"]: one["kubernetesVersion"]
            for one in json.loads(self.fleet("show", "--format=json").stdout)["clusters"]
        }


@pytest.fixture
def waves(tmp_path):
    return Waves(tmp_path).write("fleet.yaml", (EXAMPLES / "fleet-waves.yaml").read_text())


def test_a_version_goes_from_wave_to_wave(waves):
    waves.fleet("render")
    before = waves.read("fleet.yaml")
    assert "already has" in waves.fleet("promote", "--to", "prod").stdout
    said = waves.fleet("promote", "--to", "staging").stdout
    assert ("kubernetesVersion v1.34.3 -> v1.35.5" in said, "reaches 1 cluster: staging-1." in said) == (True, True)
    after = before.replace("  staging: {}\n", "  staging:\n    kubernetesVersion: v1.35.5\n")
    assert waves.read("fleet.yaml") == after
    assert "already has" in waves.fleet("promote", "--to", "staging").stdout
    assert waves.read("fleet.yaml") == after
    assert waves.versions() == {"dev-1": "v1.35.5", "staging-1": "v1.35.5", "prod-1": "v1.34.3", "prod-2": "v1.34.3"}
    assert "2 clusters: prod-1, prod-2." in run("fleet", "promote", waves.root / "fleet.yaml", "--to", "prod").stdout
    assert waves.fleet("render").stdout == "4 clusters: 1 unchanged, 3 updated.\n"


DEV = """  dev:
    nodeDefaults: {machine: {image: "example.com/node:two"}, labels: {stage: dev}}
    nodes:
      - {name: canary, machine: {image: "example.com/node:three"}}
      - {name: trial, role: worker, machine: {image: "example.com/node:four"}}
    addons:
      cert-manager: {version: v1.20.3}
      metrics-server: {version: 3.13.0}
"""
STAGING = """  staging:  # a comment
    # Another one.
    addons:
      cert-manager: {enabled: true}
      external-secrets: {enabled: true, version: 2.6.0}  # an old pin
"""


def test_images_and_versions_move_together_and_nothing_is_turned_on(waves):
    done = waves.edit("  dev:\n", DEV).edit("  staging: {}\n", STAGING).fleet("promote", "--to", "staging")
    assert waves.load("fleet.yaml")["groups"]["staging"] == {
        "kubernetesVersion": "v1.35.5",
        "nodeDefaults": {"machine": {"image": "example.com/node:two"}},
        "nodes": [{"name": "canary", "machine": {"image": "example.com/node:three"}}],
        "addons": {
            "cert-manager": {"enabled": True, "version": "v1.20.3"},
            "external-secrets": {"enabled": True, "version": None},
        },
    }
    assert all(words in done.stderr for words in ("staging-1 has no trial", "staging-1 has no metrics-server"))
    assert all(words in waves.read("fleet.yaml") for words in ("# a comment", "# Another one.", "# an old pin"))
    assert "already has" in waves.fleet("promote", "--to", "staging").stdout


def test_only_the_named_keys_move(waves):
    waves.edit("  dev:\n", DEV + "    overlays+: [hardened]\n").fleet(
        "promote", "--to=staging", "nodes.trial", "overlays"
    )
    assert waves.load("fleet.yaml")["groups"]["staging"] == {
        "overlays+": ["hardened"],
        "nodes": [{"name": "trial", "role": "worker", "machine": {"image": "example.com/node:four"}}],
    }
    assert "Did you mean kubernetesVersion" in waves.refusal("promote", "--to=staging", "kubernetesversion", code=2)


def test_a_cluster_with_a_value_of_its_own_is_not_reached(waves):
    waves.edit("{name: prod-2,", "{name: prod-2, kubernetesVersion: v1.34.1,").fleet("promote", "--to", "staging")
    done = waves.fleet("promote", "--to", "prod")
    assert "reaches 1 cluster: prod-1." in done.stdout
    assert "the cluster prod-2 has this value in place of its wave's" in done.stderr


def test_a_file_saved_on_windows_keeps_its_form(waves):
    (file := waves.root / "fleet.yaml").write_text(waves.read("fleet.yaml"), "utf-8-sig", newline="\r\n")
    before = file.read_bytes()
    waves.fleet("promote", "--to", "staging")
    assert file.read_bytes() == before.replace(b"staging: {}", b"staging:\r\n    kubernetesVersion: v1.35.5")


@pytest.mark.parametrize("is_rendered", [False, True])
@pytest.mark.parametrize(
    ("version", "words"), [("v1.36.1", "cannot skip a minor"), ("v1.33.1", "cannot be downgraded")]
)
def test_a_step_that_the_plan_blocks_is_refused(waves, is_rendered, version, words):
    waves.edit("v1.35.5", version)
    if is_rendered:
        waves.fleet("render", "--group", "staging")
    assert words in waves.refusal("promote", "--to", "staging", code=1)


def test_the_earlier_wave_must_be_rendered_and_in_sync_if_asked(tmp_path):
    keys = yamlio.load(recorded.CLUSTER.format(engine="argocd", url=URL)) | {"kubernetesVersion": "v1.33.1"}
    clusters = [{"name": "demo", "groups": "dev"}, {"name": "b", "groups": "prod", "gitops": {"repoURL": f"{URL}/b"}}]
    fleet = {"apiVersion": "gitops-gen/v1", "kind": "Fleet", "waves": ["dev", "prod"], "defaults": keys}
    fleet |= {"groups": {"dev": {"kubernetesVersion": "v1.34.3"}, "prod": None}, "clusters": clusters}
    waves = Waves(tmp_path).write("fleet.yaml", yamlio.dump(fleet))
    waves.fleet("render", "--no-git")
    promote = ["promote", "--to", "prod", "--if-healthy", "--from"]
    assert "demo: this cluster is failing" in waves.refusal(*promote, recorded.FOLDER / "argocd-failing.yaml", code=1)
    promote.append(recorded.FOLDER / "argocd-in-sync.yaml")
    assert "not up to date" in waves.edit("v1.34.3", "v1.34.4").refusal(*promote, code=1)
    waves.edit("v1.34.4", "v1.34.3").fleet(*promote)
    assert waves.versions()["b"] == "v1.34.3"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("{name: prod-2, groups: [prod]}", "{name: prod-2}", "the cluster prod-2 is in no wave"),
        ("groups: [dev]", "groups: [prod, dev]", "the cluster dev-1 is in the waves dev and prod"),
        ("waves: [dev, staging,", "waves: [dev, stagin,", "Did you mean staging"),
        ("waves: [dev,", "waves: [dev, dev,", "the wave dev is listed twice"),
        ("waves: [dev, staging, prod]", "waves: dev", "this value must be a list"),
    ],
)
def test_wrong_waves_are_an_error_at_their_line(waves, old, new, words):
    line = waves.read("fleet.yaml").partition(old)[0].count("\n") + 1
    said = waves.edit(old, new).refusal("render", code=2)
    assert (f"fleet.yaml:{line}:" in said, words in said) == (True, True), said


@pytest.mark.parametrize(("wave", "words"), [("dev", "the first wave"), ("prd", "Did you mean prod")])
def test_a_wrong_target_is_named(waves, wave, words):
    assert words in waves.refusal("promote", "--to", wave, code=2)


def test_show_is_a_table_that_counts_a_clusters_own_settings(waves):
    waves.fleet("render", "--no-git", "--group", "dev")
    Repo(waves.root / "out/dev-1").set("addons.cert-manager.version=v1.20.3")
    head, row = waves.fleet("show", "--group", "dev").stdout.splitlines()
    assert head.split() == ["CLUSTER", "GROUPS", "VERSION", "ADD-ONS"]
    assert (row.split()[:3], "cert-manager v1.20.3, " in row) == (["dev-1", "dev", "v1.35.5"], True)
    rows = waves.fleet("show", "--format", "markdown").stdout.splitlines()
    assert [row.count("|") for row in rows] == [5] * 6


@pytest.mark.parametrize("engine", ["argocd", "flux"])
def test_names_that_collide_in_the_engines_namespace_are_an_error(waves, engine):
    waves.edit("  gitops:\n", f"  gitops:\n    engine: {engine}\n").edit("name: prod-1", "name: prod")
    waves.fleet("render", "--only", "prod", "--no-git")
    waves.edit("name: prod-2", f"name: prod-node, addons: {{exporter: {CHART}}}")
    if engine == "argocd":
        assert "prod and prod-node would both have the Application argocd/prod-node-exporter" in waves.refusal(
            "render", code=2
        )
    else:  # its objects are in each cluster's own namespace
        waves.fleet("plan", "--only", "prod")


CHART = "{chart: exporter, repo: 'https://charts.example.com', version: 1.0.0}"


def test_a_virtual_ip_that_two_clusters_have_is_a_warning(tmp_path):
    keys = {
        key: value for key, value in Repo(EXAMPLES).load("vsphere.yaml").items() if key in ("provider", "nodeDefaults")
    }
    clusters = [{"name": name, "gitops": {"repoURL": f"{URL}/{name}"}} for name in "ab"]
    fleet = {"apiVersion": "gitops-gen/v1", "kind": "Fleet", "defaults": keys, "clusters": clusters}
    assert "have the virtual IP" in Waves(tmp_path).write("fleet.yaml", yamlio.dump(fleet)).fleet("plan").stderr
    clusters[1]["provider"] = {"virtualIP": "10.99.0.7"}
    assert "virtual IP" not in Waves(tmp_path).write("fleet.yaml", yamlio.dump(fleet)).fleet("plan").stderr
