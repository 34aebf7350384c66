"""Flags and files on which a component would exit, or that it would ignore."""

import re
import subprocess

import pytest

from gitops_gen.errors import HostError, InputError
from gitops_gen.pipeline import generate
from gitops_gen.review.rig.kubeadm import KubeadmError, Machine
from gitops_gen.spec.rules.flag_lists import REPEATED, SINGLE
from gitops_gen.support import programs, yamlio
from gitops_gen.support.kube.cluster_api import file_contents
from support.repo import HEAD, PROJECT, URL, Repo
from support.settings import findings

BARE = f"""{HEAD}gitops: {{repoURL: '{URL}'}}
addons: {{tas: {{enabled: false}}, prometheus: {{enabled: false}}, node-exporter: {{enabled: false}}}}
"""
POLICY = "apiVersion: audit.k8s.io/v1\nkind: Policy\nrules: [{level: Metadata}]\n"
FILE = "/etc/kubernetes/pki/own.yaml"
AUDIT = {"audit-policy-file": FILE, "audit-log-path": "-"}
OIDC = {"oidc-issuer-url": "https://127.0.0.1:1", "oidc-client-id": "k8s"}


@pytest.fixture
def said(tmp_path):
    """What a render of these keys would say."""

    def render(keys, **files):
        repo = Repo(tmp_path).write("cluster.yaml", BARE + yamlio.dump(keys))
        for name, text in files.items():
            repo.write(name, text)
        try:
            return "\n".join(f"warning: {one}" for one in generate(tmp_path).build.warnings)
        except InputError as error:
            return str(error)

    return render


def plane(flags, content=POLICY, **more):
    entry = {"role": "control-plane", "files": [{"path": FILE, "content": content}]}
    return {"controlPlane": {"apiServer": {"extraArgs": flags}, **more}, "nodes": [entry]}


STOPS = [
    ({"oidc-issuer-url": OIDC["oidc-issuer-url"]}, POLICY, "need oidc-client-id"),
    ({"oidc-groups-claim": "groups"}, POLICY, "need oidc-issuer-url and oidc-client-id"),
    (OIDC | {"oidc-issuer-url": "http://127.0.0.1:1"}, POLICY, "must be an https URL"),
    (OIDC | {"oidc-issuer-url": "https://127.0.0.1:1?a=b"}, POLICY, "must be an https URL"),
    (OIDC | {"oidc-signing-algs": "HS256"}, POLICY, "not a signing algorithm"),
    (OIDC | {"oidc-username-claim": ""}, POLICY, "is empty"),
    (OIDC | {"oidc-required-claim": "hd"}, POLICY, "has no value"),
    (OIDC | {"service-account-issuer": OIDC["oidc-issuer-url"]}, POLICY, "is also the service-account-issuer"),
    (OIDC | {"authentication-config": FILE}, POLICY, "cannot be combined with authentication-config"),
    ({"authorization-mode": "Node,RBAC,Webhook"}, POLICY, "needs authorization-webhook-config-file"),
    ({"authorization-mode": "Node,RBAC,abac"}, POLICY, "not an authorization mode"),
    (AUDIT, "{apiVersion: audit.k8s.io/v1, kind: Policy, rules: [{level: Metadata}]}", "read as JSON"),
    (AUDIT, POLICY.replace("v1", "v1beta1"), "is not an audit policy"),
    (AUDIT, POLICY.replace("{level: Metadata}", ""), "has no rules"),
    (AUDIT, POLICY.replace("Metadata", "metadata"), "without a known level"),
    (
        {"tracing-config-file": FILE},
        "{apiVersion: apiserver.config.k8s.io/v1beta1, kind: TracingConfiguration}",
        "JSON",
    ),
]


@pytest.mark.parametrize(("flags", "content", "expected"), STOPS)
def test_what_stops_the_api_server_is_refused(said, flags, content, expected):
    assert re.match(rf"cluster.yaml:\d+:.*kube-apiserver would not start: .*{expected}", said(plane(flags, content)))


def test_the_real_api_server_stops_on_each(rig):
    for flags, content, _ in STOPS:
        (rig.folder / "own.yaml").write_text(content)
        with pytest.raises(HostError, match="kube-apiserver stopped"):
            rig.api_server(*(f"--{name}={value}".replace(FILE, "own.yaml") for name, value in flags.items()))
        rig.forget_stopped()


def test_the_manuals_audit_log_works(new, rig):
    repo = new()
    manual = (PROJECT / "docs/reference/customising.md").read_text()
    for name, text in re.findall(r'```yaml title="(audit/.*?)"\n(.*?)```', manual, re.DOTALL):
        repo.write(name, text)
    assert repo.set("overlays+=[./audit]").run("render").stderr == ""
    (rig.folder / "policy").write_text(file_contents(repo.machines.control_plane.kubeadm)["/etc/audit-policy/all.yaml"])
    rig.api_server("--audit-policy-file=policy", "--audit-log-path=audit.log")
    assert rig.wait_for("an event", lambda: '"level":"Metadata"' in (rig.folder / "audit.log").read_text())


def test_what_works_passes(said):
    assert (
        said(plane(AUDIT | OIDC, '{"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": [{"level": "None"}]}'))
        == ""
    )
    patch = "- {op: add, path: /spec/containers/0/command/-, value: --oidc-client-id=k8s}"
    keys = plane({"oidc-issuer-url": "https://a.example"}, patches=[{"path": "more", "target": "kube-apiserver"}])
    assert said(keys, more=patch) == ""


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (AUDIT | {"audit-log-path": "/var/log/a.log"}, "warning: .*stays inside the container"),
        (AUDIT | {"audit-log-path": "/etc/kubernetes/pki/a.log"}, "cluster.yaml.*can only read"),
        ({"audit-log-path": "-"}, "warning: .*no audit policy"),
        ({"audit-policy-file": FILE}, "warning: .*nowhere to write"),
        (
            {"service-account-issuer": ["https://a.example", "https://b.example"]},
            "cluster.yaml.*as one value of service-acc",
        ),
        ({"service-account-key-file": f"{FILE},{FILE}"}, "cluster.yaml.*as one value of service-account-key-file"),
        (OIDC | {"oidc-client-id": ["a", "b"]}, "cluster.yaml.*as one value\n"),
    ],
)
def test_what_would_do_something_else(said, flags, expected):
    assert re.match(expected, said(plane(flags)))


@pytest.mark.server
@pytest.mark.parametrize("name", ["kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet"])
def test_no_flag_that_splits_is_refused_a_list(name):
    usage = subprocess.run([programs.find(name), "--help"], capture_output=True, text=True, check=True).stdout
    types = dict(re.findall(r"^ +--([-\w]+) (\S+)", usage, re.MULTILINE))
    splitting = [flag for flag, kind in types.items() if kind == "strings" or kind.startswith("map")]
    assert splitting
    assert not [flag for flag in splitting if SINGLE.fullmatch(flag) and flag not in REPEATED]
    assert {flag for flag, kind in types.items() if kind == "stringArray"} <= REPEATED.keys()


def test_a_flag_that_names_a_dropped_file(new):
    repo = new(f"""
        nodeDefaults: {{files: [{{path: {FILE}, content: ca}}], preKubeadmCommands: [trust]}}
        controlPlane: {{apiServer: {{extraArgs: {OIDC | {"oidc-ca-file": FILE}}}}}}
    """)
    repo.set("nodes.control-plane.files=[{path: /a, content: a}]", "nodes.control-plane.preKubeadmCommands=[own]")
    error = repo.error()
    assert f"oidc-ca-file: kube-apiserver would not start: the files of nodes[0] no longer include {FILE}" in error
    assert re.findall("warning: .* drops: (.*)", error) == [FILE, "trust"]


@pytest.mark.parametrize(
    ("pods", "flags", "expected"),
    [
        ("10.40.0.0/25", {"node-cidr-mask-size-ipv4": 28}, ""),
        ("10.40.0.0/16", {"node-cidr-mask-size": 26}, ""),
        ("10.40.0.0/25", {"node-cidr-mask-size": 28}, "kubeadm does not read this flag"),
        ("10.40.0.0/22", {"node-cidr-mask-size-ipv4": 20}, "cannot be split into a /20"),
        ("10.40.0.0/16", {"node-cidr-mask-size": 26, "node-cidr-mask-size-ipv4": 26}, "with both"),
        ("10.40.0.0/16", {"node-cidr-mask-size-ipv4": "/26"}, "expected the length of a prefix"),
        ("10.40.0.0/16", {"node-cidr-mask-size-ipv6": 64}, "the pod range is IPv4"),
    ],
)
def test_the_range_of_a_node(pods, flags, expected):
    found = findings(f"network: {{pods: {pods}}}\ncontrolPlane: {{controllerManager: {{extraArgs: {flags}}}}}")
    assert [expected in one for one in found] == [True] * bool(expected)


def test_kubeadm_reads_only_the_mask_for_ipv4(new, tmp_path):
    flags = "{controllerManager: {extraArgs: {node-cidr-mask-size-ipv4: 28}}}"
    machines = new(f"network: {{pods: 10.40.0.0/25}}\ncontrolPlane: {flags}").machines
    node = Machine(machines, machines.control_plane, tmp_path / "disk")
    node.validate()
    (flag,) = node.group.kubeadm["clusterConfiguration"]["controllerManager"]["extraArgs"]
    flag["name"] = "node-cidr-mask-size"
    with pytest.raises(KubeadmError, match="smaller than the size of node subnet"):
        node.validate()


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ({"cpu-manager-policy": "static"}, r"warning: .*kubeletArgs.cpu-manager-policy: .*needs reserved CPU"),
        ({"cpu-manager-policy": "static", "kube-reserved": "cpu=0,memory=1Gi"}, "warning: .*needs reserved CPU"),
        ({"cpu-manager-policy": "static", "system-reserved": "memory=1Gi,cpu=500m"}, "$"),
        ({"cpu-manager-policy": "static", "reserved-cpus": "0"}, "$"),
        ({"cpu-manager-policy": "Static"}, "cluster.yaml.*Static is not a cpu-manager-policy"),
        ({"memory-manager-policy": "Static"}, "warning: .*needs reserved memory"),
        ({"eviction-soft": "memory.available<1Gi"}, "warning: .*needs a grace period"),
    ],
)
def test_kubelet_policies(said, flags, expected):
    assert re.match(expected, said({"nodes": [{"role": "worker", "kubeletArgs": flags}]}))


def test_a_patch_can_give_the_policy_or_the_reserve(said):
    keys, head = {"controlPlane": {"patches": ["own"]}}, "kind: KubeletConfiguration\ncpuManagerPolicy: static\n"
    assert "needs reserved CPU" in said(keys, own=head)
    assert said(keys, own=head + "kubeReserved: {cpu: '1'}") == ""


def test_a_workers_kubelet_patch_needs_its_folder(said):
    file = {"path": "/etc/kubernetes/patches/kubeletconfiguration+merge.yaml", "content": "maxPods: 60"}
    keys = {"nodes": [{"role": "worker", "files": [file]}]}
    assert re.match(r"cluster.yaml:\d+:\d+: nodes\[0\].files\[0\]: kubeadm would ignore", said(keys))
    operation = (
        "[{op: add, path: /spec/template/spec/joinConfiguration/patches, value: {directory: /etc/kubernetes/patches}}]"
    )
    component = {
        "apiVersion": "kustomize.config.k8s.io/v1alpha1",
        "kind": "Component",
        "patches": [{"target": {"kind": "KubeadmConfigTemplate"}, "patch": operation}],
    }
    assert said(keys, **{"patches/kustomization.yaml": yamlio.dump(component)}) == ""


@pytest.mark.parametrize(
    ("field", "minor", "is_known"),
    [
        ("memoryReservationPolicy: None", 36, True),
        ("tlsCurvePreferences: [29]", 36, True),
        ("memoryReservationPolicy: None", 35, False),
        ("mergeDefaultEvictionSettings: true", 33, True),
        ("mergeDefaultEvictionSettings: true", 32, False),
    ],
)
def test_kubelet_fields_go_by_minor(said, field, minor, is_known):
    keys = {"kubernetesVersion": f"v1.{minor}.0", "controlPlane": {"patches": ["own"]}}
    found = said(keys, own=f"kind: KubeletConfiguration\n{field}")
    assert found == "" if is_known else f"the kubelet of 1.{minor} has no field" in found


@pytest.mark.parametrize("entry", ["own", "own/corednsdeployment.yaml", {"path": "x", "target": "corednsdeployment"}])
def test_a_patch_of_coredns_is_refused_for_its_true_reason(said, entry):
    patch = {"own/corednsdeployment.yaml": "kind: Deployment\nmetadata: {name: coredns}\nspec: {replicas: 3}"}
    assert "only when it creates the cluster" in said({"controlPlane": {"patches": [entry]}}, **patch)
