"""Which machines are replaced, now or once a hold or a pause ends."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from gitops_gen.review.plan.rules.cluster import is_version_stopped
from gitops_gen.state.class_patches import COMPUTED
from gitops_gen.state.comparison import Comparison
from gitops_gen.state.diff import briefs
from gitops_gen.state.fields import without
from gitops_gen.state.findings import Change, Level
from gitops_gen.state.groups import Group, Wait, control_plane
from gitops_gen.state.groups.pools import ComparedPool, Pair
from gitops_gen.support.kube.objects import map_at


class Replacement(NamedTuple):
    """A replacement of machines. `waits` says what delays it, and a `check` means that it is not certain."""

    waits: Wait | None = None
    check: str = ""


def machines_are_replaced(comparison: Comparison) -> Iterator[Change]:
    for pool in comparison.pools:
        found: dict[Replacement, list[tuple[Pair, list[str]]]] = defaultdict(list)
        for old, new in pool.kept:
            if verdict := _verdict(comparison, old, new):
                found[verdict[0]].append(((old, new), verdict[1]))
        for outcome, members in found.items():
            yield _change(pool, outcome, [pair for pair, _ in members], [c for _, causes in members for c in causes])


def _change(pool: ComparedPool, outcome: Replacement, pairs: list[Pair], causes: list[str]) -> Change:
    fewest, most = (sum(min(old.size[end], new.size[end]) for old, new in pairs) for end in (0, 1))
    machines = pool.machines(fewest, most, (new for old, new in pairs if old.size.max and new.size.max))
    if not most:
        effect = "waits, but has no machine to replace" if outcome.waits else "has no machine to replace"
        return pool.change(Level.SAFE, effect, 0, causes)
    if not outcome.waits:
        return pool.change(Level.DISRUPTIVE, f"replaces {machines}", most, causes, outcome.check)
    until = "you delete them" if outcome.waits is Wait.ON_DELETE else f"{outcome.waits.value} ends"
    effect = f"waits to replace its {machines} until {until}"
    return replace(pool.change(Level.SAFE, effect, 0, causes, outcome.check), postponed=most)


def _verdict(comparison: Comparison, old: Group, new: Group) -> tuple[Replacement, list[str]] | None:
    is_upgrade = old.version != new.version and not is_version_stopped(comparison, old, new)
    known = ([f"kubernetesVersion {old.version} -> {new.version}"] if is_upgrade else []) + _content_causes(old, new)
    possible, check = _possible_causes(old, new)
    if is_upgrade and new.wait is Wait.HELD:
        return _while_waiting(comparison, old, new), known + possible
    if old.wait and old.wait is not new.wait and new.wait in (None, Wait.HELD):
        check = f"Check whether a change has been waiting for {old.wait.value} to end. If not, no machine is replaced."
        possible = [f"{old.wait.value} ends", *possible]
    if not (known or possible):
        return None
    if new.wait and (new.wait is not Wait.HELD or old.wait is Wait.HELD):
        return _while_waiting(comparison, old, new), known + possible
    if new.is_machine_pool:
        check = "Check how this provider updates a MachinePool: it may replace all of its machines at once, or none."
        return Replacement(check=check), known + possible
    return Replacement(check="" if known else check), known + possible


def _while_waiting(comparison: Comparison, old: Group, new: Group) -> Replacement:
    assert new.wait
    if new.wait is Wait.HELD and old.version == new.version:  # a hold does nothing unless an upgrade is due
        return Replacement(check="Check whether the pool still waits for an upgrade. If so, this change waits too.")
    halfway = comparison.halfway.get(old.key)
    if halfway and halfway.wait not in (Wait.PAUSED, Wait.ON_DELETE) and _content_causes(old, halfway):
        check = (
            f"The ClusterClass syncs before the Cluster, so the rollout may start before {new.wait.value} applies. "
            "Put the change to the ClusterClass in a later commit."
        )
        return Replacement(check=check)
    if new.wait is Wait.HELD:
        return Replacement(Wait.HELD)
    return Replacement(new.wait, f"Check that {new.wait.value} is in force on the cluster when this change syncs.")


def _possible_causes(old: Group, new: Group) -> tuple[list[str], str]:
    """Return the causes that may replace the machines, and a check that tells whether they do."""
    if old.computed != new.computed:
        check = (
            "Check whether the ClusterClass patch gives another result. "
            "The plan does not run the patch's Go template or extension."
        )
        return [f"a value {COMPUTED} may change, because the patch or its input changed"], check
    if new.replace_after and new.replace_after != old.replace_after:
        check = f"Check the time. Once {new.replace_after} has passed, each machine created before then is replaced."
        return briefs(old.replace_after, new.replace_after, "rollout.after"), check
    return [], ""


def _content_causes(old: Group, new: Group) -> list[str]:
    before, after = old.content, new.content
    if old.kubeadm is not None and control_plane.first_machine_counts_as_joined(map_at(before, "kubeadm")):
        before, after = (without(side, ["kubeadm.initConfiguration"]) for side in (before, after))
    if before == after:
        return []
    found = briefs(before, after) + briefs(old.templates, new.templates)
    return _one_per_file([re.sub(r"^(machine|kubeadm)\.(\w+Configuration\.nodeRegistration\.)?", "", c) for c in found])


def _one_per_file(causes: list[str]) -> list[str]:
    """Merge the causes for the fields of an added or removed file or volume into one cause."""
    merged = []
    for cause in causes:
        item = re.fullmatch(
            r"(.*?(?:files|extraVolumes)\[.*?\])\.\w+ (?:(\(none\) -> .*|added)|(.* -> \(none\)|removed))", cause
        )
        merged.append(f"{item[1]} {'added' if item[2] else 'removed'}" if item else cause)
    return list(dict.fromkeys(merged))


def only_later_machines_differ(comparison: Comparison) -> Iterator[Change]:
    """Report an edit of a bootstrap template that keeps its name.

    An object with no class compares its templates by name, so such an edit replaces no machine.
    """
    for pool in comparison.pools:
        edits = ((old, new) for old, new in pool.kept if old.content == new.content)
        pairs = ((old.templates.get("kubeadm"), new.templates.get("kubeadm")) for old, new in edits)
        if causes := [cause for before, after in pairs if after for cause in briefs(before, after)]:
            effect = "keeps its machines, and only machines created later get the edited bootstrap template"
            yield pool.change(Level.SAFE, effect, 0, causes)


RULES = (machines_are_replaced, only_later_machines_differ)
