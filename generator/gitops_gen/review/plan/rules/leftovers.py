"""Objects that git no longer has and nothing will delete, with the commands that delete them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from gitops_gen.engines import commands
from gitops_gen.engines.reasons import Reason
from gitops_gen.model.layout import DeliverableKey, Side
from gitops_gen.review.plan.cleanup.removals import HOOK, KEEP, removals
from gitops_gen.review.plan.cleanup.stop_engine import stop_engine
from gitops_gen.review.plan.rules.addons import IN_USERS_NAMESPACES
from gitops_gen.state.comparison import Comparison, Placed
from gitops_gen.state.findings import Leftover, Note, subject_of
from gitops_gen.support.kube.objects import identity
from gitops_gen.support.kube.stock_objects import maker_of
from gitops_gen.support.words import counted

Step = Leftover.Step

_BUILT_IN_GROUPS = {"", "apps", "autoscaling", "batch", "policy"} | {
    f"{name}.k8s.io"
    for name in (
        *("admissionregistration", "apiextensions", "apiregistration", "certificates", "coordination", "discovery"),
        *("events", "flowcontrol.apiserver", "networking", "node", "rbac.authorization", "resource", "scheduling"),
        "storage",
    )
}
_VOLUME = ("volume", "Deleting a volume deletes its data.")
# For each kind that holds data or objects: its name in a plan, and what else is deleted with it.
_HOLDERS = {
    "CustomResourceDefinition": ("CRD", "Deleting a CRD deletes every object of its kind."),
    "Namespace": ("namespace", "Deleting a namespace deletes everything in it."),
    "PersistentVolume": _VOLUME,
    "PersistentVolumeClaim": _VOLUME,
}


def objects_stay(comparison: Comparison) -> Iterator[Leftover | Note]:
    groups: dict[tuple[Step, Side, Reason], list[Placed]] = defaultdict(list)
    unseen: dict[DeliverableKey, list[str]] = defaultdict(list)
    for side, old, reason in removals(comparison):
        if not reason or _is_someone_elses(old):
            continue
        if _may_be_in_a_referenced_chart(comparison, old):
            unseen[old.deliverable].append(str(identity(old.body)))
        else:
            groups[_step(old, reason), side, reason].append(old)
    for (step, side, reason), objects in sorted(groups.items(), key=lambda item: item[0][:2]):
        kubectl = comparison.kubectl(side)
        if step == Step.ENGINE:
            command = stop_engine(kubectl, objects)
        else:
            command = commands.delete(kubectl, (identity(one.body) for one in objects))
        yield Leftover(_description(step, side, reason, objects), command, step)
    for deliverable, names in unseen.items():
        yield Note(
            f"The chart of {subject_of(deliverable)} is now only referenced, so git no longer shows its objects. "
            "The following objects stay in the cluster. "
            f"Delete those that the chart no longer has: {', '.join(names)}"
        )


def _is_someone_elses(old: Placed) -> bool:
    """Return whether the clean-up must spare the object.

    A user's namespace holds that user's workloads, and the cluster needs the objects that kubeadm made.
    """
    return (old.deliverable in IN_USERS_NAMESPACES and old.body["kind"] == "Namespace") or maker_of(
        old.body
    ) is not None


def _may_be_in_a_referenced_chart(comparison: Comparison, old: Placed) -> bool:
    was, now = comparison.before.lock.units.get(old.deliverable), comparison.after.lock.units.get(old.deliverable)
    return bool(was and now and now.release and not was.release and old.body["kind"] != "Namespace")


def _step(old: Placed, reason: Reason) -> Step:
    group, kind, _, _ = identity(old.body)
    if old.belongs_to_engine:
        return reason.step_of_own
    if group not in _BUILT_IN_GROUPS:
        return Step.CUSTOM_RESOURCES
    if kind in ("CustomResourceDefinition", "Namespace"):
        return Step.CRDS_AND_NAMESPACES
    return Step.REMAINS if kind in _HOLDERS or reason in (KEEP, HOOK) else Step.OBJECTS


def _description(step: Step, side: Side, reason: Reason, objects: list[Placed]) -> str:
    plain = ("custom resource" if step == Step.CUSTOM_RESOURCES else "object", "")
    kinds = [_HOLDERS.get(one.body["kind"], plain) for one in objects]
    distinct = sorted(set(kinds))
    amounts = " and ".join(counted(kinds.count(kind), kind[0]) for kind in distinct)
    sentences = [f"The {side} cluster keeps {amounts}, because {reason.text}.", *(loss for _, loss in distinct)]
    return " ".join(filter(None, [*sentences, reason.advice]))


RULES = (objects_stay,)
