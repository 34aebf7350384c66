"""Objects that leave git but must stay in the cluster: those of kubeadm and the API server, and those marked keep."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.engines.protection import is_marked_keep
from gitops_gen.engines.sops import MARK_BY_HAND
from gitops_gen.review.plan.cleanup.removals import removals
from gitops_gen.state.comparison import Comparison, Placed
from gitops_gen.state.findings import Change, Level, Note, subject_of
from gitops_gen.support.kube.objects import identity, is_encrypted
from gitops_gen.support.kube.stock_objects import Maker, maker_of


def vital_objects_leave(comparison: Comparison) -> Iterator[Change | Note]:
    for side, old, stays in removals(comparison):
        maker = maker_of(old.body)
        if stays and maker:
            yield Note(
                f"{identity(old.body)} is no longer in git. It stays on the {side} cluster as it was last applied, "
                f"because {maker.name} made it. To restore the original object, {_way_back(maker)}."
            )
        elif not stays and (maker or is_marked_keep(old.body)):
            whose = f"which {maker.name} made" if maker else "which is marked helm.sh/resource-policy: keep"
            effect = f"deletes {identity(old.body)}, {whose}"
            yield Change(Level.DESTRUCTIVE, subject_of(old.deliverable), effect, 0, _why_and_remedy(comparison, old))


def _way_back(maker: Maker) -> str:
    if not maker.phase:
        return "copy it from a new cluster of the same version"
    where = "on a control-plane machine, with the cluster's kubeadm configuration as --config"
    if maker.phase.startswith("addon "):  # Without --print-manifest, kubeadm would keep an edited Corefile.
        return f"run `kubeadm init phase {maker.phase} --print-manifest` {where}, and apply what it prints"
    return f"run `kubeadm init phase {maker.phase}` {where}"


def _why_and_remedy(comparison: Comparison, old: Placed) -> list[str]:
    was = comparison.before.lock.units.get(old.deliverable)
    if was and was.delivery == "helm":
        why = "Helm deletes the object when the release is upgraded or uninstalled"
        first = "annotate it helm.sh/resource-policy: keep in the chart, and run install.sh"
    elif is_encrypted(old.body):
        why = "the engine prunes the object, because gitops-gen cannot annotate an encrypted file"
        first = f"annotate it {MARK_BY_HAND}, and wait for the sync"
    else:
        why = "the engine prunes the object, because the base was rendered without the annotations that forbid pruning"
        first = "put it back in git, render, and wait for the sync"
    return [why, f"to keep the object, {first}; then remove it from git in a later commit"]


RULES = (vital_objects_leave,)
