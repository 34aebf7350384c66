"""What we assume of the control plane's flags and mounts, beside what real kubeadm writes."""

import pytest

from gitops_gen.support.kube.control_plane import COMPONENTS
from gitops_gen.support.kube.mounts import is_mounted

MOUNT = """
kind: Pod
metadata: {name: kube-apiserver}
spec:
  volumes: [{name: mine, hostPath: {path: /etc/mine}}]
  containers: [{name: kube-apiserver, volumeMounts: [{name: mine, mountPath: /etc/mine}]}]
"""
JSON_MOUNT = """
- {op: add, path: /spec/volumes/-, value: {name: mine, hostPath: {path: /etc/mine}}}
- {op: add, path: /spec/containers/0/volumeMounts/-, value: {name: mine, mountPath: /etc/mine}}
"""
EXTRA_VOLUME = """
patches:
  - target: {kind: KubeadmControlPlaneTemplate}
    patch: |
      - op: add
        path: /spec/template/spec/kubeadmConfigSpec/clusterConfiguration/apiServer/extraVolumes/-
        value: {name: mine, hostPath: /etc/mine, mountPath: /etc/mine}
"""
WAYS = {
    "strategic": lambda repo: repo.write("p.yaml", MOUNT).set("controlPlane.patches=[p.yaml]"),
    "json": lambda repo: repo.write("p.yaml", JSON_MOUNT).set(
        "controlPlane.patches=[{path: p.yaml, target: kube-apiserver}]"
    ),
    "extraVolumes": lambda repo: repo.patch(EXTRA_VOLUME),
}


def containers(repo):
    return {
        name: pod["spec"]["containers"][0] for name, pod in repo.json("show", "static-pods").items() if "spec" in pod
    }


@pytest.mark.parametrize("way", WAYS)
def test_a_pod_sees_what_kubeadm_mounts_into_it_and_no_other_pods_files(new, way):
    repo = WAYS[way](new()).set("controlPlane.apiServer.extraArgs.client-ca-file=/etc/mine/ca.crt").render()
    real = {name: {mount["mountPath"] for mount in one["volumeMounts"]} for name, one in containers(repo).items()}
    assert "/etc/mine" in real["kube-apiserver"]
    everywhere = set().union(*real.values())
    for component in COMPONENTS:
        expected = {path for path in everywhere if any(f"{path}/".startswith(f"{m}/") for m in real[component.pod])}
        assert {
            path for path in everywhere if is_mounted(repo.machines.control_plane.kubeadm, component, path)
        } == expected


def test_a_flag_that_drops_part_of_kubeadms_list_is_pointed_out(new):
    repo = new().set("controlPlane.apiServer.extraArgs.enable-admission-plugins=AlwaysPullImages")
    said = repo.run("render").stderr.rpartition("  To accept this warning, add ")[0]
    assert said.partition(": controlPlane.apiServer.extraArgs.")[2] == (
        "enable-admission-plugins: this replaces kubeadm's list, and without NodeRestriction a kubelet can change "
        "any node and pod\n  Add NodeRestriction to the flag's list.\n"
    )
    assert "NodeRestriction" not in str(containers(repo)["kube-apiserver"]["command"])


def test_kubeadms_own_lists_draw_no_warning(new):
    repo = new()
    stock = containers(repo)
    for component, pod, flag in (
        ("apiServer", "kube-apiserver", "enable-admission-plugins"),
        ("apiServer", "kube-apiserver", "authorization-mode"),
        ("controllerManager", "kube-controller-manager", "controllers"),
    ):
        (value,) = (word.partition("=")[2] for word in stock[pod]["command"] if word.startswith(f"--{flag}="))
        repo.set(f"controlPlane.{component}.extraArgs.{flag}='{value}'")
    assert repo.run("render").stderr == ""
