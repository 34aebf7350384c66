"""What a reviewer should know about the course of a rollout: its order, and what can hold it up."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from gitops_gen.review.plan.rules.cluster import version_refusal
from gitops_gen.state import MachineGroup, Machines, metadata
from gitops_gen.state.comparison import Comparison
from gitops_gen.state.diff import briefs
from gitops_gen.state.findings import Change, Level, Note
from gitops_gen.state.groups import Wait
from gitops_gen.state.machines import CONTROL_PLANE
from gitops_gen.support.kube.objects import dig, map_at, maps_at


def _workers(machines: Machines) -> list[MachineGroup]:
    return [group for group in machines.groups.values() if group.name != CONTROL_PLANE]


def _concurrency(machines: Machines) -> str:
    return str(map_at(machines.cluster, "metadata", "annotations").get(metadata.CONCURRENCY, "1"))


def _sequence(machines: Machines, *, by_class: bool) -> str:
    pools: dict[bool, dict[str, None]] = {False: {}, True: {}}  # by whether they are held
    is_sequence_held = False
    for group in _workers(machines):
        marks = map_at(group.entry, "metadata", "annotations")
        is_sequence_held = is_sequence_held or metadata.HOLD in marks
        pools[is_sequence_held or metadata.DEFER in marks][group.pool if by_class else group.name] = None
    moving, held = map(", ".join, pools.values())
    sentences = [
        f"The control plane is upgraded first, and then these pools: {moving}."
        if moving
        else "Only the control plane is upgraded."
    ]
    if moving and (limit := _concurrency(machines)) != "1":
        sentences.append(f"Up to {limit} MachineDeployments are upgraded at once.")
    return " ".join([*sentences, *[f"These pools are held, and keep their version: {held}."] * bool(held)])


def pools_wait_for_their_turn(comparison: Comparison) -> Iterator[Change | Note]:
    old, new = comparison.old, comparison.new
    if old.version == new.version or version_refusal(comparison):
        return
    if not new.has_topology:
        yield Note(
            "Cluster API holds back the new workers until the control plane has the new version, unless its feature "
            "gate MachineSetPreflightChecks is off. After the control plane, all pools are replaced at the same time."
        )
    elif _workers(new):
        sequence = _sequence(new, by_class=comparison.config.origin == "generated")
        yield Note(f"A pool cannot grow or be repaired while it waits for its upgrade. {sequence}")
    yield Note(f"Once {new.version} has synced, you cannot revert the upgrade: Cluster API refuses a lower version.")
    if held := [pool.name for pool in comparison.pools if any(was.wait is Wait.HELD for was, _ in pool.kept)]:
        effect = "cannot take a new version until each held pool has reached the previous version"
        check = f"Check that the held pools already run {old.version}. If not, first end the hold in its own commit."
        yield Change(
            Level.DISRUPTIVE, f"cluster {new.name}", effect, 0, [f"{name} is held" for name in held], check=check
        )


def waits_begin(comparison: Comparison) -> Iterator[Change | Note]:
    for pool in comparison.pools:
        begun = {new.wait for old, new in pool.kept if new.wait is not old.wait}
        if Wait.HELD in begun:
            effect = "is held, so it keeps its version in an upgrade, and meanwhile cannot grow, be repaired or change"
            yield pool.change(Level.SAFE, effect, 0, [f"{metadata.HOLD} or {metadata.DEFER} added"])
        if any(
            old.wait is new.wait is Wait.HELD and (old.size, old.settings) != (new.size, new.settings)
            for old, new in pool.kept
        ):
            yield Note(f"The {pool.name} is held. If it waits for an upgrade, its new size and settings wait too.")
        if Wait.PAUSED in begun:
            yield pool.change(Level.SAFE, "is paused, so it is not scaled, repaired or replaced", 0, ["paused added"])
    if comparison.touches_cluster_api and all(
        metadata.is_paused(side.cluster) for side in (comparison.old, comparison.new)
    ):
        yield Note("The Cluster is paused. The changes to machines in this plan happen when the pause ends.")


def order_of_upgrade_changes(comparison: Comparison) -> Iterator[Change]:
    old, new, subject = comparison.old, comparison.new, f"cluster {comparison.new.name}"
    for field, was, now in (
        ("machineDeployments", old.groups, new.groups),
        ("machinePools", old.machine_pools, new.machine_pools),
    ):
        before, after = (
            [n for n in one if n in other and n != CONTROL_PLANE] for one, other in ((was, now), (now, was))
        )
        if before != after and new.has_topology:
            cause = f"order of {field} {', '.join(before)} -> {', '.join(after)}"
            yield Change(Level.SAFE, subject, "upgrades its pools in a new order", 0, [cause])
    if causes := briefs(_concurrency(old), _concurrency(new), metadata.CONCURRENCY):
        yield Change(Level.SAFE, subject, "changes how many MachineDeployments it upgrades at once", 0, causes)


def images_follow_the_version(comparison: Comparison) -> Iterator[Note]:
    """Note each pool that keeps a pinned image across an upgrade.

    An image's id, such as an AMI's, does not say which version the image holds, but one image cannot hold both.
    """
    old, new = comparison.old, comparison.new
    if old.version == new.version or comparison.is_another_provider:
        return
    if comparison.config.origin == "imported":
        yield Note(
            "The kubelet comes from the machine's image. If a machine template names an image, change it to an "
            f"image built for {new.version} in the same commit."
        )
    kept = (group for name, group in new.groups.items() if name in old.groups and _pinned_image(group))
    for pool in dict.fromkeys(one.pool for one in kept if _pinned_image(one) == _pinned_image(old.groups[one.name])):
        yield Note(
            f"The {pool if pool == CONTROL_PLANE else f'pool {pool}'} keeps its image, and the kubelet comes from the "
            f"image. Set machine.image to an image built for {new.version}."
        )


def _pinned_image(group: MachineGroup) -> Any:
    overrides = maps_at(group.entry, "variables", "overrides")
    return next((dig(one, "value") for one in overrides if one.get("name") == "machineImage"), None)


RULES = (pools_wait_for_their_turn, waits_begin, order_of_upgrade_changes, images_follow_the_version)
