import base64
import gzip
import json
import subprocess

import pytest

from gitops_gen.support import yamlio

SOPS = b"""# Encrypted.\r
apiVersion: v1\r
kind: Secret\r
metadata:\r
    name: login\r
    namespace: default\r
stringData:\r
    password: ENC[AES256_GCM,data:AAAA,type:str]\r
sops:\r
    lastmodified: 2026-01-02T03:04:05Z\r
    mac: ENC[AES256_GCM,data:AAAA,type:str]\r
"""


def openssl(*arguments, stdin=None):
    return subprocess.run(["openssl", *arguments], input=stdin, capture_output=True, check=True).stdout


@pytest.fixture(scope="module")
def key():
    return openssl("ecparam", "-name", "prime256v1", "-genkey", "-noout")


def b64(content):
    return base64.b64encode(content)


DISGUISES = {
    "PEM": lambda key: key,
    "PKCS 8": lambda key: openssl("pkcs8", "-topk8", "-nocrypt", stdin=key),
    "base64": b64,
    "wrapped base64": lambda key: base64.encodebytes(b"x" + key),
    "a kubeconfig in base64": lambda key: b64(b"users:\n- user:\n    client-key-data: " + b64(key)),
    "gzip": lambda key: b64(gzip.compress(key)),
    "no armour": lambda key: b64(openssl("ec", "-outform", "DER", stdin=key)),
    "JSON": lambda key: json.dumps({"private_key": key.decode()}).encode(),
}


@pytest.mark.parametrize("disguise", DISGUISES)
def test_a_private_key_stops_the_render(new, key, disguise):
    config_map = {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": "a"},
        "data": {"notes": DISGUISES[disguise](key).decode()},
    }
    repo = new("gitops: {delivery: crs}").write("resources/workload/a.yaml", yamlio.dump(config_map))
    assert (
        "resources/workload/a.yaml:1:1: ConfigMap default/a: this object would put a private key in git\n  Name a Secret"
        in repo.error()
    )


def test_a_public_key_and_a_mention_are_fine(new, key):
    data = {
        "public": openssl("ec", "-pubout", stdin=key).decode(),
        "help": "It must start with -----BEGIN PRIVATE KEY----- and be in PEM.",
    }
    repo = new("").write(
        "resources/workload/a.yaml",
        yamlio.dump({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": data}),
    )
    assert repo.render().one("ConfigMap", "a")["data"] == data


def test_a_key_in_the_values_of_a_referenced_chart(new, key):
    repo = new("").set(
        f"addons.far={{chart: 'oci://example.com/far', version: 1.0.0, values: {{key: {b64(key).decode()}}}}}"
    )
    assert "addons.far.values.key: this would put a private key in git" in repo.error()


def test_an_allowance_is_for_one_secret_and_never_for_a_key(new, key):
    def secret(name, value):
        return yamlio.dump(
            {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "stringData": {"a": value}}
        )

    repo = (
        new("secrets: {allow: [default/plain]}")
        .write("resources/workload/a.yaml", secret("plain", "dashboard"))
        .render()
    )
    assert "Secret default/other" in repo.write("resources/workload/a.yaml", secret("other", "dashboard")).error()
    assert "private key" in repo.write("resources/workload/a.yaml", secret("plain", key.decode())).error()


def test_a_sops_file_changes_only_its_line_ends_and_flux_decrypts_it(new):
    repo = new("gitops: {engine: flux}\nsecrets: {sops: {secretRef: age}}").patch("commonAnnotations: {a: b}")
    (repo.root / "resources/workload/login.yaml").write_bytes(SOPS)
    repo.render().run("render", "--check")
    assert (repo.root / "rendered/workload/resources/secret-login.yaml").read_bytes() == SOPS.replace(b"\r\n", b"\n")
    decrypting = {
        k["metadata"]["name"]: k["spec"]["decryption"]
        for k in repo.objects("gitops", "Kustomization")
        if "decryption" in k["spec"]
    }
    assert decrypting == {"resources": {"provider": "sops", "secretRef": {"name": "age"}}}
    assert "Secret default/login: the object is encrypted" in repo.json("validate")["unchecked"]
