"""The keys under `upgrade`, and the add-ons that must not run ahead of the API server."""

import re

import pytest

from gitops_gen.state.metadata import CONCURRENCY, DEFER
from gitops_gen.support.kube.objects import dig
from support import variants
from support.repo import run

POOLS = """
kubernetesVersion: v1.34.3
nodes:
  - {role: worker, name: batch}
  - {role: worker, name: general, zones: [a, b], replicas: 2}
  - {role: worker, name: canary}
  - {role: worker, name: gone, enabled: false}
"""


def entries(repo):
    return repo.one("Cluster")["spec"]["topology"]["workers"]["machineDeployments"]


def test_the_listed_pools_go_first_and_no_machine_changes(new):
    repo = new(POOLS, commit=True).set("upgrade={order: [canary, gone, general], concurrency: 2}")
    assert repo.json("plan")["level"] == "safe"
    assert [one["name"] for one in entries(repo.render())] == ["canary", "general-a", "general-b", "batch"]
    assert repo.one("Cluster")["metadata"]["annotations"][CONCURRENCY] == "2"


def test_a_patch_of_one_pool_keeps_the_order(new):
    repo = new(POOLS + "upgrade: {order: [general, canary]}")
    before = [one["name"] for one in entries(repo)]
    workers = "{machineDeployments: [{name: batch, minReadySeconds: 5}, {name: canary, minReadySeconds: 6}]}"
    patch = f"{{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, metadata: {{name: demo, namespace: demo}}, spec: {{topology: {{workers: {workers}}}}}}}"
    found = entries(repo.patch(f"patches: [patch: '{patch}']").render())
    assert [(one["name"], one.get("minReadySeconds")) for one in found] == [
        *zip(before, [None, None, 6, 5], strict=True)
    ]


def test_the_plan_has_the_sequence_and_a_held_pool_moves_when_its_hold_ends(new):
    def replaced(plan):
        return {
            one["subject"]: one["machines"]
            for one in plan["changes"]
            if one["level"] == "disruptive" and one["machines"]
        }

    repo = new(POOLS + "upgrade: {order: [canary], concurrency: 2}", commit=True)
    plan = repo.set("kubernetesVersion=v1.35.0", "upgrade.hold=[general]").json("plan")
    assert replaced(plan) == {"control plane": 1, "pool batch": 1, "pool canary": 1}
    for words in (
        "and then these pools: canary, batch.",
        "Up to 2 ",
        "keep their version: general.",
        "you cannot revert the upgrade: Cluster API refuses a lower version",
    ):
        assert words in " ".join(plan["notes"])
    held = [one["name"] for one in entries(repo.render().commit()) if dig(one, "metadata", "annotations", DEFER)]
    assert held == ["general-a", "general-b"]
    assert replaced(repo.set("upgrade.hold=[]").json("plan")) == {"pool general": 2}


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("order=[canry]", "Did you mean canary"),
        ("hold=[batch, batch]", "listed twice"),
        ("hold=[control-plane]", "always upgraded first"),
        ("concurrency=0", "upgrade.concurrency"),
        ("reached=v1.35.0", "cannot have reached v1.35.0"),
    ],
)
def test_a_wrong_key_is_named(new, setting, words):
    assert words in new(POOLS).set(f"upgrade.{setting}").error()


AUTOSCALED = ("kubernetesVersion=v1.34.3", "nodes=[{role: worker, name: grows, autoscale: {min: 1, max: 2}}]")


def minors(repo):
    """Of the images of the cloud controller and the autoscaler."""
    text = b"".join(
        content for name, content in repo.snapshot.files.items() if re.search("cloud-controller|autoscaler", name)
    )
    return set(map(int, re.findall(rb"(?:[tT]ag: |image: \S+:)v(?:1\.)?(3[1-6])\.", text)))


@pytest.mark.parametrize("provider", ["aws", "azure", "gcp", "openstack", "vsphere"])
def test_the_cloud_controller_follows_once_the_control_plane_has_reached_the_version(new, provider):
    repo = variants.create(new, provider, "kubernetesVersion=v1.34.3")
    assert minors(repo) == {34}
    assert minors(repo.set("kubernetesVersion=v1.35.0").render()) == {34}
    repo.run("render", "--check")
    assert minors(repo.set("upgrade.reached=v1.35.0").render()) == {35}
    assert minors(repo.set("upgrade.reached=null").render()) == {35}


def test_they_lag_by_one_minor_at_most_and_only_commits_count(new):
    repo = new(None, *(f"--set={one}" for one in AUTOSCALED), commit=True)
    notes = " ".join(repo.set("kubernetesVersion=v1.35.0").json("plan")["notes"])
    assert ("set upgrade.reached=v1.35.0" in notes, "is newer than the API server" in notes) == (True, False)
    assert "is newer than the API server" in " ".join(
        repo.set("upgrade.reached=v1.35.0").render().json("plan")["notes"]
    )
    assert minors(repo.set("upgrade.reached=null").render()) == {34}
    repo.commit().run("render", "--check")
    assert minors(repo.set("kubernetesVersion=v1.36.1").render()) == {35}


def test_a_lock_of_an_earlier_release_does_not_say_and_the_output_does(new):
    repo = new(None, *(f"--set={one}" for one in AUTOSCALED))
    repo.write("gitops-gen.lock", repo.read("gitops-gen.lock").replace("follows: 34\n", ""))
    assert minors(repo.set("kubernetesVersion=v1.35.0").render()) == {34}


def test_an_images_version_whose_dots_are_not_escaped_is_refused(new):
    repo = new("kubernetesVersion: v1.34.3\nnodeDefaults: {machine: {images: {v1.34.3: 'example.com/a:1'}}}")
    said = run("set", "nodeDefaults.machine.images.v1.35.5=example.com/a:2", "--dir", repo.root, code=2).stderr
    assert "this key is not a Kubernetes version" in said
