"""A new template that the provider refuses."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.review.plan.rules.cluster import id_of
from gitops_gen.state.comparison import Comparison
from gitops_gen.state.diff import briefs
from gitops_gen.state.findings import Change, Level
from gitops_gen.state.refusals import Refusal, refusals_in
from gitops_gen.support.kube.objects import identity, map_at


def provider_admits_the_cluster(comparison: Comparison) -> Iterator[Change]:
    """A value that the cluster already has blocks nothing, because the provider has admitted it."""
    if comparison.is_another_provider:
        return
    rules, namespace = comparison.config.provider_facts["clusterRefusals"], identity(comparison.new.cluster).namespace
    before, after = (
        map_at(side.infrastructure, "spec", "template", "spec") for side in (comparison.old, comparison.new)
    )
    known = list(refusals_in(before, rules, namespace))
    for refusal in refusals_in(after, rules, namespace):
        if refusal not in known:
            yield _blocked("infrastructure", "cluster", refusal, briefs(before, after))


def provider_admits_new_machines(comparison: Comparison) -> Iterator[Change]:
    rules, namespace = comparison.config.provider_facts["machineRefusals"], identity(comparison.new.cluster).namespace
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


def _blocked(subject: str, template: str, refusal: Refusal, causes: list[str]) -> Change:
    effect = f"gets a {template} template whose {refusal.path} the provider refuses, because {refusal.reason}"
    return Change(Level.BLOCKED, subject, effect, 0, causes, id_of(f"refused:{refusal.path}", None, refusal.values))


RULES = (provider_admits_the_cluster, provider_admits_new_machines)
