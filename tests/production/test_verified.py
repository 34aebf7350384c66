"""`verify` starts the API server with the cluster's flags and files, and lets it dial no one."""

import json

import pytest

from gitops_gen.errors import HostError
from gitops_gen.review.rig.kubeadm import Machine
from gitops_gen.review.verify.api_server import trial_of
from gitops_gen.support import yamlio
from support.controllers.authority import Authority
from support.https import Site
from support.repo import EXAMPLES

pytestmark = pytest.mark.server

FILE = "/etc/kubernetes/pki/own"  # kubeadm mounts its folder
NO_AUDIENCE = {
    "apiVersion": "apiserver.config.k8s.io/v1",
    "kind": "AuthenticationConfiguration",
    "jwt": [{"issuer": {"url": "https://login.example.com"}}],
}


def cluster(flags, file, **plane):
    files = [{"path": FILE, "content": json.dumps(file)}]
    plane["apiServer"] = {"extraArgs": flags}
    return yamlio.dump({"kubernetesVersion": "v1.34.3", "controlPlane": plane, "nodeDefaults": {"files": files}})


def test_the_production_example_passes(new, crds, tmp_path):
    repo = new(EXAMPLES / "production.yaml")
    machine = Machine(repo.machines, repo.machines.control_plane, tmp_path / "machine")
    flags, left_out = trial_of(machine, machine.static_pods())
    names = {flag.partition("=")[0] for flag in flags}
    assert {"--authentication-config", "--encryption-provider-config", "--audit-policy-file", "--profiling"} <= names
    assert left_out == []
    assert "no problems" in repo.run("verify").stdout


@pytest.mark.parametrize(
    ("flags", "said"), [({"goaway-chance": 0.5}, "goaway-chance"), ({"authentication-config": FILE}, "audiences")]
)
def test_what_would_stop_the_server_fails(new, crds, flags, said):
    output = new(cluster(flags, NO_AUDIENCE)).run("verify", code=1).output
    assert "with the cluster's flags, kube-apiserver stopped" in output
    assert said in output


def test_a_warning_after_a_servers_last_error_does_not_hide_it(rig):
    rig.start(["sh", "-c", "echo 'E0101 10:00:00 no audiences'; echo 'W0101 10:00:01 dial canceled'; exit 1"])
    with pytest.raises(HostError, match=r"sh stopped: E0101 10:00:00 no audiences"):
        rig.wait_for("nothing", lambda: None)


def test_no_issuer_and_no_webhook_is_called(new, crds, tmp_path):
    authority = Authority(tmp_path / "authority")
    with Site(authority) as site:
        site.verify_request = lambda *_: site.asked.append("a connection")
        hook = {
            "clusters": [{"name": "a", "cluster": {"server": site.url}}],
            "contexts": [{"name": "a", "context": {"cluster": "a"}}],
            "current-context": "a",
        }
        flags = {"audit-webhook-config-file": FILE, "audit-webhook-mode": "blocking"}
        oidc = {"issuerURL": site.url, "clientID": "a"}
        output = new(cluster(flags, hook, oidc=oidc, audit={"enabled": True})).run("verify").output
        assert site.asked == []
    assert "need the real machine or network: audit-webhook-config-file, audit-webhook-mode" in output
