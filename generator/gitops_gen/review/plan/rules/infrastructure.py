"""A change to the provider's cluster object, judged by the lists in the provider's `provider.yaml`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, Literal

from gitops_gen.review.plan.rules.cluster import blocked
from gitops_gen.review.plan.rules.unaccounted import stall
from gitops_gen.state import metadata
from gitops_gen.state.class_patches import COMPUTED, FLAWS
from gitops_gen.state.comparison import Comparison
from gitops_gen.state.diff import briefs
from gitops_gen.state.fields import changes_at, with_defaults, without
from gitops_gen.state.findings import Change, Level, Note
from gitops_gen.support.kube.objects import Obj, dig, map_at, texts_at

_SUBJECT = "infrastructure"
_Refusal = Literal["immutable", "account", "setOnce", "neverRemoved", "balancedZones"]
_Update = Literal["inPlace", "laterMachines", "zones", "access"]


def _is_removal(old: Any, new: Any) -> bool:
    return new is None and dig(old, "enabled") is not False


def _drops_a_zone(old: Any, new: Any) -> bool:
    """Return whether the new list lacks a zone of the old list. An empty list stands for every zone of the region."""
    return bool(new) and (not old or bool(set(texts_at(old)) - set(texts_at(new))))


# For each fact: which changes of its paths are blocked, and why.
_BLOCKED: dict[_Refusal, tuple[Callable[[Any, Any], bool], str]] = {
    "immutable": (lambda _old, _new: True, "cannot change its {}"),
    "account": (
        lambda _old, _new: True,
        "cannot change its {}, because in another account or cloud the provider finds none of the cluster's machines",
    ),
    "setOnce": (lambda old, _new: old is not None, "cannot change its {} once the field is set"),
    "neverRemoved": (_is_removal, "cannot lose its {}; keep the field, and give it another value or disable it"),
    "balancedZones": (
        _drops_a_zone,
        "cannot drop a zone from its {}, which would cut API servers off the load balancer",
    ),
}
# For each fact: what a change of its paths does, and what is left to check.
_IN_PLACE: dict[_Update, tuple[str, str]] = {
    "inPlace": ("is updated in place", ""),
    "laterMachines": ("is updated in place, and only machines created later get the change", ""),
    "zones": ("is updated in place, and only machines created later get the change", ""),
    "access": (
        "gets new firewall rules",
        "Check that the management cluster, the nodes and your users can still reach the API server.",
    ),
}


def infrastructure_changes(comparison: Comparison) -> Iterator[Change | Note]:
    if comparison.is_another_provider:
        return
    facts = comparison.config.provider_facts.copy()
    facts["immutable"] = list(dict.fromkeys([*facts["immutable"], "controlPlaneEndpoint"]))
    before, after = (
        with_defaults(map_at(side.infrastructure, "spec", "template", "spec"), facts["clusterDefaults"])
        for side in (comparison.old, comparison.new)
    )
    for refusal, (is_blocked, effect) in _BLOCKED.items():
        for path in facts[refusal]:
            if refused := [pair for pair in changes_at(before, after, path) if is_blocked(*pair)]:
                yield from (blocked(comparison, path, effect.format(path), *pair) for pair in refused)
                before, after = without(before, [path]), without(after, [path])
    for fact, (effect, check) in _IN_PLACE.items():
        rest = without(before, facts[fact]), without(after, facts[fact])
        if causes := [cause for path in facts[fact] for cause in _causes(before, after, path)]:
            yield Change(Level.SAFE, _SUBJECT, effect, 0, causes, check=check)
            if fact == "zones":
                yield Note("Control-plane machines stay in their present zones until their next rollout.")
        before, after = rest
    yield from _unknown(comparison.old.infrastructure, comparison.new.infrastructure, briefs(before, after))


def _causes(before: Obj, after: Obj, path: str) -> list[str]:
    return [cause for old, new in changes_at(before, after, path) for cause in briefs(old, new, path)]


def _unknown(old: Obj, new: Obj, causes: list[str]) -> Iterator[Change]:
    def around(template: Obj) -> Obj:
        rest: Obj = without(map_at(template, "spec"), ["template.spec", "template.metadata"])
        return rest | {"template.metadata": metadata.steering(dig(template, "spec", "template", "metadata"))}

    causes = causes + briefs(around(old), around(new), "spec")
    if old.get(COMPUTED) != new.get(COMPUTED):
        causes.append(f"a value {COMPUTED} may change, because the patch or its input changed")
    if causes:
        effect = "changes fields that the provider is not known to update in place"
        check = (
            "Check in the provider's documentation that these fields may change on a running cluster. "
            "If the provider refuses them, no later change reaches the cluster until you revert this one."
        )
        yield Change(Level.DISRUPTIVE, _SUBJECT, effect, 0, causes, check=check)
    if flaws := [flaw for flaw in new.get(FLAWS, []) if flaw not in old.get(FLAWS, [])]:
        yield stall(_SUBJECT, flaws)


RULES = (infrastructure_changes,)
