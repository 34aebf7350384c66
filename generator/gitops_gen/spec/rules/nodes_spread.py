"""Checks of how many machines a pool has, and in which zones."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.errors import Problem
from gitops_gen.spec import machine_types
from gitops_gen.spec.config import Config
from gitops_gen.spec.defaults import MACHINE_ROLES
from gitops_gen.spec.keys import NodeKeys
from gitops_gen.spec.pools import deployment_name, entries
from gitops_gen.support.kube.taints import Taint

# The limits of a ClusterClass, of a Cluster's topology and of its list of failure domains.
_MAX_POOLS, _MAX_DEPLOYMENTS, _MAX_ZONES = 100, 2000, 100


def zones_are_listed_once(config: Config) -> Iterator[Problem]:
    for path, entry in entries(config, *MACHINE_ROLES):
        for number, zone in enumerate(entry["zones"]):
            if zone and zone in entry["zones"][:number]:
                yield config.problem(
                    (*path, "zones", number), f"{zone} is listed twice", "Remove one of the two entries."
                )


def control_plane_zones_count(config: Config) -> Iterator[Problem]:
    """Warn of control-plane zones that the provider ignores. Zones from `nodeDefaults` are for workers, and pass."""
    for path, entry in entries(config, "control-plane"):
        zones, inherited = config.source.get(*path, "zones"), config.source.get("nodeDefaults", "zones")
        is_own = zones is not None and (inherited is None or zones.key != inherited.key)
        if entry["zones"] and is_own and not config.provider_facts["placesControlPlane"]:
            message = f"the {config.keys['provider']['name']} provider spreads the control plane over all of its zones"
            yield config.advice((*path, "zones"), message, "Remove the key, which has no effect.")


def replicas_fill_the_zones(config: Config) -> Iterator[Problem]:
    for path, entry in entries(config, "worker"):
        count, zones = entry["replicas"], sorted(set(entry["zones"]))
        if count and count < len(zones):
            message = f"{entry['name']} has fewer machines than zones, and none in {', '.join(zones[count:])}"
            yield config.advice((*path, "replicas"), message, f"Use {len(zones)} replicas, or list fewer zones.")


def autoscaling_can_work(config: Config) -> Iterator[Problem]:
    for path, entry in entries(config, "worker"):
        limits, zones = entry["autoscale"], len(set(entry["zones"])) or 1
        if not limits:
            continue
        if entry["replicas"] is not None:
            yield config.problem(
                (*path, "replicas"), "an autoscaled pool cannot set replicas", "Remove either replicas or autoscale."
            )
        if limits["min"] > limits["max"]:
            yield config.problem(
                (*path, "autoscale", "min"),
                f"{limits['min']} is above the max of {limits['max']}",
                "Lower min, or raise max.",
            )
        elif limits["max"] < zones:
            message = f"a max of {limits['max']} leaves some of the {zones} zones of {entry['name']} without a machine"
            yield config.problem(
                (*path, "autoscale", "max"), message, f"Set max to at least {zones}, or list fewer zones."
            )
        elif limits["min"] < zones and not _has_known_size(config, entry):
            where = ("a zone of " if zones > 1 else "") + entry["name"]
            message = f"{where} would start empty, and the autoscaler cannot tell how large its machines are"
            hint = f"Set min to at least {zones}, or set machine.capacity, as in: {{cpu: 8, memory: 32Gi}}"
            yield config.problem((*path, "autoscale", "min"), message, hint)


def autoscaler_knows_of_gpus(config: Config) -> Iterator[Problem]:
    """Warn of a GPU pool that can be empty and declares no GPUs, because no provider reports a machine's GPUs."""
    for path, entry in entries(config, "worker"):
        starts_empty = entry["autoscale"] and entry["autoscale"]["min"] < (len(set(entry["zones"])) or 1)
        is_told = (entry["machine"].get("capacity") or {}).get("gpus")
        if starts_empty and not is_told and machine_types.has(config, entry, "gpu"):
            message = (
                f"the autoscaler cannot tell that {machine_types.type_of(config, entry)} has GPUs, "
                f"so a pod that asks for one will not start {entry['name']} from zero"
            )
            hint = "Set machine.capacity, as in: {cpu: 4, memory: 16Gi, gpus: 1}"
            yield config.advice((*path, "autoscale", "min"), message, hint)


def _has_known_size(config: Config, entry: NodeKeys) -> bool:
    return bool(config.provider_facts["reportsCapacity"] or entry["machine"].get("capacity"))


def deployments_have_their_own_names(config: Config) -> Iterator[Problem]:
    owners: dict[str, str] = {}
    for path, entry in entries(config, "worker"):
        for zone in entry["zones"] or (None,):
            name = deployment_name(entry["name"], zone)
            if (owner := owners.setdefault(name, entry["name"])) != entry["name"]:
                message = f"{owner} and {entry['name']} would each have a MachineDeployment called {name}"
                yield config.problem((*path, "name"), message, "Rename the newer of the two pools.")


def cluster_api_has_room(config: Config) -> Iterator[Problem]:
    pools = [entry for _, entry in entries(config, "worker")]
    zones = {zone for _, entry in entries(config, *MACHINE_ROLES) for zone in entry["zones"]}
    for count, limit, what in (
        (len(pools), _MAX_POOLS, "pools of workers"),
        (sum(len(pool["zones"]) or 1 for pool in pools), _MAX_DEPLOYMENTS, "MachineDeployments"),
        (len(zones), _MAX_ZONES, "zones"),
    ):
        if count > limit:
            yield config.problem(("nodes",), f"the cluster would have {count} {what}, and Cluster API allows {limit}")


def some_node_takes_ordinary_pods(config: Config) -> Iterator[Problem]:
    roles = MACHINE_ROLES if config.keys["controlPlane"]["schedulable"] else ("worker",)
    if any(_takes_ordinary_pods(entry) for _, entry in entries(config, *roles)):
        return
    hint = "Add a pool without taints" + (", or set controlPlane.schedulable: true" if roles != MACHINE_ROLES else ".")
    yield config.advice(("nodes",), "no node takes pods without a toleration, so some add-ons may stay Pending", hint)


def _takes_ordinary_pods(entry: NodeKeys) -> bool:
    taints = [Taint.parse(text) for text in entry["taints"]]
    return entry["replicas"] != 0 and all(taint.effect == "PreferNoSchedule" for taint in taints)


RULES = (
    zones_are_listed_once,
    control_plane_zones_count,
    replicas_fill_the_zones,
    autoscaling_can_work,
    autoscaler_knows_of_gpus,
    deployments_have_their_own_names,
    cluster_api_has_room,
    some_node_takes_ordinary_pods,
)
