"""The rules for a new template that the provider would refuse."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.review.plan.rules.cluster import blocked, id_of
from gitops_gen.state.comparison import Comparison
from gitops_gen.state.diff import briefs
from gitops_gen.state.fields import holders_of
from gitops_gen.state.findings import Change, Level
from gitops_gen.state.refusals import Refusal, refusals_in
from gitops_gen.support.kube.objects import map_at


def provider_admits_the_cluster(comparison: Comparison) -> Iterator[Change]:
    """Block new values that the provider refuses. A value that the cluster already has was admitted before."""
    if comparison.is_another_provider:
        return
    rules, namespace = comparison.config.provider_facts["clusterRefusals"], comparison.new.namespace
    before, after = (
        map_at(side.infrastructure, "spec", "template", "spec") for side in (comparison.old, comparison.new)
    )
    known = list(refusals_in(before, rules, namespace))
    for refusal in refusals_in(after, rules, namespace):
        if refusal not in known:
            yield _blocked("infrastructure", "cluster", refusal, briefs(before, after))


def provider_admits_new_machines(comparison: Comparison) -> Iterator[Change]:
    rules, namespace = comparison.config.provider_facts["machineRefusals"], comparison.new.namespace
    for pool in comparison.pools:
        pairs = [(map_at(old.content, "machine"), map_at(new.content, "machine")) for old, new in pool.kept]
        pairs += [({}, map_at(new.content, "machine")) for new in pool.added]
        changes = (
            _blocked(pool.name, "machine", refusal, briefs(before, after, "machine"))
            for before, after in pairs
            if before != after
            for refusal in refusals_in(after, rules, namespace)
        )
        yield from {(change.id, change.effect): change for change in changes}.values()


def fixed_fields_of_machines_stay(comparison: Comparison) -> Iterator[Change]:
    """Block a change to an immutable field of a machine template.

    Cluster API compares two templates by a dry run of the edit, which a validation rule of the CRD can refuse.
    """
    for path in comparison.config.provider_facts["machineImmutable"]:
        for pool in comparison.pools:
            sides = ([holders_of(map_at(group.content, "machine"), path) for group in pair] for pair in pool.kept)
            values = ([[one.get(key) for one in holders] for holders, key in pair] for pair in sides)
            if change := next(((old[0], new[0]) for old, new in values if old and new and old != new), None):
                effect = (
                    f"cannot change {path} of its machines, because Cluster API's topology controller would stall; "
                    "add a new pool instead"
                )
                yield blocked(comparison, f"machine.{path}", effect, *change, pool.name)


def _blocked(subject: str, template: str, refusal: Refusal, causes: list[str]) -> Change:
    effect = f"gets a {template} template whose {refusal.path} the provider refuses, because {refusal.reason}"
    return Change(Level.BLOCKED, subject, effect, 0, causes, id_of(f"refused:{refusal.path}", None, refusal.values))


RULES = (provider_admits_the_cluster, provider_admits_new_machines, fixed_fields_of_machines_stay)
