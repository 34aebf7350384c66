"""Updates that the API server refuses, that never reach it, or that clear what another program wrote."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.engines import manner_of
from gitops_gen.engines.crs import PAYLOAD_KEY
from gitops_gen.engines.manner import Manner
from gitops_gen.engines.protection import IRREPLACEABLE_KINDS
from gitops_gen.model.layout import CRS, SIDES
from gitops_gen.state.comparison import Comparison
from gitops_gen.state.diff import field_diffs
from gitops_gen.state.findings import Change, Level, Note, subject_of
from gitops_gen.support import yamlio
from gitops_gen.support.kube.hooks import is_install_run
from gitops_gen.support.kube.objects import Identity, Obj, annotations_of, dig, identity, map_at, maps_at
from gitops_gen.support.kube.updates import Refusal, refusals, storage_classes
from gitops_gen.support.kube.updates_data import CLAIM_SIZE

_SERVING_KINDS = ("DaemonSet", "Deployment", "Pod", "ReplicaSet", "ReplicationController", "Service", "StatefulSet")


def recreate_id(of: Identity) -> str:
    """Return the id that `review.accept` lists to let a refused update through."""
    return f"recreate:{of.kind}/{of.name}"


def updates_are_possible(comparison: Comparison) -> Iterator[Change | Note]:
    after = comparison.after
    classes = {
        side: storage_classes(placed.body for key, placed in after.objects.items() if key[0] == side) for side in SIDES
    }
    for (side, name), old, new in comparison.altered:
        if not (old and new):
            continue
        manner = manner_of(new.body, new.folder, after.lock, after.snapshot.files)
        is_replaced, minor = manner is Manner.REPLACE, comparison.running_minor(side)
        if manner is Manner.ONCE:
            if not is_install_run(new.body):  # Helm would not run an install hook again either
                yield Note(
                    f"{name} is applied only once, so this change will not reach the cluster. "
                    "Make the same change there by hand."
                )
        elif manner is not Manner.HOOK and (
            found := refusals(old.body, new.body, classes[side], is_replaced=is_replaced, minor=minor)
        ):
            subject = subject_of(new.deliverable) if new.deliverable in after.lock.units else "engine"
            yield (_forced if manner is Manner.FORCE else _refused)(subject, name, found)


def _refused(subject: str, name: Identity, found: list[Refusal]) -> Change:
    if certain := [refusal for refusal in found if not refusal.check]:
        effect = f"cannot update {name}, because the API server refuses the change; {_remedies(certain)}"
        return Change(Level.BLOCKED, subject, effect, 0, _causes(certain), recreate_id(name))
    if all(refusal.path == CLAIM_SIZE for refusal in found):
        return Change(Level.SAFE, subject, f"grows {name}", 0, _causes(found), check=_checks(found))
    effect = f"updates {name} in a way that the API server may refuse; if it does, {_remedies(found)}"
    return Change(Level.DISRUPTIVE, subject, effect, 0, _causes(found), check=_checks(found))


def _forced(subject: str, name: Identity, found: list[Refusal]) -> Change:
    level = Level.DISRUPTIVE if name.kind in _SERVING_KINDS else Level.SAFE
    effect = f"makes the engine delete {name} and create it again"
    if name.kind in IRREPLACEABLE_KINDS:
        level, effect = Level.DESTRUCTIVE, f"{effect}, which can delete all the data in it when this change syncs"
    is_certain = any(not refusal.check for refusal in found)
    return Change(level, subject, effect, 0, _causes(found), check="" if is_certain else _checks(found))


def _causes(found: list[Refusal]) -> list[str]:
    return [diff.brief() for one in found for diff in field_diffs(one.before, one.after, one.path)]


def _remedies(found: list[Refusal]) -> str:
    return "; ".join(dict.fromkeys(refusal.remedy for refusal in found))


def _checks(found: list[Refusal]) -> str:
    return f"Check {'; '.join(dict.fromkeys(refusal.check for refusal in found))}."


def ca_bundles_stay(comparison: Comparison) -> Iterator[Note]:
    """Note each object whose caBundle a ClusterResourceSet clears.

    Cluster API writes every object of a changed payload again, and clears the fields that git lacks.
    """
    with_jobs = {placed.deliverable for placed in comparison.after.objects.values() if placed.body["kind"] == "Job"}
    new_jobs = {new.deliverable for _, old, new in comparison.altered if new and not old and new.body["kind"] == "Job"}
    for _, _, new in comparison.altered:
        if not (new and new.folder == CRS and (payload := dig(new.body, "data", PAYLOAD_KEY))):
            continue
        for body in yamlio.load_all(payload):
            old = comparison.before.objects.get(("workload", identity(body)))
            if old and _is_given_its_ca(body, has_job=old.deliverable in with_jobs):
                remedy = (
                    "check that the add-on's new Job has written the caBundle again"
                    if old.deliverable in new_jobs
                    else "make the Job or controller write the caBundle again"
                )
                yield Note(
                    f"{identity(body)} is applied again, which clears the caBundle that a Job or controller gave it. "
                    f"After the merge, {remedy}. To avoid the problem, deliver the add-on with sync or helm."
                )


def _is_given_its_ca(body: Obj, *, has_job: bool) -> bool:
    """Return whether the object relies on a Job or a controller to write its caBundle.

    A webhook cannot work without a caBundle. An APIService may rely on the API server's own trust instead, as the one
    that gitops-gen renders does.
    """
    if any(str(key).startswith("cert-manager.io/inject-") for key in annotations_of(body)):
        return False  # cert-manager restores the caBundle at once
    clients = {
        "APIService": [map_at(body, "spec")] if has_job else [],
        "CustomResourceDefinition": [map_at(body, "spec", "conversion", "webhook", "clientConfig")],
        "MutatingWebhookConfiguration": (hooks := [map_at(one, "clientConfig") for one in maps_at(body, "webhooks")]),
        "ValidatingWebhookConfiguration": hooks,
    }.get(body["kind"], [])
    return any(one.get("service") and not (one.get("caBundle") or one.get("insecureSkipTLSVerify")) for one in clients)


RULES = (updates_are_possible, ca_bundles_stay)
