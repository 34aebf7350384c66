"""The rules that predict what a change of the output does to a cluster. `plan` and the upgrade guard use them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from gitops_gen.features import FEATURES
from gitops_gen.review.plan.cleanup.renamed import old_cluster_stays
from gitops_gen.review.plan.rules.cluster import blocked
from gitops_gen.review.plan.rules.files import remainder
from gitops_gen.spec import Config
from gitops_gen.spec.accepted import PREFIX as WARNING_PREFIX
from gitops_gen.state.comparison import Comparison, State
from gitops_gen.state.findings import Change, Leftover, Level, Note, Plan
from gitops_gen.state.machines import Machines
from gitops_gen.support.discovery import rules_in
from gitops_gen.support.words import counted_range


def compare(before: dict[str, bytes], after: dict[str, bytes], config: Config, base: str) -> Plan:
    old, new = State.of(before), State.of(after)
    comparison = Comparison(old.with_scopes_of(new), new.with_scopes_of(old), config)
    findings = [] if before == after else _findings(comparison)
    accepted = config.keys["review"]["accept"]
    changes = [replace(one, accepted=one.id in accepted) for one in findings if isinstance(one, Change)]
    notes = [one.text for one in findings if isinstance(one, Note)]
    notes += [
        f"The entry {entry} of review.accept matches no blocked change in this plan. Remove the entry."
        for entry in accepted
        if not entry.startswith(WARNING_PREFIX) and all(change.id != entry for change in changes)
    ]
    return Plan(
        cluster=config.name,
        base=base,
        changes=sorted(changes, key=lambda change: -change.level),
        notes=notes,
        leftovers=sorted((one for one in findings if isinstance(one, Leftover)), key=lambda one: one.step),
        diff=comparison.diff if comparison.before.machines else [],
        warnings=[],
        privileges=frozenset(one.text for one in findings if isinstance(one, Note) and one.is_privilege),
    )


def _replacement(comparison: Comparison, before: Machines, creates: str) -> Iterator[Change]:
    """Report a Cluster with a new name or namespace as another cluster, even if review.accept lists the move."""
    after, key = comparison.new, "name" if before.name != comparison.new.name else "namespace"
    machines = sum(group.size.max for group in before.groups.values())
    effect, cause = (
        f"is replaced by an empty cluster, which {creates}",
        f"{key} {getattr(before, key)} -> {getattr(after, key)}",
    )
    yield Change(Level.DESTRUCTIVE, f"cluster {before.name}", effect, machines, [cause])
    if key == "namespace":
        effect = "cannot move to another namespace: Cluster API would create a second, empty cluster of the same name"
        yield blocked(comparison, key, effect, before.namespace, after.namespace)


def _findings(comparison: Comparison) -> list[Change | Note | Leftover]:
    before, after = comparison.before.machines, comparison.new
    sizes = [group.size for group in after.groups.values()]
    fewest, most = sum(size.min for size in sizes), sum(size.max for size in sizes)
    creates = f"creates {counted_range(fewest, most, 'machine')}"
    if before is None and not comparison.before.snapshot.files and comparison.config.origin != "generated":
        return [_first_sync(comparison)]
    if before is None and comparison.before.snapshot.files:
        check = "Check whether the cluster already runs. If it does, pass --base a commit that has its output."
        causes = ["the base has generated files, but lacks the Cluster or the ClusterClass"]
        return [
            Change(
                Level.DISRUPTIVE, f"cluster {after.name}", "cannot be compared with the base", 0, causes, check=check
            )
        ]
    if before is None:
        return [Change(Level.SAFE, f"cluster {after.name}", creates, most, ["nothing is rendered in the base"])]
    if before.has_cluster != after.has_cluster:
        providers = (state.lock.provider for state in (comparison.before, comparison.after))
        return [blocked(comparison, "provider", "cannot move to another provider", *providers)]
    if before.name != after.name and not after.has_cluster:
        effect, cause = "is renamed, so the engine syncs it through new objects", f"name {before.name} -> {after.name}"
        return [Change(Level.DISRUPTIVE, f"cluster {after.name}", effect, 0, [cause]), *_of_rules(comparison)]
    if (before.name, before.namespace) != (after.name, after.namespace):
        return [*_replacement(comparison, before, creates), *old_cluster_stays(comparison)]
    return _of_rules(comparison)


def _first_sync(comparison: Comparison) -> Change:
    """Return the first sync of a cluster that already runs, whose present objects git does not show."""
    check = "Check that no other tool manages the objects that this repository renders."
    check += " To compare with the running cluster, run: gitops-gen plan --live" if comparison.new.has_cluster else ""
    subject, effect = f"cluster {comparison.new.name}", "gets its first sync from this repository"
    return Change(Level.SAFE, subject, effect, 0, ["nothing is rendered in the base"], check=check)


def _of_rules(comparison: Comparison) -> list[Change | Note | Leftover]:
    rules = [*(rule for feature in FEATURES for rule in feature.plan_rules), *rules_in(f"{__name__}.rules")]
    findings = [finding for rule in rules for finding in rule(comparison)]
    return findings + ([] if any(isinstance(one, Change) for one in findings) else list(remainder(comparison)))
