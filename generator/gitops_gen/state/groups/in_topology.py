"""The groups of a Cluster that has a class."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from gitops_gen.spec.keys import ProviderFacts
from gitops_gen.state import MachineGroup, Machines, metadata
from gitops_gen.state.class_patches import COMPUTED, FLAWS
from gitops_gen.state.fields import only, with_defaults, without
from gitops_gen.state.groups import control_plane
from gitops_gen.state.groups.model import Group, Wait
from gitops_gen.state.machines import CONTROL_PLANE
from gitops_gen.support.kube.cluster_api import AUTOSCALER_MAX, AUTOSCALER_MIN
from gitops_gen.support.kube.merge import merge_values
from gitops_gen.support.kube.objects import Obj, dig, identity, map_at

_IN_PLACE = ("deletion", "minReadySeconds", "rollout.strategy")
_READ = (*_IN_PLACE, "class", "failureDomain", "failureDomains", "healthCheck", "metadata")
_READ_IN_CLUSTER = (*_READ, "name", "rollout.after", "variables.overrides.name", "variables.overrides.value")
_HOLDERS = ("", "bootstrap.", "infrastructure.", "machineInfrastructure.")
_REFERENCES = [path for at in _HOLDERS for path in (f"{at}templateRef", f"{at}ref", f"template.{at}ref")]
_READ_IN_CLASS = (*_READ, *(f"{path}.{key}" for path in _REFERENCES for key in ("apiVersion", "kind", "name")))


def groups_of(
    side: str, machines: Machines, facts: ProviderFacts, suffix: str = "", *, by_class: bool = True
) -> Iterator[Group]:
    """Yield the groups of the Cluster's topology. `facts` are the provider's.

    A pool is named after its class if `by_class` is true, and otherwise after its entry. `suffix` follows that name.
    """
    cluster = (side, *identity(machines.cluster)[2:])
    deployments = [group for group in machines.groups.values() if group.name != CONTROL_PLANE]
    found = [_of_control_plane(_group(machines, machines.control_plane, "controlPlane", facts), machines.control_plane)]
    for field, members in (("machineDeployments", deployments), ("machinePools", machines.machine_pools.values())):
        is_held = False
        for member in members:
            annotations = map_at(member.entry, "metadata", "annotations")
            is_held = is_held or metadata.HOLD in annotations
            group = _group(machines, member, field, facts)
            group = group if by_class else replace(group, pool=group.pool.removesuffix(member.pool) + member.name)
            found.append(replace(group, wait=Wait.HELD) if is_held or metadata.DEFER in annotations else group)
    for group in found:
        wait = Wait.PAUSED if metadata.is_paused(machines.cluster) else group.wait
        yield replace(group, key=(*cluster, *group.key), pool=group.pool + suffix, wait=wait)


def _group(machines: Machines, member: MachineGroup, field: str, facts: ProviderFacts) -> Group:
    merged = merge_values(member.class_entry, member.entry)
    is_providers = member.machine["kind"] == f"{facts['kindPrefix']}MachineTemplate"
    defaults = facts["machineDefaults"] if is_providers else {}
    outer = {path[1:]: value for path, value in defaults.items() if path.startswith("/")}
    machine = with_defaults(_inner(member.machine), {path: one for path, one in defaults.items() if path[0] != "/"})
    has_template = field == "machineDeployments" and member.bootstrap["kind"] == "KubeadmConfigTemplate"
    return Group(
        key=(field, member.name),
        pool=f"{'machine pool' if field == 'machinePools' else 'pool'} {member.pool}",
        size=member.size,
        autoscale=member.autoscale,
        zone=member.zone,
        version=machines.version,
        content={
            "machine": machine,
            "kubeadm": with_defaults(_inner(member.bootstrap), control_plane.OLD_DEFAULTS if has_template else {}),
            "machine template": with_defaults(_outer(member.machine), outer),
            "bootstrap template": _outer(member.bootstrap),
            **only(merged, ("failureDomain", "failureDomains")),
        },
        computed=[member.machine.get(COMPUTED), member.bootstrap.get(COMPUTED)],
        flaws=(*member.machine.get(FLAWS, ()), *member.bootstrap.get(FLAWS, ())),
        replace_after=dig(member.entry, "rollout", "after"),
        wait=Wait.ON_DELETE if dig(merged, "rollout", "strategy", "type") == "OnDelete" else None,
        settings=only(merged, _IN_PLACE) | metadata.plain(merged.get("metadata")) | {"healthCheck": _health(member)},
        unread=_unread(member, field),
        is_machine_pool=field == "machinePools",
    )


def _of_control_plane(group: Group, member: MachineGroup) -> Group:
    """Return `group` adjusted for the control plane.

    The control plane's template also holds settings that change in place, and its own metadata replaces no machine.
    """
    template, spec = member.bootstrap, _inner(member.bootstrap)
    own_metadata = dig(template, "spec", "template", "metadata")
    unread = {
        f"{template['kind']}: spec": without(_outer(template), ["template.metadata"]),
        f"{template['kind']}: spec.template.metadata": metadata.steering(own_metadata),
        f"{template['kind']}: spec.template.spec": control_plane.unread(spec),
    }
    return replace(
        group,
        pool=CONTROL_PLANE,
        content=without(group.content, ["bootstrap template"]) | {"kubeadm": control_plane.compared(spec)},
        replace_after=group.replace_after or dig(spec, "rollout", "after"),
        settings=control_plane.settings(spec) | {"template": metadata.plain(own_metadata)} | group.settings,
        unread=group.unread | unread,
        kubeadm=member.kubeadm,
    )


def _inner(template: Obj) -> Obj:
    return map_at(template, "spec", "template", "spec")


def _outer(template: Obj) -> Obj:
    """Return the template's `spec` without the inner spec. A change there also makes Cluster API copy the template."""
    rest: Obj = without(map_at(template, "spec"), ["template.spec"])
    return rest | {"kind": template["kind"]}


def _health(member: MachineGroup) -> Obj:
    """Return the group's health check. One that is set in the Cluster replaces that of the class as a whole."""
    own = map_at(member.entry, "healthCheck")
    return own if own.keys() - {"enabled"} else map_at(member.class_entry, "healthCheck") | own


def _unread(member: MachineGroup, field: str) -> Obj:
    is_worker = field != "controlPlane"
    in_cluster = f"Cluster: spec.topology.{f'workers.{field}[{member.name}]' if is_worker else field}"
    in_class = f"ClusterClass: spec.{f'workers.{field}[{member.pool}]' if is_worker else field}"
    known = [metadata.HOLD, metadata.DEFER] if is_worker else []
    known += [AUTOSCALER_MIN, AUTOSCALER_MAX] if member.autoscale else []
    has_size = isinstance(member.entry.get("replicas"), int) and not member.autoscale
    return {
        in_cluster: without(member.entry, (*_READ_IN_CLUSTER, *(["replicas"] if has_size else []))),
        f"{in_cluster}.metadata": metadata.steering(member.entry.get("metadata"), known),
        in_class: without(member.class_entry, _READ_IN_CLASS),
        f"{in_class}.metadata": metadata.steering(member.class_entry.get("metadata")),
    }
