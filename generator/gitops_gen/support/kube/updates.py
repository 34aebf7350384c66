"""Which updates of Kubernetes' own kinds the API server refuses, although it would create either object."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping

from gitops_gen.support.kube import updates_data as data
from gitops_gen.support.kube import updates_network as network
from gitops_gen.support.kube import updates_workloads as workloads
from gitops_gen.support.kube.objects import Obj, identity, maps_at, texts_at
from gitops_gen.support.kube.updates_model import Refusal, Update
from gitops_gen.support.kube.updates_stored import applied, created

__all__ = ["Refusal", "refusals", "storage_classes"]

Rule = Callable[[Update], Iterable[Refusal]]


def _node(update: Update) -> Iterator[Refusal]:
    return update.changed_once_set("spec.podCIDRs", "spec.providerID")


def _quota_scopes(update: Update) -> Iterator[Refusal]:
    if set(texts_at(update.old, "spec", "scopes")) != set(texts_at(update.new, "spec", "scopes")):
        yield from update.changed("spec.scopes")


def _node_drivers(update: Update) -> Iterator[Refusal]:
    """Yield a refusal for each driver of a CSINode that changes. A driver may be added or removed."""
    before, after = ({str(d.get("name")): d for d in maps_at(side)} for side in update.at("spec.drivers"))
    for name in before:
        if after.get(name, before[name]) != before[name]:
            yield Refusal(f"spec.drivers[{name}]", before[name], after[name])


# For each group and kind, the paths that can never change, and the rules for those that sometimes can.
RESTRICTIONS: dict[tuple[str, str], tuple[str | Rule, ...]] = {
    ("", "ConfigMap"): (data.sealed,),
    ("", "Node"): (_node,),
    ("", "PersistentVolume"): (data.volume,),
    ("", "PersistentVolumeClaim"): (data.claim,),
    ("", "Pod"): (workloads.pod,),
    ("", "ReplicationController"): (workloads.volume_sources,),
    ("", "ResourceQuota"): (_quota_scopes,),
    ("", "Secret"): ("type", data.sealed),
    ("", "Service"): (network.service,),
    ("apiextensions.k8s.io", "CustomResourceDefinition"): (data.definition,),
    ("apps", "ControllerRevision"): ("data",),
    ("apps", "DaemonSet"): ("spec.selector", workloads.volume_sources),
    ("apps", "Deployment"): ("spec.selector", workloads.strategy, workloads.volume_sources),
    ("apps", "ReplicaSet"): ("spec.selector", workloads.volume_sources),
    ("apps", "StatefulSet"): (
        *("spec.podManagementPolicy", "spec.selector", "spec.serviceName", "spec.volumeClaimTemplates"),
        *(workloads.history_limit, workloads.strategy, workloads.volume_sources),
    ),
    ("batch", "CronJob"): (workloads.volume_sources,),
    ("batch", "Job"): (
        *("spec.backoffLimitPerIndex", "spec.completionMode", "spec.managedBy", "spec.podFailurePolicy"),
        *("spec.selector", "spec.successPolicy", workloads.job),
    ),
    ("discovery.k8s.io", "EndpointSlice"): ("addressType",),
    ("networking.k8s.io", "IPAddress"): ("spec.parentRef",),
    ("networking.k8s.io", "IngressClass"): ("spec.controller",),
    ("networking.k8s.io", "ServiceCIDR"): (network.service_range,),
    ("node.k8s.io", "RuntimeClass"): ("handler",),
    ("rbac.authorization.k8s.io", "ClusterRoleBinding"): ("roleRef",),
    ("rbac.authorization.k8s.io", "RoleBinding"): ("roleRef",),
    ("resource.k8s.io", "ResourceClaim"): ("spec",),
    ("resource.k8s.io", "ResourceClaimTemplate"): ("spec",),
    ("resource.k8s.io", "ResourceSlice"): ("spec.driver", "spec.nodeName", "spec.pool.name"),
    ("scheduling.k8s.io", "PriorityClass"): ("preemptionPolicy", "value"),
    ("storage.k8s.io", "CSIDriver"): ("spec.attachRequired", "spec.volumeLifecycleModes"),
    ("storage.k8s.io", "CSINode"): (_node_drivers,),
    ("storage.k8s.io", "CSIStorageCapacity"): ("nodeTopology", "storageClassName"),
    ("storage.k8s.io", "StorageClass"): ("provisioner", "reclaimPolicy", "volumeBindingMode", data.class_parameters),
    ("storage.k8s.io", "VolumeAttachment"): ("spec",),
    ("storage.k8s.io", "VolumeAttributesClass"): ("driverName", "parameters"),
}


def refusals(
    old: Obj, new: Obj, classes: Mapping[str, Obj], *, is_replaced: bool = False, minor: int | None = None
) -> list[Refusal]:
    """Return the reasons why the API server would refuse to update `old` to `new`.

    `new` is sent by server-side apply or, with `is_replaced`, replaces the whole object. `classes` holds the known
    StorageClasses by name, and `minor` is the server's minor version, if that is known.
    """
    if not (restrictions := RESTRICTIONS.get(identity(new)[:2])):
        return []
    update = Update(created(old), created(new) if is_replaced else applied(old, new), new, classes, is_replaced, minor)
    found = [one for rule in restrictions for one in (update.changed(rule) if isinstance(rule, str) else rule(update))]
    if old["apiVersion"] == new["apiVersion"]:
        return found
    check = f"that the spec means the same in {new['apiVersion']} as it did in {old['apiVersion']}"
    return [one._replace(check=check) if one.path == "spec" else one for one in found]


def storage_classes(objects: Iterable[Obj]) -> dict[str, Obj]:
    return {identity(obj).name: obj for obj in objects if identity(obj)[:2] == ("storage.k8s.io", "StorageClass")}
