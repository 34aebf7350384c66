"""A real API server, with the flags that kubeadm writes and the files that the machine gets."""

import base64
import json
import subprocess
import urllib.request
from typing import NamedTuple

import pytest

from gitops_gen.review.rig import ApiError, Client, Rig
from gitops_gen.review.rig.kubeadm import Machine
from gitops_gen.support import yamlio
from support.controllers.authority import Authority
from support.issuer import Issuer
from support.manual import script_in
from support.repo import Repo

pytestmark = [pytest.mark.server, pytest.mark.xdist_group("production")]

OF_THE_KEYS = ("audit-", "authentication-config", "encryption-provider-config")
PASSWORD = "correct horse battery staple"
HEAD = {"apiVersion": "v1", "metadata": {"name": "database", "namespace": "default"}}
SECRET = HEAD | {"kind": "Secret", "stringData": {"password": PASSWORD}}


class Live(NamedTuple):
    rig: Rig
    admin: Client
    machine: Machine
    staff: Issuer
    robots: Issuer
    stranger: Issuer

    def status(self, token, path):
        config = self.admin.kubeconfig()["clusters"][0]["cluster"]
        (ca,) = self.rig.folder.glob("api-*/apiserver.crt")
        try:
            Client(int(config["server"].rpartition(":")[2]), ca, token).request("GET", path)
        except ApiError as error:
            return error.status
        return 200


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    folder = tmp_path_factory.mktemp("production")
    authority = Authority(folder / "authority")
    with Rig() as rig, Issuer(authority) as staff, Issuer(authority) as robots, Issuer(authority) as stranger:
        trusting = {"clientID": "kubernetes", "certificateAuthority": authority.ca.read_text()}
        issuers = [
            {"issuerURL": staff.url, "adminGroups": ["platform"], "roles": {"lister": ["a: b"]}},
            {"issuerURL": robots.url, "usernamePrefix": "", "groupsPrefix": "", "requiredClaims": {"team": "7"}},
        ]
        plane = {
            "oidc": [issuer | trusting for issuer in issuers],
            "encryption": {"secret": {"name": "encryption", "key": "config.yaml"}},
        }
        keys = {"kubernetesVersion": "v1.34.3", "overlays": ["hardened"], "controlPlane": plane}
        repo = Repo.create(folder, yamlio.dump(keys))
        machine = Machine(repo.machines, repo.machines.control_plane, folder / "machine")
        command = machine.static_pods()["kube-apiserver"]["spec"]["containers"][0]["command"]
        subprocess.run(
            ["sh", "-c", script_in("reference/control-plane.md", "Encryption at rest")], cwd=folder, check=True
        )
        (folder / "config.yaml").rename(machine.on_disk("/etc/kubernetes/encryption/config.yaml"))
        flags = [word.replace("=/", f"={machine.disk}/") for word in command if word[2:].startswith(OF_THE_KEYS)]
        admin = rig.api_server(*flags)
        rule = {"apiGroups": [""], "resources": ["configmaps"], "verbs": ["list"]}
        role = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "metadata": {"name": "lister"}}
        for obj in (role | {"rules": [rule]}, *repo.objects("workload/gitops-gen-access"), SECRET):
            admin.apply(obj)
        started = Live(rig, admin, machine, staff, robots, stranger)
        for token in (staff.token(), robots.token(team="7")):
            rig.wait_for("an issuer's keys", lambda token=token: started.status(token, "/api") == 200)
        yield started


def test_a_token_gets_the_rights_of_its_groups_and_no_more(live):
    def rights(*groups):
        token = live.staff.token(groups=groups)
        return [live.status(token, f"/api/v1/{kind}") for kind in ("configmaps", "secrets")]

    assert rights("platform") == [200, 200]
    assert rights("a: b") == [200, 403]
    assert rights("guests") == [403, 403]
    assert rights("system:masters") == [403, 403]


def test_a_foreign_token_is_refused(live):
    platform = {"groups": ["platform"]}
    tokens = {
        "of another issuer": live.stranger.token(**platform),
        "signed by another issuer": live.stranger.token(iss=live.staff.url, **platform),
        "for another client": live.staff.token(aud="wiki", **platform),
        "expired": live.staff.token(exp=1, **platform),
        "without the required claim": live.robots.token(team="8"),
        "in a group of Kubernetes' own": live.robots.token(team="7", groups=["system:masters"]),
        "as a user of Kubernetes' own": live.robots.token(team="7", sub="system:kube-controller-manager"),
    }
    assert {what: live.status(token, "/api") for what, token in tokens.items()} == dict.fromkeys(tokens, 401)


def test_one_issuers_group_is_not_the_others(live):
    assert live.status(live.robots.token(team="7", groups=["platform"]), "/api/v1/secrets") == 403


def test_anonymous_requests_reach_only_the_health_checks_and_what_a_machine_joins_with(live):
    info = "/api/v1/namespaces/kube-public/configmaps/cluster-info"
    statuses = [live.status("", path) for path in ("/livez", "/readyz", "/healthz", info, "/version", "/api")]
    assert statuses == [200, 200, 200, 403, 401, 401]  # kubeadm adds the role for cluster-info


def test_a_request_is_in_the_audit_log_and_the_body_of_a_secret_is_not(live):
    path = "/api/v1/namespaces/default/secrets/database"
    assert live.status(live.staff.token(sub="kim", groups=["platform"]), path) == 200
    log = live.machine.on_disk("/var/log/kubernetes/audit/audit.log")
    live.rig.wait_for("the log's entry", lambda: "oidc:kim" in log.read_text())
    text = log.read_text()
    events = [json.loads(line) for line in text.splitlines(keepends=True) if line.endswith("\n")]
    seen = [(one["verb"], one["user"]["username"]) for one in events if one["requestURI"].startswith(path)]
    assert seen == [("patch", "admin"), ("get", "oidc:kim")]
    assert PASSWORD not in text
    assert base64.b64encode(PASSWORD.encode()).decode() not in text
    bodies = [one["requestObject"] for one in events if "requestObject" in one]
    assert "oidc:platform" in json.dumps(bodies)
    assert not [one for one in events if one["requestURI"].startswith("/readyz")]


def test_a_secret_is_ciphertext_in_etcd(live):
    live.admin.apply(HEAD | {"kind": "ConfigMap", "data": {"hint": PASSWORD}})
    everything = json.dumps({"key": "AA==", "range_end": "AA=="}).encode()
    with urllib.request.urlopen(f"{live.rig.etcd()}/v3/kv/range", everything) as answer:
        stored = {base64.b64decode(one["key"]): base64.b64decode(one["value"]) for one in json.load(answer)["kvs"]}
    values = {key.split(b"/")[2]: value for key, value in stored.items() if key.endswith(b"/default/database")}
    assert values[b"secrets"].startswith(b"k8s:enc:secretbox:v1:key-1:")
    assert PASSWORD.encode() not in values[b"secrets"]
    assert PASSWORD.encode() in values[b"configmaps"]
