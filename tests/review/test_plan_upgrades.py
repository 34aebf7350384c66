"""What `plan` says of feature gates, CoreDNS and the add-ons that follow the version, at a new minor."""

import base64
import gzip

import pytest

from gitops_gen.support import yamlio
from support.repo import EXAMPLES

BASE = """
kubernetesVersion: v1.34.3
nodes: [{role: control-plane}, {name: web, role: worker, zones: [a, b]}]
addons: {tas: {enabled: false}, prometheus: {enabled: false}, node-exporter: {enabled: false}}
"""
UPGRADE = "kubernetesVersion=v1.35.1"
REACHED = UPGRADE.replace("kubernetesVersion", "upgrade.reached")
DROPPED = "UserNamespacesPodSecurityStandards"  # 1.35 is the first without it
DROP_IN = f"kind: KubeletConfiguration\nfeatureGates: {{{DROPPED}: true}}\n"
FLAG = {"name": "feature-gates", "value": f"{DROPPED}=true"}
PATCHES = {"patches": {"directory": "/etc/patches/"}}


@pytest.fixture
def repo(new):
    return new(BASE, commit=True)


def patched(repo, plane=None, pool=None, others=()):
    """Merge these into the kubeadm specs of the control plane and of the pool."""
    objects = list(others)
    for kind, name, spec in (
        ("KubeadmControlPlaneTemplate", "control-plane", plane and {"kubeadmConfigSpec": plane}),
        ("KubeadmConfigTemplate", "pool-web", pool),
    ):
        objects += [{"kind": kind, "metadata": {"name": name}, "spec": {"template": {"spec": spec}}}] if spec else []
    return repo.patch(yamlio.dump({"patches": [{"patch": yamlio.dump(one)} for one in objects]}))


def with_file(path, **file):
    return {"joinConfiguration": PATCHES, "files": [{"path": path, **file}]}


def notes(plan, word):
    return [note for note in plan["notes"] if word in note]


def blocked(plan):
    return {change["id"]: change for change in plan["changes"] if change["level"] == "blocked"}


def test_an_upgrade_lists_the_gates_of_every_source(repo):
    repo.write("kubelet.yaml", "kind: KubeletConfiguration\nfeatureGates: {InPatch: false}\n").set(
        "controlPlane.patches=[kubelet.yaml]",
        "controlPlane.apiServer.extraArgs.feature-gates=Shared=true",
        "controlPlane.etcd.extraArgs.feature-gates=OfEtcd=true",
        "nodes.web.kubeletArgs.feature-gates=Shared=1",
    )
    patched(repo, {"clusterConfiguration": {"featureGates": {"RootlessControlPlane": True}}}).render().commit()
    assert notes(repo.set(UPGRADE).json("plan"), "gate") == [
        "These feature gates are in use: InPatch=false (the kubelets of the control plane); "
        "RootlessControlPlane=true (kubeadm); Shared=true (kube-apiserver, the kubelets of pool web). "
        "Read what the release notes of Kubernetes 1.35 say about each gate."
    ]


def test_no_gate_no_note(repo):
    assert not notes(repo.set(UPGRADE).json("plan"), "gate")


@pytest.mark.parametrize(("version", "code"), [("v1.34.4", 0), ("v1.36.1", 1), ("v1.33.4", 1)])
def test_only_a_step_to_the_next_minor_gets_these_findings(repo, version, code):
    patched(repo, {"clusterConfiguration": {"apiServer": {"extraArgs": [FLAG]}}}).render().commit()
    plan = repo.set(f"kubernetesVersion={version}").json("plan", code=code)
    assert plan["notes"] == notes(plan, "while it waits for its upgrade") + notes(plan, "you cannot revert the upgrade")
    assert list(blocked(plan)) == [f"kubernetesVersion:{version}"] * code


PLACES = {
    "a flag": ("kube-scheduler", {"plane": {"clusterConfiguration": {"scheduler": {"extraArgs": [FLAG]}}}}),
    "a kubelet's flag": (
        "the kubelets of pool web",
        {"pool": {"joinConfiguration": {"nodeRegistration": {"kubeletExtraArgs": [FLAG]}}}},
    ),
    "a compressed patch": (
        "the kubelets of pool web",
        {
            "pool": with_file(
                "/etc/patches/kubeletconfiguration0+merge.yaml",
                content=base64.b64encode(gzip.compress(DROP_IN.encode())).decode(),
                encoding="gzip+base64",
            )
        },
    ),
    "a JSON patch of a command": (
        "kube-apiserver",
        {
            "plane": with_file(
                "/etc/patches/kube-apiserver+json.yaml",
                content=f"- {{op: add, path: /spec/containers/0/command/-, value: '--feature-gates=kube:{DROPPED}=true'}}\n",
            )
        },
    ),
    "a drop-in file": (
        "the kubelets of pool web",
        {
            "pool": {
                "joinConfiguration": {
                    "nodeRegistration": {"kubeletExtraArgs": [{"name": "config-dir", "value": "/etc/kubelet.d"}]}
                },
                "files": [{"path": "/etc/kubelet.d/10-gates.conf", "content": DROP_IN}],
            }
        },
    ),
}


@pytest.mark.parametrize("place", PLACES)
def test_a_dropped_gate_blocks_the_upgrade(repo, place):
    reader, specs = PLACES[place]
    patched(repo, **specs).render().commit()
    ((name, change),) = blocked(repo.set(UPGRADE).json("plan", code=1)).items()
    assert name == f"featureGate:{DROPPED}"
    assert change["causes"] == [
        f"{'kubelet' if 'kubelets' in reader else reader} lost the feature gate {DROPPED} in 1.35, and would not start",
        f"{DROPPED}=true is set for {reader}; remove the setting",
    ]


def test_a_blocked_gate_can_be_accepted_or_removed(repo):
    patched(repo, **PLACES["a flag"][1]).render().commit()
    plan = repo.set(UPGRADE, f"review.accept=['featureGate:{DROPPED}']").json("plan")
    assert blocked(plan)[f"featureGate:{DROPPED}"]["accepted"]
    assert not blocked(patched(repo).json("plan"))


def test_a_file_that_nothing_reads_sets_no_gate(repo):
    patched(repo, pool=with_file("/etc/other/kubeletconfiguration.yaml", content=DROP_IN)).render().commit()
    assert not notes(repo.set(UPGRADE).json("plan"), "gate")


@pytest.mark.parametrize(
    "file",
    [{"contentFrom": {"secret": {"name": "s", "key": "k"}}}, {"content": "a: ["}, {"content": "a", "encoding": "gzip"}],
    ids=["a Secret", "not YAML", "not gzip"],
)
def test_a_patch_that_cannot_be_read_is_named(repo, file):
    patched(repo, pool=with_file("/etc/patches/kubeletconfiguration.yaml", **file)).render().commit()
    assert notes(repo.set(UPGRADE).json("plan"), "gate") == [
        "The plan cannot read /etc/patches/kubeletconfiguration.yaml. "
        "Check that Kubernetes 1.35 accepts any feature gate in that file."
    ]


def test_kubeadm_has_gates_of_its_own(repo):
    gates = {"WaitForAllControlPlaneComponents": True, "ControlPlaneKubeletLocalMode": False, DROPPED: True}
    patched(repo, {"clusterConfiguration": {"featureGates": gates}}).render().commit()
    assert [change["causes"][0] for change in blocked(repo.set(UPGRADE).json("plan", code=1)).values()] == [
        "kubeadm has the feature gate ControlPlaneKubeletLocalMode locked to true since 1.35, and no longer supports false",
        "kubeadm lost the feature gate WaitForAllControlPlaneComponents in 1.35, and would refuse its configuration",
    ]


@pytest.mark.parametrize(("value", "emulated", "code"), [("false", "", 1), ("true", "", 0), ("false", "1.34", 0)])
def test_a_new_lock_blocks_only_the_other_value(repo, value, emulated, code):
    flags = [{"name": "feature-gates", "value": f"InPlacePodVerticalScaling={value}"}]
    flags += [{"name": "emulated-version", "value": emulated}] if emulated else []
    patched(repo, {"clusterConfiguration": {"apiServer": {"extraArgs": flags}}}).render().commit()
    assert list(blocked(repo.set(UPGRADE).json("plan", code=code))) == ["featureGate:InPlacePodVerticalScaling"] * code


def test_without_an_upgrade_only_a_new_fault_blocks(repo):
    patched(repo, {"clusterConfiguration": {"featureGates": {"EtcdLearnerMode": True}}})
    assert list(blocked(repo.json("plan", code=1))) == ["featureGate:EtcdLearnerMode"]
    repo.render().commit()
    assert repo.set("nodes.web.replicas=4").json("plan")["level"] == "safe"
    assert list(blocked(repo.set(UPGRADE).json("plan", code=1))) == ["featureGate:EtcdLearnerMode"]


def test_of_an_unknown_minor_nothing_is_claimed(repo):
    repo.set("kubernetesVersion=v1.98.0", f"controlPlane.apiServer.extraArgs.feature-gates={DROPPED}=true")
    plan = repo.render().commit().set("kubernetesVersion=v1.99.0").json("plan")
    assert notes(plan, "gate")[0].endswith("does not know Kubernetes 1.99, so check that 1.99 accepts each gate.")
    assert notes(plan, "CoreDNS")[0].endswith("the tag that kubeadm 1.99 installs, but no later than v1.14.6.")


def test_the_gates_of_cluster_yaml_that_the_version_takes_are_no_error(repo):
    repo.set(
        f"controlPlane.scheduler.extraArgs.feature-gates=Unheard=true,{DROPPED}=true,SidecarContainers=true",
        "controlPlane.apiServer.extraArgs={feature-gates: SidecarContainers=false, emulated-version: '1.32'}",
        "controlPlane.etcd.extraArgs.feature-gates=SidecarContainers=false",
        "nodes.web.kubeletArgs.feature-gates=SidecarContainers=false,SidecarContainers=true",
    )
    assert repo.json("plan")["level"] == "disruptive"


STAYS = (
    "CoreDNS stays at {}, because Cluster API upgrades it only when clusterConfiguration.dns.imageTag changes. "
    "To upgrade CoreDNS, patch that field of the KubeadmControlPlaneTemplate to v1.13.1, which kubeadm 1.35 installs."
)


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("", "", STAYS.format("the version that it runs")),
        ("v1.12.1", "v1.12.1", STAYS.format("v1.12.1")),
        ("v1.12.1", "", STAYS.format("v1.12.1")),
        ("v1.12.1", "v1.13.1", ""),
        ("", "v1.14.6", ""),
        (
            "v1.13.2",
            "v1.13.2",
            "CoreDNS stays at v1.13.2, which is no older than the v1.13.1 that kubeadm 1.35 installs.",
        ),
        (
            "",
            "v1.15.0",
            "CoreDNS v1.15.0 is newer than v1.14.6, the last version that Cluster API v1.14 can migrate to. "
            "Use v1.14.6, or check that your Cluster API knows v1.15.0.",
        ),
    ],
    ids=["unset", "kept", "removed", "moved", "set", "ahead", "too new"],
)
def test_coredns_stays_unless_its_tag_moves(repo, before, after, expected):
    patched(repo, before and {"clusterConfiguration": {"dns": {"imageTag": before}}}).render().commit()
    patched(repo, after and {"clusterConfiguration": {"dns": {"imageTag": after}}})
    assert notes(repo.set(UPGRADE).json("plan"), "CoreDNS") == ([expected] if expected else [])


def test_no_tag_moves_a_coredns_that_cluster_api_skips(repo):
    skip = "controlplane.cluster.x-k8s.io/skip-coredns"
    topology = {"controlPlane": {"metadata": {"annotations": {skip: ""}}}}
    cluster = {"kind": "Cluster", "metadata": {"name": "demo"}, "spec": {"topology": topology}}
    patched(repo, {"clusterConfiguration": {"dns": {"imageTag": "v1.15.0"}}}, others=[cluster])
    assert notes(repo.set(UPGRADE).json("plan"), "CoreDNS") == [
        f"CoreDNS stays at its version, because the control plane has {skip}. Upgrade CoreDNS yourself."
    ]


@pytest.mark.parametrize(
    ("provider", "setting", "tag"),
    [
        ("aws", "gitops.engine=flux", "v1.35.2"),
        ("azure", "gitops.engine=argocd", "v1.35.4"),
        ("gcp", "gitops.delivery=sync", "v35.0.8"),
        ("openstack", "gitops.delivery=helm", "v1.35.0"),
        ("vsphere", "gitops.engine=flux", "v1.35.0"),
    ],
)
def test_the_cloud_controller_runs_ahead_only_if_it_is_told_to(new, provider, setting, tag):
    repo = new(EXAMPLES / f"{provider}.yaml", "--set", setting, commit=True)
    assert notes(repo.set(UPGRADE).json("plan"), "add-on cloud-controller") == []
    assert notes(repo.set(REACHED).json("plan"), "add-on cloud-controller") == [
        f"The add-on cloud-controller moves to {tag} at once, so it is newer than the API server until the control plane "
        "is upgraded, and Kubernetes does not support a cloud controller that is newer than the API server. "
        "To avoid the mismatch, change upgrade.reached, or the image tag in addons.cloud-controller.values, "
        "in a later commit."
    ]


def test_the_autoscaler_runs_ahead_unless_it_is_held(new):
    repo = new(BASE.replace("zones: [a, b]", "autoscale: {min: 1, max: 3}"), commit=True)
    (note,) = notes(repo.set(UPGRADE, REACHED).json("plan"), "is newer than the API server")
    assert note.startswith("The add-on cluster-autoscaler moves to v1.35.2 at once")
    assert not notes(
        repo.set("addons.cluster-autoscaler.values.image.tag=v1.34.4").json("plan"), "is newer than the API server"
    )
    repo.render().commit().set("addons.cluster-autoscaler.values=null")
    assert not notes(repo.json("plan"), "is newer than the API server")
