"""The static pods that kubeadm writes for a fresh render, and for no configuration at all."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from gitops_gen.errors import InputError, Problem
from gitops_gen.model.generated import Generated
from gitops_gen.review.rig.kubeadm import KubeadmError, Machine, kubeadm_version
from gitops_gen.spec.accepted import sift
from gitops_gen.state import Snapshot, machines_of
from gitops_gen.support.disk import temporary_folder
from gitops_gen.support.kube.objects import Obj


def static_pods(generated: Generated, *, with_stock: bool) -> tuple[dict[str, Obj], dict[str, Obj], list[Problem]]:
    """Return the cluster's static pods by name, kubeadm's stock pods if they are asked for, and warnings."""
    if (config := generated.build.config).origin != "generated":
        message = "gitops-gen did not make this cluster's control plane, and so cannot show its static pods"
        raise InputError(config.problem(("provider", "name"), message, "Run: kubectl get pods --namespace kube-system"))
    machines, skew = machines_of(Snapshot.of(generated.files).subject), []
    assert machines is not None
    if (ours := kubeadm_version()).minor != generated.build.config.version.minor:
        skew.append(Problem(f"kubeadm {ours} wrote these, and the machines will run {machines.version}"))
    bare = replace(machines.control_plane, bootstrap={"kind": ""})
    with temporary_folder() as folder:
        try:
            pods = Machine(machines, machines.control_plane, Path(folder, "ours")).static_pods()
            stock = Machine(machines, bare, Path(folder, "stock")).static_pods() if with_stock else {}
        except KubeadmError as error:
            raise InputError(Problem(f"kubeadm refuses the control-plane configuration: {error}")) from None
    return pods, stock, [*generated.warnings, *sift(skew, generated.build.config.source, "show").to_tell]
