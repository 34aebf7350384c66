"""Add-ons for a cluster that something else made, and the management cluster in git."""

import pytest

from gitops_gen.support import yamlio
from support.imports import definition, imported
from support.repo import EXAMPLES, tree

REMOTE = ("--set", "provider.secretRef=lab-kubeconfig")


@pytest.mark.parametrize("engine", ["argocd", "flux"])
@pytest.mark.parametrize("flags", [(), REMOTE], ids=["in-cluster", "remote"])
def test_the_example_verifies_and_has_no_machine_and_no_key(new, crds, rig, engine, flags):
    repo = new(EXAMPLES / "existing.yaml", "--engine", engine, *flags)
    assert not [obj for obj in repo.objects() if "cluster.x-k8s.io" in obj["apiVersion"]]
    assert not [name for name, content in tree(repo.root).items() if b"PRIVATE KEY" in content]
    assert repo.json("verify")["problems"] == []


def test_the_second_scheduler_checks_the_certificate_of_tas(new):
    repo = new(EXAMPLES / "existing.yaml")
    settings = yamlio.load(repo.one("ConfigMap", "tas-scheduler")["data"]["config.yaml"])
    assert [profile["schedulerName"] for profile in settings["profiles"]] == ["tas-scheduler"]
    assert sorted(settings["extenders"][0]["tlsConfig"]) == ["caFile", "certFile", "keyFile"]
    (container,) = repo.one("Deployment", "tas-scheduler")["spec"]["template"]["spec"]["containers"]
    assert container["image"].endswith("kube-scheduler:v1.34.3")
    assert {one["spec"].get("insecureSkipTLSVerify", False) for one in repo.objects(kind="APIService")} == {False}


def test_the_engine_reaches_a_remote_cluster_through_its_kubeconfig(new):
    def kubeconfigs(repo):
        units = (one for one in repo.objects("gitops", "Kustomization") if "/workload/" in one["spec"]["path"])
        return {one["spec"].get("kubeConfig", {}).get("secretRef", {}).get("name") for one in units}

    assert kubeconfigs(new(EXAMPLES / "existing.yaml", "--engine", "flux")) == {None}
    repo = new(EXAMPLES / "existing.yaml", "--engine", "flux", *REMOTE, folder="remote")
    assert kubeconfigs(repo) == {"lab-kubeconfig"}
    assert [one["name"] for one in repo.json("show", "secrets")["secrets"]] == ["lab-kubeconfig"]


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("nodes: [{role: worker, name: a}]", "nodes"),
        ("nodeDefaults: {labels: {a: b}}", "nodeDefaults"),
        ("controlPlane: {audit: {enabled: true}}", "controlPlane.audit"),
        ("network: {proxy: {url: 'http://proxy.example.com'}}", "network.proxy"),
        ("cells: {gpu: {pools: [a]}}", "cells.gpu.pools"),
        ("overlays: [hardened]", "overlays"),
    ],
)
def test_a_key_that_needs_machines_is_an_error_at_its_line(new, text, key):
    repo = new(EXAMPLES / "existing.yaml")
    before = repo.read("cluster.yaml")
    place, named, _ = repo.write("cluster.yaml", f"{before}{text}\n").error().split(": ", 2)
    assert (place.split(":")[:2], named) == (["cluster.yaml", str(before.count("\n") + 1)], key)


def test_a_new_version_replaces_no_machine(new):
    plan = new(EXAMPLES / "existing.yaml", commit=True).set("kubernetesVersion=v1.36.1").json("plan")
    assert {one["level"] for one in plan["changes"]} == {"safe"}


def test_the_management_example_pins_each_provider_with_its_gates(new, crds):
    repo = new(EXAMPLES / "management.yaml")
    providers = {
        (obj["kind"], obj["metadata"]["name"]): (obj["spec"]["version"], obj["spec"].get("manager"))
        for obj in repo.objects("workload/cluster-api-providers")
        if obj["kind"] != "Namespace"
    }
    classes = {"featureGates": {"ClusterTopology": True}}
    assert providers == {
        ("CoreProvider", "cluster-api"): ("v1.14.0", classes),
        ("BootstrapProvider", "kubeadm"): ("v1.14.0", None),
        ("ControlPlaneProvider", "kubeadm"): ("v1.14.0", classes),
        ("InfrastructureProvider", "docker"): ("v1.14.0", classes),
        ("InfrastructureProvider", "aws"): ("v2.11.1", None),
    }
    assert {one["name"] for one in repo.json("show", "charts")["charts"]} >= {"cert-manager", "cluster-api-operator"}
    assert [(one["name"], one["keys"]) for one in repo.json("show", "secrets")["secrets"]] == [
        ("aws-variables", ["AWS_B64ENCODED_CREDENTIALS"])
    ]
    assert repo.json("validate")["problems"] == []


def test_a_provider_cannot_be_downgraded(new):
    repo = new(EXAMPLES / "management.yaml", commit=True)
    assert "installs it again" in repo.set("management.providers.aws.version=v2.12.0").run("plan").stdout
    assert "cannot be downgraded" in repo.set("management.providers.aws.version=v2.10.0").run("plan", code=1).stdout


@pytest.mark.parametrize(
    ("provider", "words"),
    [
        ("hetzner: {}", "Set version in this entry"),
        ("vshpere: {}", "Did you mean vsphere"),
        ("gcp: {}", "GCP_B64ENCODED_CREDENTIALS"),
        ("kubeadm: {}", "every management cluster gets kubeadm"),
    ],
)
def test_a_provider_that_cannot_be_installed_is_an_error(new, provider, words):
    assert words in new(EXAMPLES / "management.yaml").set(f"management.providers={{{provider}}}").error()


EDITS = [
    "gitops.engine=flux",
    "gitops.delivery=helm",
    "addons.tas.enabled=false",
    "addons.metrics-server.enabled=true",
    "cells.fast.policy=calm",
    "telemetry.policies.calm.dontschedule=load > 70",
    "images.mirror=registry.example.com/mirror",
    "provider.secretRef=lab-kubeconfig",
    "name=other",
]


@pytest.mark.parametrize("setting", EDITS)
def test_each_edit_has_a_plan_that_counts_no_machine(new, setting):
    repo = new(EXAMPLES / "existing.yaml", commit=True).set(setting)
    changes = repo.json("plan", code=None)["changes"]
    assert {one["machines"] for one in changes} == {0}


@pytest.mark.parametrize("origin", ["existing", "plain", "with-class"])
def test_every_command_that_reads_the_repository_works(new, tmp_path, crds, rig, origin):
    repo = (
        new(EXAMPLES / "existing.yaml", commit=True)
        if origin == "existing"
        else imported(tmp_path, definition(origin))[0]
    )
    for topic in ("addons", "charts", "config", "images", "nodes", "secrets"):
        repo.run("show", topic)
    repo.set("addons.metrics-server.enabled=true").render()
    assert repo.json("validate")["problems"] == repo.json("verify", "--base", "HEAD")["problems"] == []
