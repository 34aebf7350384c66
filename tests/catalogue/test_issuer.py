"""A token of the cluster verifies against the documents that the manual publishes, and against no others."""

import json
import subprocess

import pytest

from gitops_gen.review.rig.kubeadm import Machine
from support import variants
from support.controllers.authority import Authority
from support.https import Site
from support.issuer import Issuer
from support.manual import script_in
from support.programs import program

pytestmark = pytest.mark.server

REVIEW = {"apiVersion": "authentication.k8s.io/v1", "kind": "TokenReview"}


def test_a_verifier_that_knows_only_the_published_documents_accepts_the_pods_token(new, rig, tmp_path):
    authority = Authority(tmp_path / "authority")
    with Site(authority) as site:
        issuer, role = f"{site.url}/prod", "arn:aws:iam::111122223333:role/dns"
        settings = (f"controlPlane.serviceAccountIssuer={issuer}", f"addons.external-dns.identity.role={role}")
        repo = variants.create(new, "aws", "gitops.engine=flux", *settings)
        (volume,) = repo.one("HelmRelease", "external-dns")["spec"]["values"]["extraVolumes"]
        projected = volume["projected"]["sources"][0]["serviceAccountToken"]
        machine = Machine(repo.machines, repo.machines.control_plane, tmp_path / "machine")
        command = machine.static_pods()["kube-apiserver"]["spec"]["containers"][0]["command"]
        flags = [word for word in command if word.startswith(("--service-account-issuer", "--service-account-jwks"))]
        cluster = rig.api_server(*flags)

        (tmp_path / "kubeconfig").write_text(json.dumps(cluster.kubeconfig()))
        env = {"PATH": f"{program('kubectl').parent}:/usr/bin:/bin", "KUBECONFIG": "kubeconfig", "HOME": "."}
        subprocess.run(
            ["sh", "-ec", script_in("reference/catalogue.md", "Publish the issuer")], cwd=tmp_path, env=env, check=True
        )
        for path in (path for path in (tmp_path / "issuer").rglob("*") if path.is_file()):
            site.pages[f"/prod/{path.relative_to(tmp_path / 'issuer')}"] = ("application/json", path.read_bytes())

        # A second API server stands in for AWS. It checks the token as one of any OpenID Connect issuer.
        trusted = {"url": issuer, "audiences": ["sts.amazonaws.com"], "certificateAuthority": authority.ca.read_text()}
        jwt = {"issuer": trusted, "claimMappings": {"username": {"claim": "sub", "prefix": "aws:"}}}
        head = {"apiVersion": "apiserver.config.k8s.io/v1", "kind": "AuthenticationConfiguration"}
        (tmp_path / "cloud.json").write_text(json.dumps(head | {"jwt": [jwt]}))
        cloud = rig.api_server(f"--authentication-config={tmp_path}/cloud.json")

        def token(audience):
            account = {
                "apiVersion": "v1",
                "kind": "ServiceAccount",
                "metadata": {"name": "dns", "namespace": "default"},
            }
            cluster.apply(account)
            spec = {"audiences": [audience], "expirationSeconds": projected["expirationSeconds"]}
            return cluster.request("POST", f"{cluster.path_of(account)}/token", {"spec": spec})["status"]["token"]

        def user(token):
            review = cloud.request(
                "POST", "/apis/authentication.k8s.io/v1/tokenreviews", REVIEW | {"spec": {"token": token}}
            )
            return review["status"]["user"].get("username")

        genuine = token(projected["audience"])
        rig.wait_for("the issuer's keys", lambda: user(genuine))
        assert user(genuine) == "aws:system:serviceaccount:default:dns"
        assert sorted(set(site.asked)) == ["/prod/.well-known/openid-configuration", "/prod/openid/v1/jwks"]
        assert user(token("another")) is None
        with Issuer(authority, issuer) as forger:
            assert user(forger.token(aud="sts.amazonaws.com")) is None
