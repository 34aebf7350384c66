"""`verify`: the output on disk, judged by real kubeadm, kube-scheduler and two throw-away API servers."""

from __future__ import annotations

import logging
from collections.abc import Callable
from pathlib import Path

from gitops_gen.errors import CheckError, Problem
from gitops_gen.model import lock
from gitops_gen.model.generated import Generated
from gitops_gen.review import schemas
from gitops_gen.review.report import Report
from gitops_gen.review.rig import Rig
from gitops_gen.review.rig.kubeadm import Machine, kubeadm_version
from gitops_gen.review.schemas.store import lacks_version
from gitops_gen.review.verify import api_server, control_plane
from gitops_gen.review.verify.base import AppliedBase
from gitops_gen.review.verify.sync import Sync
from gitops_gen.review.verify.update import UpdateTrial
from gitops_gen.spec import Config
from gitops_gen.spec.accepted import sift
from gitops_gen.state import Snapshot, machines_of
from gitops_gen.support.kube.version import Version

__all__ = ["verify", "verify_snapshot"]

_progress = logging.getLogger("gitops_gen").info


def verify(root: Path, generated: Generated, differences: list[Problem], base: str | None = None) -> Report:
    """Judge the output on disk.

    If `base` names a commit, the API servers get that commit's output first, and so judge the change as an update.
    """
    config = generated.build.config
    start = None if base is None else AppliedBase.at(root, base)
    reason = start.why_not_updated(config.name) if start else ""

    def applier(sync: Sync) -> Sync | UpdateTrial:
        if not start or reason:
            return sync
        return UpdateTrial(sync, start, lock.read(root) or lock.Lock(), config.keys["review"]["accept"])

    if config.origin == "generated":
        report = verify_snapshot(Snapshot.on_disk(root), config.keys["gitops"]["namespace"], applier)
    else:
        report = _of_objects(Snapshot.on_disk(root), config, applier)
    if reason:
        report.unchecked.append(f"updates: {reason}, so every object was judged as a new one")
    report.problems[:0] = differences
    report.warnings = [*sift(report.warnings, config.source, "verify").to_tell, *generated.warnings]
    report.note_unvendored(generated.build)
    return report


def verify_snapshot(
    snapshot: Snapshot, engine_namespace: str | None, applier: Callable[[Sync], Sync | UpdateTrial] = lambda sync: sync
) -> Report:
    if not (machines := machines_of(snapshot.subject)):
        raise CheckError(*snapshot.problems, Problem("no Cluster is rendered", hint="Run: gitops-gen render"))
    report, crds = Report(list(snapshot.problems)), schemas.available_crds() or schemas.pull()
    ours = kubeadm_version()
    is_skewed = Version.of_cluster(machines.version).minor != ours.minor
    _progress("verifying %s (Kubernetes %s) with the programs of %s", machines.name, machines.version, ours)
    if is_skewed:
        report.unchecked.append(
            f"version skew: verify ran the programs of {ours}, "
            f"so it missed whatever differs in the cluster's {machines.version}"
        )
    with Rig() as rig:
        _progress("running kubeadm and kube-scheduler")
        node = Machine(machines, machines.control_plane, rig.folder / "control-plane")
        pods = control_plane.check(node, snapshot, report, is_skewed)
        _progress("starting etcd and two API servers")
        management, workload = api_server.api_servers(rig, node, pods, report)
        _progress("applying the management cluster's objects")
        namespaces = [engine_namespace] if engine_namespace else []
        applier(Sync(management, crds, report)).apply(snapshot, "management", namespaces)
        _progress("applying the workload cluster's objects")
        sync = Sync(workload, crds, report)
        applier(sync).apply(snapshot, "workload", [])
        _progress("checking pods against Pod Security")
        sync.admit_pods(snapshot.subject.workload, list(pods.values()))
    return report


def _of_objects(snapshot: Snapshot, config: Config, applier: Callable[[Sync], Sync | UpdateTrial]) -> Report:
    """Judge only the objects of a cluster that was made elsewhere, whose API server's flags are unknown."""
    report, crds = Report(list(snapshot.problems)), schemas.available_crds() or schemas.pull()
    report.unchecked.append("kubeadm and the API server's flags: gitops-gen did not make this cluster's control plane")
    namespaces = [
        config.keys["gitops"]["namespace"] or "",
        *(one.identity.namespace for one in snapshot.subject.management),
    ]
    with Rig() as rig:
        _progress("starting etcd and two API servers")
        management, workload = rig.api_servers([], [])
        _progress("applying the objects of both clusters")
        # An imported object keeps its API version, which the provider release that gitops-gen knows may not serve.
        others = {one.identity[:2] for one in snapshot.subject.management if lacks_version(crds, one.body)}
        known = {
            kind: crds[kind]
            for kind in {one.identity[:2] for one in snapshot.subject.management} & crds.keys() - others
        }
        applier(Sync(management, known, report)).apply(snapshot, "management", list(dict.fromkeys(namespaces)))
        sync = Sync(workload, crds, report)
        applier(sync).apply(snapshot, "workload", [])
        sync.admit_pods(snapshot.subject.workload, [])
    return report
