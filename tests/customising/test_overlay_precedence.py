"""An overlay's patches apply beneath what cluster.yaml says, and patches/ above it."""

import json

import pytest

from gitops_gen.support.kube.cluster_api import by_name, file_contents
from support.patching import pod_spec

POLICY = "/etc/kubernetes/audit/policy.yaml"
AWS = "kubernetesVersion: v1.34.3\nprovider: {name: aws, region: eu-west-1}\n"


def with_overlay(repo, *patches, **fields):
    entries = [
        {"target": dict(zip(("kind", "name"), target.split(), strict=False)), "patch": text} for target, text in patches
    ]
    head = {"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component"}
    repo.write("team/kustomization.yaml", json.dumps(head | fields | {"patches": entries}))
    return repo.set("overlays=[./team]").render()


@pytest.mark.parametrize("edition", [1, 2])
def test_my_audit_policy_wins_over_that_of_hardened(new, edition):
    repo = new(f"""
        edition: {edition}
        overlays: [hardened]
        nodes: [{{role: control-plane, files: [{{path: {POLICY}, secret: {{name: audit, key: policy}}}}]}}]
        """)
    kubeadm = repo.machines.control_plane.kubeadm
    (file,) = (one for one in kubeadm["files"] if one["path"] == POLICY)
    assert ("content" in file, file["contentFrom"]) == (False, {"secret": {"name": "audit", "key": "policy"}})
    assert "audit-policy" in by_name(kubeadm, "clusterConfiguration", "apiServer", "extraVolumes")


def test_hardened_writes_the_bytes_that_it_always_did(new):
    repo = new("edition: 1\noverlays: [hardened]")
    assert file_contents(repo.machines.control_plane.kubeadm)[POLICY].endswith("level: Metadata")


def test_flags_and_commands(new):
    repo = new("""
        controlPlane: {apiServer: {extraArgs: {v: 2, event-ttl: 30m, max-requests-inflight: 30, profiling: null}}}
        nodes: [{role: control-plane, postKubeadmCommands: [echo mine], kubeletArgs: {max-pods: 50}}]
        """)
    flags = [{"name": name, "value": "team"} for name in ("v", "profiling", "tls-min-version", "goaway-chance")]
    kubeadm = {
        "clusterConfiguration": {"apiServer": {"extraArgs": [*flags, {"name": "event-ttl", "$patch": "delete"}]}},
        "joinConfiguration": {"nodeRegistration": {"kubeletExtraArgs": [{"name": "max-pods", "value": "9"}]}},
        "postKubeadmCommands": ["echo team"],
    }
    spec = {"kubeadmConfigSpec": kubeadm, "rollout": {"before": {"certificatesExpiryDays": 60}}}
    with_overlay(repo, ("KubeadmControlPlaneTemplate", json.dumps({"spec": {"template": {"spec": spec}}})))
    plane = repo.machines.control_plane
    found = by_name(plane.kubeadm, "clusterConfiguration", "apiServer", "extraArgs")
    assert [found.get(name) for name in ("v", "event-ttl", "profiling", "tls-min-version", "goaway-chance")] == [
        "2",
        "30m",
        None,
        "team",
        "team",
    ]
    assert by_name(plane.kubeadm, "joinConfiguration", "nodeRegistration", "kubeletExtraArgs")["max-pods"] == "50"
    assert plane.kubeadm["postKubeadmCommands"] == ["echo team", "echo mine"]
    assert plane.bootstrap["spec"]["template"]["spec"]["rollout"]["before"]["certificatesExpiryDays"] == 60


def test_a_pool_that_sets_nothing_takes_the_overlays_values(new):
    repo = new(
        AWS
        + """
nodes:
  - {name: a, role: worker, replicas: 1, machine: {diskGiB: 80}}
  - {name: b, role: worker}
nodeDefaults: {machine: {instanceType: m6i.large}}
"""
    )
    pools = "[{name: a, replicas: 7, minReadySeconds: 1}, {name: b, replicas: 7}]"
    groups = with_overlay(
        repo,
        ("Cluster", f"spec: {{topology: {{version: v1.34.4, workers: {{machineDeployments: {pools}}}}}}}"),
        ("AWSMachineTemplate", "spec: {template: {spec: {instanceType: c7i.large, rootVolume: {size: 9}}}}"),
    ).machines.groups
    machines = [groups[name].machine["spec"]["template"]["spec"] for name in "ab"]
    assert [groups[name].entry["replicas"] for name in "ab"] == [1, 7]
    assert [(one["instanceType"], one["rootVolume"]["size"]) for one in machines] == [
        ("m6i.large", 80),
        ("m6i.large", 9),
    ]
    assert (groups["a"].entry["minReadySeconds"], repo.one("Cluster")["spec"]["topology"]["version"]) == (1, "v1.34.3")


def test_an_add_ons_values_win_and_my_patches_win_over_them(new):
    values = "{replicas: 3, retention: 14d, image: {tag: v3.9.9}, resources: {requests: {cpu: 1500m}}}"
    repo = new(f"addons: {{prometheus: {{values: {values}}}}}")
    container = "{name: prometheus, args: [--storage.tsdb.retention.time=1d, --team], resources: {requests: {cpu: 1m, memory: 1Mi}}}"

    def rendered():
        deployment = repo.one("Deployment", "prometheus")
        (found,) = pod_spec(deployment)["containers"]
        return (
            deployment["spec"]["replicas"],
            found["image"].rpartition(":")[2],
            found["args"],
            found["resources"]["requests"],
        )

    with_overlay(
        repo,
        ("Deployment prometheus", f"spec: {{template: {{spec: {{containers: [{container}]}}}}}}"),
        replicas=[{"name": "prometheus", "count": 5}],
        images=[{"name": "quay.io/prometheus/prometheus", "newTag": "v3.0.0"}],
    )
    rest = ("v3.9.9", ["--team", "--storage.tsdb.retention.time=14d"], {"cpu": "1500m", "memory": "1Mi"})
    assert rendered() == (3, *rest)
    repo.patch("replicas: [{name: prometheus, count: 4}]").render()
    assert rendered() == (4, *rest)


def test_an_overlays_own_settings_do_not_win_over_its_patches(new):
    repo = new().write("team/settings.yaml", "addons: {prometheus: {values: {replicas: 3}}}")
    with_overlay(repo, ("Deployment prometheus", "spec: {replicas: 5}"))
    assert repo.one("Deployment", "prometheus")["spec"]["replicas"] == 5
