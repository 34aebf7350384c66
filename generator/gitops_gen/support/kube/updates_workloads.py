"""The updates of workloads that the API server refuses only in some cases."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from gitops_gen.support.kube.objects import Obj, dig, maps_at, pod_template
from gitops_gen.support.kube.updates_model import Refusal, Update

_CONTAINERS = ("containers", "initContainers")
_PLACEMENT = ("nodeSelector", "tolerations", "schedulingGates")


def strategy(update: Update) -> Iterator[Refusal]:
    field = "strategy" if update.new["kind"] == "Deployment" else "updateStrategy"
    before, after = update.at(f"spec.{field}.type")
    if before == "RollingUpdate" != after and dig(update.new, "spec", field, "rollingUpdate") is not None:
        default = "maxSurge: 25%" if field == "strategy" else "partition: 0"
        remedy = (
            f"the rollingUpdate that the API server filled in stays, and {after} forbids it, "
            f"so first merge a change that only writes out {default} in spec.{field}.rollingUpdate"
        )
        yield Refusal(f"spec.{field}.type", before, after, remedy)


def history_limit(update: Update) -> Iterator[Refusal]:
    """Yield a refusal for a StatefulSet's new revisionHistoryLimit, which only Kubernetes 1.33 and later accept."""
    if update.minor is None or update.minor < 33:
        remedy = "keep the old revisionHistoryLimit until the cluster runs Kubernetes 1.33"
        check = "" if update.minor else "that the cluster runs Kubernetes 1.33 or later"
        yield from update.changed("spec.revisionHistoryLimit", remedy=remedy, check=check)


def volume_sources(update: Update) -> Iterator[Refusal]:
    """Yield a refusal for each volume that gains a source.

    The API server gives a volume with no source an emptyDir, which stays beside a source that is added later.
    """
    for volume in maps_at(pod_template(update.new), "spec", "volumes"):
        if "emptyDir" in volume and (sources := sorted(map(str, volume.keys() - {"name", "emptyDir"}))):
            remedy = "the emptyDir that the API server filled in stays, so give the volume a new name"
            yield Refusal(f"volumes[{volume.get('name')}]", "emptyDir", sources[0], remedy)


def job(update: Update) -> Iterator[Refusal]:
    if update.is_replaced and not dig(update.new, "spec", "manualSelector"):
        remedy = "a replace clears the selector that the API server generated, so have the engine force the Job too"
        yield Refusal("spec.selector", "(generated)", None, remedy)
    spec = update.new.get("spec")
    if dig(spec, "completionMode") != "Indexed" or dig(spec, "completions") != dig(spec, "parallelism"):
        yield from update.changed("spec.completions")
    if not dig(update.old, "spec", "suspend"):
        yield from update.changed("spec.template")
        return
    pod = "spec.template.spec"
    placement = (*(f"{pod}.{field}" for field in _PLACEMENT), f"{pod}.affinity.nodeAffinity")
    yield from update.changed(
        *placement,
        *(f"spec.template.metadata.{field}" for field in ("labels", "annotations")),
        check="that the Job is still suspended and, before Kubernetes 1.36, has never run",
    )
    yield from update.changed(*update.fields_but(pod, "affinity", *_PLACEMENT, *_CONTAINERS))
    yield from update.changed(*update.fields_but(f"{pod}.affinity", "nodeAffinity"))
    for refusal in update.changed(*(f"{pod}.{field}" for field in _CONTAINERS)):
        only_resources = _without(refusal.before, "resources") == _without(refusal.after, "resources")
        check = "that the Job is still suspended, on Kubernetes 1.36 or later"
        yield refusal._replace(check=check) if only_resources else refusal


def pod(update: Update) -> Iterator[Refusal]:
    free = ["activeDeadlineSeconds", "schedulingGates", "tolerations", *_CONTAINERS]
    if dig(update.old, "spec", "schedulingGates"):
        free += ["affinity", "nodeSelector"]
        check = "that the Pod is still gated, and that the change only narrows its choice of nodes"
        yield from update.changed("spec.nodeSelector", "spec.affinity.nodeAffinity", check=check)
        yield from update.changed(*update.fields_but("spec.affinity", "nodeAffinity"))
    yield from update.changed(*update.fields_but("spec", *free))
    for path in (f"spec.{field}" for field in _CONTAINERS):
        before, after = (_without(side, "image") for side in update.at(path))
        if before != after:
            yield Refusal(path, before or None, after or None)
    before, after = (_without(side, "tolerationSeconds") for side in update.at("spec.tolerations"))
    if any(toleration not in after for toleration in before):
        yield from update.changed("spec.tolerations")
    before, after = map(maps_at, update.at("spec.schedulingGates"))
    if any(gate not in before for gate in after):
        yield from update.changed("spec.schedulingGates")
    limit, new_limit = update.at("spec.activeDeadlineSeconds")
    if isinstance(limit, int) and not (isinstance(new_limit, int) and new_limit <= limit):
        yield from update.changed("spec.activeDeadlineSeconds")


def _without(items: Any, field: str) -> list[Obj]:
    return [{key: value for key, value in item.items() if key != field} for item in maps_at(items)]
