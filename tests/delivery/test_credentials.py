"""Credentials other than private keys, by every way into git. All of them are made up."""

import base64
import gzip
import json
import urllib.parse

import pytest

from gitops_gen.support import credentials, yamlio
from gitops_gen.support.credentials import Strength
from support.repo import HEAD, Repo, run

AES = base64.b64encode(bytes(range(65, 97))).decode()
ENCRYPTION = f"kind: EncryptionConfiguration\nresources:\n- providers:\n  - aescbc:\n      keys:\n      - name: a\n        secret: {AES}\n"
TOKEN = "ghp_" + "a1B2" * 9
KUBECONFIG = "clusters: []\ncurrent-context: a\nusers:\n- name: a\n  user:\n    token: made-up\n"

REFUSED = [
    ENCRYPTION,
    json.dumps({"providers": [{"secretbox": {"keys": [{"secret": AES}]}}]}),
    f"export ENCRYPTION_KEY={AES}",
    KUBECONFIG,
    '[plugins.cri.registry.configs."r.example.com".auth]\n  username = "a"\n  password = "made-up"\n',
    '{"auths": {"r.example.com": {"auth": "YWRtaW46bWFkZS11cA=="}}}',
    '{"aadClientId": "a", "aadClientSecret": "made~up"}',
    "[default]\naws_access_key_id = A\naws_secret_access_key = made/up\n",
    "clouds:\n  a:\n    auth:\n      auth_url: https://a.example.com\n      password: madeup\n",
    "machine git.example.com login a password made-up",
    "kubeadm join a:6443 --token abc123.0123456789abcdef",
    "kubeadm init --certificate-key " + "0a" * 32,
    f"git clone https://{TOKEN}@git.example.com/a",
    "HTTPS_PROXY=http://a:made-up@proxy.example.com:3128",
    "curl -O 'https://git.example.com/a?private_token=0123456789abcdef'",
    "curl -H 'Authorization: Bearer 0123456789abcdef' https://a.example.com",
    "curl -s -u a:made-up https://a.example.com",
    "docker login r.example.com -u a -p made-up",
    "echo 'root:made-up' | chpasswd",
    'made-up-token,admin,1,"system:masters"',
    f"[Interface]\nPrivateKey = {AES}\n",
    json.dumps({"kty": "EC", "d": "a1" * 22}),
    "eyJ" + "a" * 12 + ".eyJ" + "b" * 12 + "." + "c" * 30,
    "DB_PASSWORD=Made0up9word",
    f"# -----BEGIN EC PRIVATE KEY-----\n# {'aB1c' * 16}\n",
    f"Private-Lines: 1\n{AES}",
    "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {a: made-up}\n",
]
HARMLESS = [
    *(ENCRYPTION.replace(AES, text) for text in ("${KEY}", "$(head -c 32 /dev/urandom | base64)", "__KEY__", "<key>")),
    "providers:\n- kms: {name: a, endpoint: 'unix:///run/kms.sock'}\n- identity: {}\n",
    KUBECONFIG.replace("token: made-up", "tokenFile: /run/token"),
    "postgres://app:$(DB_PASSWORD)@db:5432/app postgres://user:password@host ssh://git@git.example.com:22/a",
    "oci://r.example.com:5000/a@sha256:" + "0a" * 32,
    'curl -u "a:$(cat /run/password)" -H "Authorization: Bearer $TOKEN" https://a.example.com',
    "docker login -u a --password-stdin r.example.com </run/password",
    "PasswordAuthentication no\nPermitRootLogin prohibit-password\na ALL=(ALL) NOPASSWD:ALL\npasswd: files\n",
    "password: {{ .password }}\npasswordKey: admin\npassword_file: /run/a\nusePassword: true\npassword: ''\n",
    "automountServiceAccountToken: false\nsecretKey: aws-secret-key\ntoken: bootstrap-token-2\n",
    "password: ENC[AES256_GCM,data:Ab1cdefgh,type:str]\npassword: Ag" + "B1c" * 200,
    "password: $2y$10$" + "aB1" * 17,
    "Choose a password: any that you like will do.",
    "--discovery-token-ca-cert-hash sha256:" + "0a" * 32,
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI" + "aB1" * 14 + " a@example.com",
    "registry:\n  auth: htpasswd\n",
    "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {a: '{{ .a }}'}\n",
]


def b64(content):
    return base64.b64encode(content).decode()


ENCODINGS = {
    "plain": lambda text: text,
    "base64": lambda text: f"echo {b64(text.encode())} | base64 -d",
    "wrapped gzip after a long word": lambda text: (
        f"{'a' * 41} {base64.encodebytes(gzip.compress(text.encode())).decode()}"
    ),
    "twice": lambda text: b64(b64(text.encode()).encode()),
    "JSON": lambda text: json.dumps({"file": text}),
    "data URL": lambda text: "data:," + urllib.parse.quote(text),
}


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("text", REFUSED, ids=range(len(REFUSED)))
def test_each_kind_is_recognised_under_each_encoding(text, encoding):
    content = ENCODINGS[encoding](f"{text}\n# {'-' * 20}\n").encode()
    if not (encoding == "JSON" and text.startswith(("apiVersion", "made-up"))):  # these two need a text of their own
        assert max(found.strength for found in credentials.in_text(content)) > Strength.GUESS
    else:
        assert [found.strength > Strength.GUESS for _, found in credentials.in_data(json.loads(content))] == [True]


@pytest.mark.parametrize("text", HARMLESS, ids=range(len(HARMLESS)))
def test_a_stand_in_or_a_mention_is_no_credential(text):
    assert credentials.in_text(text.encode()) == ()


def test_an_encryption_key_is_refused_at_its_own_line(tmp_path):
    content = "".join(f"      {line}\n" for line in ENCRYPTION.splitlines())
    nodes = f"nodes:\n- role: control-plane\n  files:\n  - path: /etc/a.yaml\n    content: |\n{content}"
    Repo(tmp_path).write("in.yaml", HEAD + nodes)
    said = run("new-cluster", "--config", tmp_path / "in.yaml", "--output", tmp_path / "out", code=2).stderr
    assert "in.yaml:15:23: nodes[0].files[0].content: this value would put an encryption key in git" in said
    assert ("secret: {name, key}" in said, AES in said, (tmp_path / "out").exists()) == (True, False, False)


FAR = "addons.far={chart: 'oci://example.com/far', version: 1.0.0, values: %s}"
SECRET = "{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {a: made-up}}"


@pytest.mark.parametrize(
    ("settings", "key"),
    [
        (["nodeDefaults.preKubeadmCommands=['curl -u a:made-up https://a.example.com']"], "preKubeadmCommands[0]"),
        (["controlPlane.apiServer.extraArgs.etcd-servers=https://a:made-up@etcd.example.com"], "etcd-servers"),
        (["review.toolSource=https://a.example.com/a.whl?token=0123456789abcdef"], "review.toolSource"),
        ([FAR % "{env: [{name: DB_PASSWORD, value: Made0up9word}]}"], "values.env[0].value"),
        ([FAR % f"{{providers: [{{aesgcm: {{keys: [{{secret: '{AES}'}}]}}}}]}}"], "keys[0].secret"),
        ([FAR % f"{{extraObjects: [{SECRET}]}}"], "values.extraObjects[0]"),
        (
            [
                "controlPlane.apiServer.extraArgs.token-auth-file=/etc/kubernetes/pki/a.csv",
                "nodeDefaults.files=[{path: /etc/kubernetes/pki/a.csv, content: 'made-up,a,1'}]",
            ],
            "files[0].content",
        ),
    ],
)
def test_any_setting_is_searched(new, settings, key):
    assert f"{key}: this value would put " in new("").set(*settings).error()


def config_map(text):
    return yamlio.dump({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"a": text}})


@pytest.mark.parametrize("delivery", ["sync", "crs"])
def test_an_object_may_be_allowed_but_never_with_a_key(new, delivery):
    repo = new(f"gitops: {{delivery: {delivery}}}").write("resources/workload/a.yaml", config_map(KUBECONFIG))
    said = repo.error()
    assert said.count("would put") == 1
    assert "ConfigMap default/a: this value would put a password or token in git" in said
    assert "add default/a to secrets.allow" in said
    assert repo.set("secrets.allow=[default/a]").run("render").stderr == ""
    assert "an encryption key" in repo.write("resources/workload/a.yaml", config_map(ENCRYPTION)).error()


def test_a_patch_is_searched(new):
    files = f"[{{path: /etc/a, encoding: base64, content: {b64(ENCRYPTION.encode())}}}]"
    operation = f"[{{op: add, path: /spec/template/spec/kubeadmConfigSpec/files, value: {files}}}]"
    repo = new("addons: {tas: {enabled: false}}")
    repo.patch(f"patches:\n- target: {{kind: KubeadmControlPlaneTemplate}}\n  patch: |\n    {operation}")
    assert repo.error().startswith("patches/kustomization.yaml:6:")


def test_a_comment_and_a_charts_unused_value_are_searched_but_not_its_examples(new):
    repo = new("").write("web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}").set("addons.web.chart=./web")
    repo.write("web/templates/a.yaml", config_map("a")).write("web/README.md", TOKEN)
    assert repo.write("web/values.yaml", f"# token: {TOKEN}\na: b\n").run("render").stderr == ""
    assert (
        repo.write("web/values.yaml", f"token: {TOKEN}\n").error().startswith("web/values.yaml:1:8: this value would")
    )
    repo.write("web/values.yaml", "").write("cluster.yaml", f"{repo.read('cluster.yaml')}# was: {TOKEN}\n")
    assert "this value would put a token in git" in repo.error()


def test_new_cluster_copies_no_credential_with_a_folder(tmp_path):
    source = Repo(tmp_path).write("team/settings.yaml", "{}").write("team/admin.conf", KUBECONFIG)
    source.write("in.yaml", f"{HEAD}overlays: [./team]\n")
    said = run("new-cluster", "--config", tmp_path / "in.yaml", "--output", tmp_path / "out", code=2).stderr
    assert said.startswith("team/admin.conf:6:12: this value would put a password or token in git")


def test_a_name_alone_gives_a_warning(new):
    said = new("").set(FAR % "{adminPassword: made-up}").run("render").stderr
    assert said.count("warning: ") == 1
    assert "addons.far.values.adminPassword: this looks like a password, and git would keep it" in said
