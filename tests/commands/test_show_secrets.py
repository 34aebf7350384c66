"""`gitops-gen show secrets`."""

import os
import subprocess

import pytest

from gitops_gen.support import yamlio
from support.programs import program
from support.repo import EXAMPLES

PODS = """
apiVersion: v1
kind: Pod
metadata: {name: app, namespace: default}
spec:
  imagePullSecrets: [{name: registry}]
  containers:
    - name: app
      image: app
      envFrom: [{secretRef: {name: maybe, optional: true}}, {secretRef: {name: fetched}}]
      env:
        - {name: A, valueFrom: {secretKeyRef: {name: database, key: user}}}
        - {name: B, valueFrom: {secretKeyRef: {name: database, key: password}}}
  volumes:
    - {name: a, projected: {sources: [{secret: {name: signing, items: [{key: key.pem, path: a}]}}]}}
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: other, namespace: default}
spec: {target: {name: fetched}}
"""
EXTERNAL_ETCD = "nodes=[{role: external-etcd, endpoints: ['https://etcd.example.com:2379']}]"
FLUX = ("gitops.engine=flux", "gitops.secretRef=git", "gitops.crossNamespaceRefs=false", "secrets.sops.secretRef=age")


def listed(repo):
    secrets = repo.json("show", "secrets")["secrets"]
    return [(one["cluster"], f"{one['namespace']}/{one['name']}", *one["keys"]) for one in secrets]


def test_a_plain_cluster_needs_none(new):
    repo = new()
    assert listed(repo) == []
    assert "needs no Secret" in repo.run("show", "secrets").stdout


def test_the_production_keys_name_theirs(new):
    assert listed(new(EXAMPLES / "production.yaml")) == [
        ("management", "prod/company-ca", "ca.crt"),
        ("management", "prod/encryption-1", "config.yaml"),
        ("workload", "kube-system/etcd-backup", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"),
    ]


def test_pods_name_theirs(new):
    assert listed(new().write("resources/workload/app.yaml", PODS)) == [
        ("workload", "default/database", "user", "password"),
        ("workload", "default/registry"),
        ("workload", "default/signing", "key.pem"),
    ]


@pytest.mark.parametrize(
    ("example", "settings", "names"),
    [
        ("vsphere", (), "cloud-controller-credentials vsphere-credentials"),
        ("openstack", (), "cloud-controller-credentials openstack-credentials"),
        ("gcp", ("provider.credentials=key", "nodeDefaults.files=[{path: /a, secret: {name: a, key: b}}]"), "a key"),
        ("minimal", (*FLUX, EXTERNAL_ETCD, "name=demo"), "age demo-apiserver-etcd-client demo-etcd git git"),
    ],
)
def test_each_command_creates_its_secret_with_its_keys(rig, new, tmp_path, example, settings, names):
    secrets = new(EXAMPLES / f"{example}.yaml").set(*settings).json("show", "secrets")["secrets"]
    assert [one["name"] for one in secrets] == names.split()
    client = rig.api_server()
    (tmp_path / "kubeconfig").write_text(yamlio.dump(client.kubeconfig()))
    env = {"KUBECONFIG": "kubeconfig", "HOME": str(tmp_path), "PATH": f"{program('kubectl').parent}{os.pathsep}/bin"}
    for secret in secrets:
        client.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": secret["namespace"]}})
        for name in (*secret["keys"], "cloud.conf", "username", "password"):
            (tmp_path / name).write_text("made up")
        subprocess.run(["sh", "-ec", secret["command"]], cwd=tmp_path, env=env, check=True, capture_output=True)
        assert sorted(client.get("v1", "Secret", secret["namespace"], secret["name"])["data"]) == sorted(secret["keys"])
