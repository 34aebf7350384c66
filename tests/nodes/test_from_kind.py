"""`new-cluster --from-kind`."""

import textwrap
from pathlib import Path

import pytest

from gitops_gen.errors import InputError
from gitops_gen.scaffold.from_kind import convert
from gitops_gen.support import yamlio
from gitops_gen.support.kube.cluster_api import by_name
from support.repo import EXAMPLES, URL, Repo, run
from support.settings import findings

HEAD = "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\n"
KINDS_NETWORK = {"pods": "10.244.0.0/16", "services": "10.96.0.0/16"}


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def converted(text, head=HEAD):
    """The keys that differ between conversions, and the warnings. The result is always a valid configuration."""
    Path("kind.yaml").write_text(head + textwrap.dedent(text).lstrip("\n"))
    result, notes = convert(Path("kind.yaml"))
    data = {key: value for key, value in yamlio.load(result).items() if key not in ("apiVersion", "kind")}
    assert findings(yamlio.dump({key: value for key, value in data.items() if key != "name"}), data["name"]) == []
    assert data.pop("provider") == {"name": "docker"}
    return data, [f"{note.at.line} {note.key}: {note.message}" for note in notes]


def test_the_example_becomes_a_repository():
    result = run("new-cluster", "lab", "--from-kind", EXAMPLES / "kind.yaml", "--repo-url", URL, "--no-git")
    assert result.stderr == (
        f"warning: {EXAMPLES / 'kind.yaml'}:9:5: nodes[0].extraPortMappings: not carried over\n"
        "  The docker provider publishes no ports of a machine. Use kubectl port-forward instead.\n"
    )
    machines = Repo("lab").machines
    assert (machines.name, machines.version) == ("lab", "v1.34.3")
    assert machines.cluster["spec"]["clusterNetwork"]["pods"] == {"cidrBlocks": ["10.200.0.0/16"]}
    assert {name: group.size.max for name, group in machines.groups.items()} == {
        "control plane": 1,
        "worker": 2,
        "worker-2": 1,
    }
    special = machines.groups["worker-2"]
    assert (
        by_name(special.kubeadm, "joinConfiguration", "nodeRegistration", "kubeletExtraArgs")["node-labels"]
        == "example.com/disk=ssd"
    )
    assert special.machine["spec"]["template"]["spec"]["backend"]["docker"] == {
        "extraMounts": [{"hostPath": "/srv/data", "containerPath": "/data", "readOnly": True}]
    }


def test_an_empty_configuration_is_one_node():
    assert converted("") == (
        {"name": "kind", "network": KINDS_NETWORK, "nodes": [{"role": "control-plane", "replicas": 1}]},
        [],
    )


def test_the_older_format_with_replicas():
    data, notes = converted(
        """
        nodes:
          - role: control-plane
            replicas: 2
            image: kindest/node:v1.13.2
          - role: worker
            replicas: 3
          - role: worker
            replicas: 0
          - role: external-load-balancer
          - role: external-etcd
        """,
        "apiVersion: kind.sigs.k8s.io/v1alpha2\nkind: Config\n",
    )
    assert "kubernetesVersion" not in data
    assert data["nodes"] == [
        {"role": "control-plane", "replicas": 3},
        {"name": "worker", "role": "worker", "replicas": 3},
        {"role": "external-load-balancer"},
    ]
    assert notes == [
        "4 nodes[0]: 2 control-plane nodes cannot keep etcd's quorum, so there are 3",
        "6 nodes[0].image: not carried over: Cluster API cannot run v1.13.2, so these machines get v1.36.1",
        "12 nodes[4]: not carried over: etcd runs on the control plane",
    ]


def test_everything_carries_over_or_is_listed(tmp_path):
    data, notes = converted("""
        name: My.Cluster
        featureGates: {B: false, A: true}
        runtimeConfig: {api/alpha: "false"}
        networking:
          ipFamily: dual
          podSubnet: fd00::/56,10.1.0.0/16
          disableDefaultCNI: true
          kubeProxyMode: ipvs
          apiServerPort: 6443
        containerdConfigPatches: [x]
        surprise: 1
        nodes:
          - image: kindest/node:v1.33.1@sha256:abc
          - {role: control-plane, labels: {a: b}}
          - {role: control-plane, image: "kindest/node:v1.33.1@sha256:abc"}
          - role: worker
            image: kindest/node:v1.32.0
            labels: {version: 1.10, "on": no, kubernetes.io/role: x}
            kubeadmConfigPatches: [x]
            extraMounts:
              - {hostPath: ./data, containerPath: /data, propagation: Bidirectional}
          - {role: worker, image: "localhost:5000/node"}
    """)
    gates = {"feature-gates": "A=true,B=false"}
    mounts = [{"hostPath": str(tmp_path / "data"), "containerPath": "/data"}]
    assert data == {
        "name": "my-cluster",
        "kubernetesVersion": "v1.33.1",
        "network": KINDS_NETWORK | {"pods": "10.1.0.0/16", "cni": "none"},
        "nodeDefaults": {"kubeletArgs": gates},
        "nodes": [
            {"role": "control-plane", "replicas": 3, "machine": {"image": "kindest/node:v1.33.1@sha256:abc"}},
            {
                "name": "worker",
                "role": "worker",
                "replicas": 1,
                "machine": {"mounts": mounts},
                "labels": {"version": "1.10", "on": "no"},
            },
            {"name": "worker-2", "role": "worker", "replicas": 1, "machine": {"image": "localhost:5000/node"}},
        ],
        "controlPlane": {
            "apiServer": {"extraArgs": gates | {"runtime-config": "api/alpha=false"}},
            "controllerManager": {"extraArgs": gates},
            "scheduler": {"extraArgs": gates},
        },
    }
    assert notes == [
        "3 name: this cannot name a namespace, so the cluster is called my-cluster",
        "4 featureGates: these reach the control plane and the kubelets, but not kube-proxy",
        "7 networking.ipFamily: not carried over: the cluster uses ipv4",
        "8 networking.podSubnet: only one IPv4 range is supported, so this becomes 10.1.0.0/16",
        "10 networking.kubeProxyMode: not carried over: the cluster uses iptables",
        "11 networking.apiServerPort: not carried over",
        "12 containerdConfigPatches: not carried over",
        "13 surprise: not carried over",
        "16 nodes[1]: control-plane nodes are all alike, so this one gets the settings of the first",
        "19 nodes[3].image: not carried over: a cluster has one version, so these machines get v1.33.1",
        "20 nodes[3].labels.kubernetes.io/role: not carried over: a kubelet with this label refuses to start, and Cluster API does not copy it",
        "21 nodes[3].kubeadmConfigPatches[0]: not carried over: this patch names no kind",
        f"23 nodes[3].extraMounts[0].hostPath: the provider needs an absolute path, so this becomes {tmp_path / 'data'}",
        "23 nodes[3].extraMounts[0].propagation: not carried over",
        "24 nodes[4].image: its tag names no version, so it is taken to hold v1.33.1",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("apiVersion: v1\nkind: Pod\n", ["apiVersion: this file is not a kind configuration"]),
        ("apiVersion: gitops-gen/v1\n", ["apiVersion: this file is already a gitops-gen configuration"]),
        ("apiVersion: kind.x-k8s.io/v1alpha4\n", ["kind: the kind must be Cluster, but it is not set"]),
        (
            HEAD + "nodes: 3\nnetworking: {podSubnet: wide}\n",
            ["nodes: the value must be a list", "networking.podSubnet: this value is not an address range"],
        ),
        (
            HEAD + "featureGates: {A: maybe}\nnodes: [worker, {role: master, replicas: -1, extraMounts: [{}]}]\n",
            [
                "featureGates.A: the value must be true or false",
                "nodes[0]: the value must be a map",
                "nodes[1].role: kind has no role called master",
                "nodes[1].replicas: the value must be a whole number from 0 to 999",
                "nodes[1].extraMounts[0]: a mount needs hostPath and containerPath",
            ],
        ),
    ],
)
def test_bad_files(text, expected):
    with pytest.raises(InputError) as caught:
        converted(text, "")
    assert [f"{problem.key}: {problem.message}" for problem in caught.value.problems] == expected
