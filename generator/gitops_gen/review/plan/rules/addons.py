"""What happens to each add-on, and to the objects in `resources/`."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from gitops_gen.engines import CONTROLLERS
from gitops_gen.engines.protection import IRREPLACEABLE_KINDS
from gitops_gen.features import FEATURES
from gitops_gen.model.build import LAYERS, RESOURCES
from gitops_gen.model.delivered import Delivered
from gitops_gen.model.layout import DeliverableKey
from gitops_gen.review.plan import charts
from gitops_gen.state.comparison import Comparison, Key, Placed
from gitops_gen.state.findings import Change, Level, subject_of
from gitops_gen.support.kube.objects import LONG_RUNNING, Obj, dig, pod_template
from gitops_gen.support.kube.stock_objects import maker_of
from gitops_gen.support.words import counted

IN_USERS_NAMESPACES = {deliverable for feature in FEATURES for deliverable in feature.in_users_namespaces}

_DATA_IN = {
    "CustomResourceDefinition": "every object of the CRD's kind",
    "Namespace": "everything in the namespace",
    "volume": "the data on the volume",
}

Altered = list[tuple[Key, Placed | None, Placed | None]]


def addons_change(comparison: Comparison) -> Iterator[Change]:
    """Yield the changes to add-ons and `resources/`. The rules for machines cover Cluster API's objects there."""
    before, after = comparison.before.lock.units, comparison.after.lock.units
    altered: dict[DeliverableKey, Altered] = defaultdict(list)
    for key, old, new in comparison.altered:
        if (placed := new or old) and not comparison.is_cluster_api(key):
            altered[placed.deliverable].append((key, old, new))
    for deliverable in after | before:
        was, now = before.get(deliverable), after.get(deliverable)
        is_addon = deliverable.name not in (*LAYERS, RESOURCES)
        if is_addon or (was and now):
            yield from _of_addon(comparison, deliverable, was, now, altered[deliverable])
        elif altered[deliverable]:
            yield _of_objects(comparison, deliverable, altered[deliverable])


def _of_addon(
    comparison: Comparison, deliverable: DeliverableKey, was: Delivered | None, now: Delivered | None, altered: Altered
) -> Iterator[Change]:
    subject = subject_of(deliverable)
    if was and now:
        if _route(was) != _route(now):
            effect = "moves to another kind of delivery"
            yield Change(Level.DISRUPTIVE, subject, effect, 0, [f"delivery {_route(was)} -> {_route(now)}"])
        if change := charts.change_of(comparison, deliverable, subject):
            yield change
        if altered and _route(was) == _route(now):
            yield _of_objects(comparison, deliverable, altered)
    elif now:
        yield charts.installation(now, subject)
    elif was:
        gone = Change(Level.SAFE, subject, "is no longer delivered", 0, ["turned off"])
        is_needed = replace(gone, level=Level.DISRUPTIVE, effect=f"{gone.effect}, and nodes depend on this add-on")
        yield is_needed if was.critical else gone


def _route(way: Delivered) -> str:
    return way.delivery + (" of a referenced chart" if way.release and way.delivery == "sync" else "")


def _of_objects(comparison: Comparison, deliverable: DeliverableKey, altered: Altered) -> Change:
    causes = []
    for key, old, new in altered:
        name, diff = f"{key[1].kind} {key[1].name}", comparison.diff_of.get(key)
        fields = [field.brief().removeprefix("spec.template.spec.") for field in diff.fields] if diff else []
        causes += (
            [f"{name}: {field}" for field in fields] if old and new else [f"{name} {'added' if new else 'removed'}"]
        )
    causes = causes or [f"{key[1].kind} {key[1].name}: a checksum changed" for key, _, _ in altered]
    return Change(Level.SAFE, subject_of(deliverable), _effect(altered), 0, causes)


def _effect(altered: Altered) -> str:
    restarted = Counter(
        key[1].kind
        for key, old, new in altered
        if old and new and key[1].kind in LONG_RUNNING and pod_template(old.body) != pod_template(new.body)
    )
    if restarted:
        return "restarts " + " and ".join(counted(number, kind) for kind, number in sorted(restarted.items()))
    verbs = Counter("changes" if old and new else "adds" if new else "removes" for _, old, new in altered)
    return ", ".join(f"{verb} {counted(number, 'object')}" for verb, number in sorted(verbs.items()))


def holders_of_data_go(comparison: Comparison) -> Iterator[Change]:
    """Report the removal of objects that hold data. The engines keep them, but the clean-up deletes the data."""
    lost = defaultdict(list)
    for (_, identity), old, new in comparison.altered:
        if old and not new and old.deliverable not in IN_USERS_NAMESPACES and _holds_data(old.body):
            lost[old.deliverable].append(identity)
    for deliverable, identities in lost.items():
        was = comparison.before.lock.units.get(deliverable)
        effect = _loss({one.kind for one in identities}, by_helm=bool(was and was.delivery == "helm"))
        yield Change(Level.DESTRUCTIVE, subject_of(deliverable), effect, 0, [f"{one} removed" for one in identities])


def _loss(removed: set[str], *, by_helm: bool) -> str:
    """Return the words for which data goes with objects of these kinds, and when."""
    losses = []
    if kinds := sorted({kind if kind in _DATA_IN else "volume" for kind in removed - {"StatefulSet"}}):
        data = " and ".join(_DATA_IN[kind] for kind in kinds)
        losses.append(
            f"no longer has its {' and '.join(kinds)} in git; you lose {data} "
            "when you run the commands under 'Left behind'"
            + ", or sooner if Helm deletes the objects in an upgrade"
            * by_helm
        )
    if "StatefulSet" in removed:  # Its claims are not in git, so no clean-up command names them.
        losses.append(
            "no longer has its StatefulSet in git; you lose the data on that StatefulSet's volumes when their claims "
            "are deleted, by you, with the namespace or by its retention policy"
        )
    return "; it also ".join(losses)


def _holds_data(body: Obj) -> bool:
    """Return whether deleting the object deletes data. No clean-up deletes a namespace that Kubernetes made."""
    is_irreplaceable = body["kind"] in IRREPLACEABLE_KINDS and not maker_of(body)
    return is_irreplaceable or bool(dig(body, "spec", "volumeClaimTemplates"))


def objects_move(comparison: Comparison) -> Iterator[Change]:
    """Report objects that move to another folder. The old folder prunes them unless the new folder syncs first."""
    before, after = comparison.before, comparison.after
    if not (controller := CONTROLLERS.get(before.lock.engine)):
        return
    moved = defaultdict(list)
    for key, new in after.objects.items():
        if (old := before.objects.get(key)) and old.deliverable != new.deliverable and not controller.spares(old.body):
            was = before.lock.units.get(old.deliverable)
            if was and was.delivery != "crs":
                moved[new.deliverable].append(f"{key[1]} moves here from {subject_of(old.deliverable)}")
    for deliverable, causes in moved.items():
        check = (
            "Check that these objects can safely be deleted and created again, "
            "which happens if the engine syncs their old folder first."
        )
        yield Change(
            Level.DISRUPTIVE,
            subject_of(deliverable),
            f"takes over {counted(len(causes), 'object')}",
            0,
            causes,
            check=check,
        )


RULES = (addons_change, holders_of_data_go, objects_move)
