"""How a KubeadmControlPlane's spec divides into what replaces machines and what does not."""

from __future__ import annotations

from typing import Any

from gitops_gen.state import metadata
from gitops_gen.state.fields import only, with_defaults, without
from gitops_gen.support.kube.objects import Obj, dig, map_at

_DNS = "kubeadmConfigSpec.clusterConfiguration.dns"
_OLD_TIMEOUTS = ("nodeDeletionTimeout", "nodeDrainTimeout", "nodeVolumeDetachTimeout")
_IN_PLACE = (
    *("machineNaming", "remediation", "rollout.before", "rollout.strategy", "machineTemplate.spec.deletion"),
    *("machineNamingStrategy", "remediationStrategy", "rolloutBefore", "rolloutStrategy"),
    *(f"machineTemplate.{name}" for name in _OLD_TIMEOUTS),
)
_READ_ELSEWHERE = ("kubeadmConfigSpec", "rollout.after", "rolloutAfter", "machineTemplate.metadata")
# The controller leaves these out when it compares a machine with its spec.
_IGNORED = (
    "clusterConfiguration.dns",
    "clusterConfiguration.controlPlaneEndpoint",
    "joinConfiguration.discovery",
    "initConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds",
    "joinConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds",
)
# Cluster API fills in these former defaults when it compares a control plane or a topology's bootstrap template.
OLD_DEFAULTS = {
    "format": "cloud-config",
    "initConfiguration.nodeRegistration.imagePullPolicy": "IfNotPresent",
    "joinConfiguration.nodeRegistration.imagePullPolicy": "IfNotPresent",
}
_SHARED_WITH_JOIN = ("nodeRegistration", "patches", "skipPhases", "timeouts")


def compared(spec: Obj) -> Obj:
    """Return the kubeadm configuration as the controller compares it, with `clusterConfiguration` moved to the top."""
    kubeadm = _without_empties(without(with_defaults(map_at(spec, "kubeadmConfigSpec"), OLD_DEFAULTS), _IGNORED))
    return map_at(kubeadm, "clusterConfiguration") | map_at(without(kubeadm, ["clusterConfiguration"]))


def first_machine_counts_as_joined(kubeadm: Obj) -> bool:
    """Return whether the first machine would have had the same settings if it had joined.

    If so, a later change to `initConfiguration` alone does not replace that machine.
    """
    init, join = map_at(kubeadm, "initConfiguration"), map_at(kubeadm, "joinConfiguration")
    return only(init, _SHARED_WITH_JOIN) == only(join, _SHARED_WITH_JOIN) and init.get("localAPIEndpoint") == dig(
        join, "controlPlane", "localAPIEndpoint"
    )


def settings(spec: Obj) -> Obj:
    return only(spec, _IN_PLACE) | {
        "dns": dig(spec, *_DNS.split(".")),
        "machineTemplate": metadata.plain(dig(spec, "machineTemplate", "metadata")),
    }


def unread(spec: Obj) -> Obj:
    rest: Obj = without(spec, (*_IN_PLACE, *_READ_ELSEWHERE))
    return rest | {"machineTemplate.metadata": metadata.steering(dig(spec, "machineTemplate", "metadata"))}


def _without_empties(data: Any) -> Any:
    """Return `data` without empty maps and lists. Empty `taints` stay, because kubeadm fills in unset taints."""
    if isinstance(data, list):
        return [_without_empties(item) for item in data]
    if not isinstance(data, dict):
        return data
    fields = {key: _without_empties(value) for key, value in data.items()}
    return {key: value for key, value in fields.items() if value not in ({}, []) or key == "taints"}
