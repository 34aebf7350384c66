"""The group of an object that declares machines itself, with no class. It may be v1beta1 or v1beta2."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from gitops_gen.state import metadata
from gitops_gen.state.fields import only, without
from gitops_gen.state.groups import control_plane
from gitops_gen.state.groups.model import Group, Wait
from gitops_gen.state.machines import autoscale_of, size_of
from gitops_gen.support.kube.cluster_api import AUTOSCALER_MAX, AUTOSCALER_MIN
from gitops_gen.support.kube.objects import Identity, Obj, dig, identity, map_at

KINDS = (
    *((metadata.CLUSTER_API, kind) for kind in ("MachineDeployment", "MachinePool", "MachineSet", "Machine")),
    (f"controlplane.{metadata.CLUSTER_API}", "KubeadmControlPlane"),
)
_OF_A_MACHINE = ("deletion", "minReadySeconds", "nodeDeletionTimeout", "nodeDrainTimeout", "nodeVolumeDetachTimeout")
_IN_PLACE = (
    *("deletion", "machineNaming", "remediation", "rollout.strategy"),
    *("machineNamingStrategy", "minReadySeconds", "progressDeadlineSeconds", "revisionHistoryLimit", "strategy"),
    *(f"template.spec.{name}" for name in _OF_A_MACHINE),
)
_REPLACING = ("failureDomains", "template.spec.failureDomain", "template.spec.bootstrap.dataSecretName")
_VERSIONS = ("version", "template.spec.version")
_AFTER = ("rollout.after", "rolloutAfter")
_REFERENCES = {
    "template.spec.bootstrap.configRef": "kubeadm",
    "template.spec.infrastructureRef": "machine",
    "machineTemplate.spec.infrastructureRef": "machine",
    "machineTemplate.infrastructureRef": "machine",
}

Templates = dict[tuple[str, ...], Obj]  # by kind, namespace and name


def group_of(side: str, obj: Obj, templates: Templates) -> Group:
    name, spec = identity(obj), map_at(obj, "spec")
    autoscale = autoscale_of(obj)
    rest = without(spec, ["paused", *(["replicas"] if isinstance(spec.get("replicas"), int) and not autoscale else [])])
    known = [metadata.PAUSED, *([AUTOSCALER_MIN, AUTOSCALER_MAX] if autoscale else [])]
    group = Group(
        key=(side, *name),
        pool=str(name),
        size=size_of(spec.get("replicas"), autoscale),
        autoscale=autoscale,
        wait=Wait.PAUSED if metadata.is_paused(obj) else None,
        settings=metadata.plain(obj["metadata"]),
        unread=obj | {"metadata": metadata.steering(obj["metadata"], known), "spec": rest},
    )
    if name.kind in ("MachineSet", "Machine"):  # no controller replaces the machines of these kinds
        return group
    references = only(spec, _REFERENCES)
    group = replace(
        group,
        version=str(_first(spec, _VERSIONS) or ""),
        replace_after=_first(spec, _AFTER),
        content={path.rpartition(".")[2]: only(ref, ("kind", "name")) for path, ref in references.items()},
        templates={_REFERENCES[path]: _template_spec(name, ref, templates) for path, ref in references.items()},
    )
    rest = without(rest, (*_VERSIONS, *_AFTER, *(f"{path}.{key}" for path in references for key in ("kind", "name"))))
    return _of_control_plane(group, rest) if name.kind == "KubeadmControlPlane" else _of_workers(group, rest, name.kind)


def referenced(obj: Obj) -> set[tuple[str, ...]]:
    """Return the kind, namespace and name of each template that the object makes machines from."""
    return {_target(identity(obj), ref) for ref in only(obj.get("spec"), _REFERENCES).values()}


def _of_control_plane(group: Group, spec: Obj) -> Group:
    return replace(
        group,
        content=group.content | {"kubeadm": control_plane.compared(spec)},
        settings=group.settings | control_plane.settings(spec),
        unread=group.unread | {"spec": control_plane.unread(spec)},
        kubeadm=map_at(spec, "kubeadmConfigSpec"),
    )


def _of_workers(group: Group, spec: Obj, kind: str) -> Group:
    own_metadata = dig(spec, "template", "metadata")
    rest = without(spec, (*_IN_PLACE, *_REPLACING, "template.metadata"))
    is_on_delete = _first(spec, ("rollout.strategy.type", "strategy.type")) == "OnDelete"
    return replace(
        group,
        zone=dig(spec, "template", "spec", "failureDomain"),
        content=group.content | only(spec, _REPLACING),
        wait=group.wait or (Wait.ON_DELETE if is_on_delete else None),
        settings=group.settings | only(spec, _IN_PLACE) | {"template": metadata.plain(own_metadata)},
        unread=group.unread | {"spec": rest, "spec.template.metadata": metadata.steering(own_metadata)},
        is_machine_pool=kind == "MachinePool",
    )


def _first(spec: Obj, paths: tuple[str, ...]) -> Any:
    return next(iter(only(spec, paths).values()), None)


def _target(owner: Identity, reference: Any) -> tuple[str, ...]:
    return str(dig(reference, "kind")), owner.namespace, str(dig(reference, "name"))


def _template_spec(owner: Identity, reference: Any, templates: Templates) -> Any:
    return dig(templates.get(_target(owner, reference)), "spec", "template", "spec")
