"""What Cluster API refuses or cannot do to a cluster as a whole."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from gitops_gen.state import metadata
from gitops_gen.state.comparison import Comparison
from gitops_gen.state.diff import briefs, field_diffs
from gitops_gen.state.findings import Change, Level, Note
from gitops_gen.state.groups import Group
from gitops_gen.state.machines import CONTROL_PLANE, MOST_CLASSES
from gitops_gen.support.kube.objects import dig, map_at, maps_at
from gitops_gen.support.kube.version import Version

_NETWORK_DEFAULTS = {"apiServerPort": 6443, "serviceDomain": "cluster.local"}


def id_of(what: str, before: Any, after: Any) -> str:
    """Return the id of a blocked change, which consists of `what` and the new value."""
    values = " ".join(str(diff.after or "none") for diff in field_diffs(before, after))
    return f"{what}:" + ",".join(re.findall(r"[^\s\[\]{}',]+", values))


def blocked(comparison: Comparison, what: str, effect: str, before: Any, after: Any, subject: str = "") -> Change:
    subject = f"cluster {comparison.new.name}" if subject in ("", CONTROL_PLANE) else subject
    return Change(Level.BLOCKED, subject, effect, 0, briefs(before, after, what), id_of(what, before, after))


def version_refusal(comparison: Comparison) -> str:
    return _refusal(comparison.old.version, comparison.new.version)


def _refusal(old: str, new: str) -> str:
    before, after = Version.of_cluster(old), Version.of_cluster(new)
    if after < before:
        return (
            "cannot be downgraded, because Cluster API refuses a lower version once the higher one has synced; "
            "go ahead only if the higher version has never synced"
        )
    if after.minor > before.minor + 1:
        return f"cannot skip a minor version; upgrade to 1.{before.minor + 1} first"
    return ""


def is_version_stopped(comparison: Comparison, old: Group, new: Group) -> bool:
    """Return whether the plan blocks the new version of a group of this repository's Cluster.

    None of the group's machines then gets that version.
    """
    is_ours = (old.version, new.version) == (comparison.old.version, comparison.new.version)
    is_accepted = f"kubernetesVersion:{new.version}" in comparison.config.keys["review"]["accept"]
    return is_ours and bool(version_refusal(comparison)) and not is_accepted


def version_moves_one_minor_up(comparison: Comparison) -> Iterator[Change]:
    before, after = comparison.old.version, comparison.new.version
    if refusal := version_refusal(comparison):
        yield blocked(comparison, "kubernetesVersion", refusal, before, after)


def other_control_planes_move_one_minor_up(comparison: Comparison) -> Iterator[Change]:
    for pool in (pool for pool in comparison.pools if pool.name != CONTROL_PLANE):
        for old, new in (pair for pair in pool.kept if pair[1].kubeadm is not None):
            if refusal := _refusal(old.version, new.version):
                yield blocked(comparison, "kubernetesVersion", refusal, old.version, new.version, pool.name)


def provider_stays(comparison: Comparison) -> Iterator[Change]:
    if comparison.is_another_provider:
        before, after = comparison.before.lock.provider, comparison.after.lock.provider
        if before == after:  # a patch has put another kind of template into the class
            before, after = comparison.old.infrastructure["kind"], comparison.new.infrastructure["kind"]
        yield blocked(comparison, "provider", "cannot move to another provider", before, after)


def network_stays(comparison: Comparison) -> Iterator[Change]:
    before, after = (
        _NETWORK_DEFAULTS | map_at(machines.cluster, "spec", "clusterNetwork")
        for machines in (comparison.old, comparison.new)
    )
    for key in sorted(before.keys() | after.keys()):
        old, new = (dig(side.get(key), "cidrBlocks") or side.get(key) for side in (before, after))
        if old != new:
            old, new = (",".join(map(str, side)) if isinstance(side, list) else side for side in (old, new))
            yield blocked(comparison, f"network.{key}", "cannot change its network after it has been created", old, new)


def labels_change_in_place(comparison: Comparison) -> Iterator[Change]:
    before, after = (metadata.plain(side.cluster["metadata"]) for side in (comparison.old, comparison.new))
    if causes := briefs(before, after):
        yield Change(Level.SAFE, f"cluster {comparison.new.name}", "is updated in place", 0, causes)


def classes_in_use_stay(comparison: Comparison) -> Iterator[Change]:
    old, new = comparison.old, comparison.new
    for field, groups in (("machineDeployments", old.groups), ("machinePools", old.machine_pools)):
        kept = {str(entry.get("class")) for entry in maps_at(new.cluster_class, "spec", "workers", field)}
        in_use = {group.pool for group in groups.values() if group is not old.control_plane}
        for pool in sorted(in_use - kept) if new.cluster_class and not comparison.is_another_provider else ():
            causes = ["remove the pool in one commit; when that has synced, run gitops-gen render --drop-retired"]
            effect = "cannot lose its class in the ClusterClass while the running Cluster still uses that class"
            yield Change(Level.BLOCKED, f"pool {pool}", effect, 0, causes, f"class:{pool}")
        if len(kept) > MOST_CLASSES:
            effect = f"cannot have {len(kept)} classes of workers, because Cluster API allows {MOST_CLASSES}"
            causes = [
                "removed pools keep their classes; rename fewer pools, sync, and run gitops-gen render --drop-retired"
            ]
            yield Change(Level.BLOCKED, f"cluster {new.name}", effect, 0, causes, f"classes:{len(kept)}")


def tool_changes(comparison: Comparison) -> Iterator[Note]:
    if (before := comparison.before.lock.tool) != (after := comparison.after.lock.tool):
        yield Note(f"The base was rendered by gitops-gen {before}, so this plan includes the upgrade to {after}.")


RULES = (
    version_moves_one_minor_up,
    other_control_planes_move_one_minor_up,
    provider_stays,
    network_stays,
    labels_change_in_place,
    classes_in_use_stay,
    tool_changes,
)
