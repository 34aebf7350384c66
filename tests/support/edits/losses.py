"""Edits of the control plane that lose data or access."""

import json

from support.edits.machines import on_plane
from support.edits.model import KUBEADM, PLANE, Edit, Step, add

FLAG = "controlPlane.apiServer.extraArgs"
PATH = "/etc/kubernetes/pki/encryption.yaml"
SSO = Step((f"{FLAG}.oidc-issuer-url=https://sso.example.com", f"{FLAG}.oidc-client-id=demo"))
STATIC_POD = f"- {{op: add, path: /spec/containers/0/command/-, value: --encryption-provider-config={PATH}}}\n"


def plugins(*names):
    providers = [{"kms": {"apiVersion": "v2", "name": name, "endpoint": f"unix:///run/{name}.sock"}} for name in names]
    text = json.dumps({"resources": [{"resources": ["secrets"], "providers": [*providers, {"identity": {}}]}]})
    return f"nodes.control-plane.files=[{{path: {PATH}, content: '{text}'}}]"


def from_secret(name):
    return on_plane(
        add(f"{KUBEADM}/files/-", f"{{path: {PATH}, contentFrom: {{secret: {{name: {name}, key: file}}}}}}")
    )


def etcd(*hosts):
    return (f"nodes.external-etcd.endpoints={[f'https://{host}.example.com:2379' for host in hosts]}",)


ON = f"{FLAG}.encryption-provider-config={PATH}"
ENCRYPTED = Step((ON, plugins("old")))
EDITS = [
    Edit(
        "encryption at rest dropped",
        "blocked",
        0,
        (f"{FLAG}.encryption-provider-config=null",),
        replaced=PLANE,
        says="unreadable",
        given=ENCRYPTED,
    ),
    Edit(
        "encryption by a static-pod patch dropped",
        "blocked",
        0,
        ("controlPlane.patches=null",),
        replaced=PLANE,
        says="unreadable",
        given=Step((plugins("old"), "controlPlane.patches=[p]"), {"p/kube-apiserver+json.yaml": STATIC_POD}),
    ),
    Edit(
        "encryption key swapped",
        "blocked",
        0,
        (plugins("new"),),
        replaced=PLANE,
        says="secrets/kms/old",
        given=ENCRYPTED,
    ),
    Edit("encryption key added", "disruptive", 3, (plugins("new", "old"),), replaced=PLANE, given=ENCRYPTED),
    Edit(
        "encryption from another Secret",
        "disruptive",
        3,
        files=from_secret("two"),
        replaced=PLANE,
        says="every key of the old file",
        given=Step((ON,), from_secret("one")),
    ),
    Edit("etcd prefix", "blocked", 0, (f"{FLAG}.etcd-prefix=/other",), replaced=PLANE),
    Edit("another external etcd", "blocked", 0, etcd("c"), replaced=PLANE, given=Step(etcd("a", "b"))),
    Edit("one member of an external etcd", "disruptive", 3, etcd("a", "c"), replaced=PLANE, given=Step(etcd("a", "b"))),
    Edit(
        "kubeadm's endpoint",
        "blocked",
        0,
        files=on_plane(add(f"{KUBEADM}/clusterConfiguration/controlPlaneEndpoint", "'api.example.com:6443'")),
    ),
    Edit(
        "certificate renewal lost",
        "disruptive",
        0,
        files=on_plane("{op: remove, path: /spec/template/spec/rollout}"),
        says="no longer renews its certificates",
    ),
    Edit(
        "certificate renewal earlier",
        "disruptive",
        3,
        files=on_plane(add("/spec/template/spec/rollout/before/certificatesExpiryDays", 300)),
        certain=False,
    ),
    Edit(
        "login dropped",
        "disruptive",
        3,
        (f"{FLAG}.oidc-issuer-url=null", f"{FLAG}.oidc-client-id=null"),
        replaced=PLANE,
        says="https://sso.example.com lose their access",
        given=SSO,
    ),
    Edit(
        "issuer of tokens",
        "disruptive",
        3,
        (f"{FLAG}.service-account-issuer=https://id.example.com",),
        replaced=PLANE,
        says="tokens issued by https://kubernetes.default",
    ),
    Edit(
        "name in the certificate dropped",
        "disruptive",
        3,
        files=on_plane(add(f"{KUBEADM}/clusterConfiguration/apiServer/certSANs", "[b.example.com]")),
        replaced=PLANE,
        says="no longer covers a.example.com",
        given=Step(
            files=on_plane(add(f"{KUBEADM}/clusterConfiguration/apiServer/certSANs", "[a.example.com, b.example.com]"))
        ),
    ),
    Edit(
        "accepted downgrade",
        "blocked",
        0,
        ("kubernetesVersion=v1.34.0", "review.accept=['kubernetesVersion:v1.34.0']"),
        replaced=(*PLANE, "batch", "burst", "general", "spare"),
        says="Cluster API refuses",
    ),
]
