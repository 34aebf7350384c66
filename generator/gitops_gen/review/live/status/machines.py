"""What Cluster API says of a cluster and of its machines."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from gitops_gen.engines.progress import Stage
from gitops_gen.review.live.status.model import Finding, PoolStatus
from gitops_gen.state import metadata
from gitops_gen.state.live import Seen
from gitops_gen.state.machines import CONTROL_PLANE
from gitops_gen.support.kube.conditions import condition, is_observed, is_true, message_of
from gitops_gen.support.kube.objects import Identity, Obj, dig, identity, labels_of, map_at, maps_at
from gitops_gen.support.kube.references import needed_by
from gitops_gen.support.words import counted

KINDS = (
    *((metadata.CLUSTER_API, kind) for kind in ("Machine", "MachineDeployment", "MachinePool", "MachineSet")),
    (f"controlplane.{metadata.CLUSTER_API}", "KubeadmControlPlane"),
)
_DEPLOYMENT_NAME = f"topology.{metadata.CLUSTER_API}/deployment-name"
_DENIED = re.compile(r'admission webhook "[^"]*" denied the request: (.*)')
# The conditions of a Machine in the order in which they become true, each with what the machine waits for.
_STEPS = {
    "BootstrapConfigReady": "its bootstrap data",
    "InfrastructureReady": "the provider",
    "NodeHealthy": "a healthy node",
    "Ready": "its other checks",
}
_MOST_NAMED = 3


def of_cluster(cluster: Obj, seen: Seen) -> tuple[list[PoolStatus], list[Finding]]:
    pools, findings = _of_pools(_current(cluster), seen)
    return pools, [*_of_whole(_current(cluster), seen), *findings]


def _current(obj: Obj) -> Obj:
    """Return the object with a v1beta2 status. In v1beta1, those conditions and counts are in `status.v1beta2`."""
    return obj | {"status": map_at(obj, "status") | map_at(obj, "status", "v1beta2")}


def _of_whole(cluster: Obj, seen: Seen) -> Iterator[Finding]:
    subject, topology = "cluster", condition(cluster, "TopologyReconciled")
    reason, said = str(topology.get("reason")), message_of(topology)
    classes = (Identity(metadata.CLUSTER_API, *one[:3]) for one in needed_by(cluster) if one.kind == "ClusterClass")
    its_class = next((_current(seen.objects[name]) for name in classes if name in seen.objects), None)
    has_class = bool(dig(cluster, "spec", "topology"))
    if dig(cluster, "metadata", "deletionTimestamp"):
        yield Finding(Stage.FAILING, subject, "The Cluster is being deleted, with all of its machines.")
    elif metadata.is_paused(cluster):
        yield Finding(
            Stage.HELD, subject, "The Cluster is paused, so no change reaches a machine until the pause ends."
        )
    elif its_class and (variables := condition(its_class, "VariablesReady")).get("status") == "False":
        yield Finding(Stage.FAILING, subject, f"Cluster API cannot use the ClusterClass: {message_of(variables)}")
    elif (has_class and not topology) or (its_class and not is_observed(its_class)):
        yield Finding(Stage.PROGRESSING, subject, "Cluster API has not looked at the latest change yet.")
    elif reason == "ReconcileFailed":
        denied = _DENIED.search(said)
        cause = (
            f"A webhook refuses the change: {denied[1]}" if denied else f"Cluster API cannot apply the change: {said}"
        )
        yield Finding(
            Stage.FAILING,
            subject,
            f"{cause.rstrip('.')}. No later change arrives until you correct or revert this change.",
        )
    elif has_class and topology.get("status") != "True":
        yield Finding(Stage.HELD if "Deferred" in reason else Stage.PROGRESSING, subject, f"Cluster API says: {said}")
    elif (infrastructure := condition(cluster, "InfrastructureReady")).get("status") == "False":
        yield Finding(Stage.PROGRESSING, subject, f"The provider's network is not ready: {message_of(infrastructure)}")
    elif (probe := condition(cluster, "RemoteConnectionProbe")).get("status") == "False" and is_true(
        cluster, "ControlPlaneInitialized"
    ):
        yield Finding(Stage.FAILING, subject, f"Cluster API cannot reach the API server: {message_of(probe)}")


def _of_pools(cluster: Obj, seen: Seen) -> tuple[list[PoolStatus], list[Finding]]:
    name, topology = identity(cluster), dig(cluster, "spec", "topology")
    owners = {
        _group_of(obj): obj
        for kind in ("KubeadmControlPlane", "MachineDeployment", "MachinePool")
        for obj in _of(name, kind, seen)
    }
    machines = defaultdict(list)
    for machine in _of(name, "Machine", seen):
        machines[_group_of(machine)].append(machine)
    sets = defaultdict(list)
    for machine_set in _of(name, "MachineSet", seen):
        sets[_group_of(machine_set)].append(machine_set)
    entries = {CONTROL_PLANE: dig(topology, "controlPlane") or {}}
    entries |= {str(entry.get("name")): entry for entry in maps_at(topology, "workers", "machineDeployments")}
    pools, findings, is_holding = [], list[Finding](), False
    for group in entries | owners:
        marks, owner = dig(entries.get(group), "metadata", "annotations") or {}, owners.get(group, {})
        is_holding = is_holding or metadata.HOLD in marks
        version = str(dig(owner, "spec", "version") or dig(owner, "spec", "template", "spec", "version") or "")
        is_behind = bool(owner and topology) and group in entries and version != dig(topology, "version")
        is_held = is_behind and (is_holding or metadata.DEFER in marks)
        ready, current = (int(dig(owner, "status", key) or 0) for key in ("readyReplicas", "upToDateReplicas"))
        current = ready if owner.get("kind") == "MachinePool" else current  # only the provider has the count
        current = min(current, _of_newest_template(owner, sets[group])) if sets[group] else current
        desired = dig(owner or entries[group], *(("spec", "replicas") if owner else ("replicas",)))
        pools.append(PoolStatus(group, desired, ready, 0 if is_behind else current, version, is_held))
        if not metadata.is_paused(cluster):
            findings += _of_pool(pools[-1], owner, machines[group], is_behind)
    return pools, findings


def _of_newest_template(deployment: Obj, sets: list[Obj]) -> int:
    """Return how many machines have the MachineDeployment's current template.

    For a moment after an edit, a MachineDeployment has seen the edit but still counts its old machines as up to date.
    """

    def template(obj: Obj) -> list[object]:
        spec = map_at(obj, "spec", "template", "spec")
        names = (dig(spec, "infrastructureRef", "name"), dig(spec, "bootstrap", "configRef", "name"))
        return [*names, spec.get("version"), spec.get("failureDomain")]

    return sum(int(dig(one, "status", "replicas") or 0) for one in sets if template(one) == template(deployment))


def _of(cluster: Identity, kind: str, seen: Seen) -> list[Obj]:
    found = seen.of_kind(kind, cluster.namespace)
    label = f"{metadata.CLUSTER_API}/cluster-name"
    return [
        _current(obj) for obj in found if cluster.name in (labels_of(obj).get(label), dig(obj, "spec", "clusterName"))
    ]


def _group_of(obj: Obj) -> str:
    labels = labels_of(obj)
    is_plane = obj["kind"] == "KubeadmControlPlane" or f"{metadata.CLUSTER_API}/control-plane" in labels
    own_name = (
        labels.get(f"{metadata.CLUSTER_API}/deployment-name")
        or labels.get(f"{metadata.CLUSTER_API}/pool-name")
        or obj["metadata"]["name"]
    )
    return CONTROL_PLANE if is_plane else str(labels.get(_DEPLOYMENT_NAME) or own_name)


def _of_pool(pool: PoolStatus, owner: Obj, machines: list[Obj], is_behind: bool) -> Iterator[Finding]:
    subject = pool.name if pool.name == CONTROL_PLANE else f"pool {pool.name}"
    if not owner:
        yield Finding(
            Stage.PROGRESSING,
            subject,
            f"The {_owner_kind(pool)} does not exist yet, or is missing from the saved objects.",
        )
    elif pool.is_held:
        yield Finding(
            Stage.HELD, subject, f"The machines stay at {pool.version}, and get no other change, until the hold ends."
        )
    elif metadata.is_paused(owner):
        yield Finding(Stage.HELD, subject, f"The {owner['kind']} is paused.")
    elif is_behind:
        yield Finding(
            Stage.PROGRESSING, subject, f"The machines are at {pool.version}, and wait for their turn in the upgrade."
        )
    elif not is_observed(owner) or {pool.ready, pool.up_to_date, int(dig(owner, "status", "replicas") or 0)} != {
        pool.desired
    }:
        wanted = counted(pool.desired or 0, "machine")
        counts = f"The {owner['kind']} wants {wanted}, and has {pool.ready} ready and {pool.up_to_date} up to date."
        scaling = (condition(owner, name) for name in ("ScalingUp", "ScalingDown"))
        blocks = (message_of(one) for one in scaling if one.get("status") == "True" and "blocked" in message_of(one))
        is_by_hand = dig(owner, "spec", "rollout", "strategy", "type") == "OnDelete" and pool.ready == pool.desired
        by_hand = ["Its rollout strategy is OnDelete, so delete each old Machine yourself."] if is_by_hand else []
        yield Finding(Stage.HELD if is_by_hand else Stage.PROGRESSING, subject, " ".join([counts, *blocks, *by_hand]))
    stalls = [stall for machine in sorted(machines, key=identity) if (stall := _stall(machine))]
    yield from (Finding(stage, subject, text) for stage, text in sorted(stalls, key=lambda one: -one[0])[:_MOST_NAMED])


def _owner_kind(pool: PoolStatus) -> str:
    return "KubeadmControlPlane" if pool.name == CONTROL_PLANE else "MachineDeployment"


def _stall(machine: Obj) -> tuple[Stage, str] | None:
    name = f"The machine {identity(machine).name}"
    if is_true(machine, "Deleting"):
        return Stage.PROGRESSING, f"{name} is being deleted: {message_of(condition(machine, 'Deleting'))}"
    if failure := dig(machine, "status", "deprecated", "v1beta1", "failureMessage"):
        return Stage.FAILING, f"{name} has failed: {failure}"
    if (health := condition(machine, "HealthCheckSucceeded")).get("status") == "False":
        return Stage.FAILING, f"{name} has failed its health check: {message_of(health)}"
    for step, awaited in _STEPS.items():
        if (found := condition(machine, step)) and found.get("status") != "True":
            return Stage.PROGRESSING, f"{name} waits for {awaited}: {message_of(found)}"
    return None
