"""The warnings about a fleet as a whole, which cannot be found by looking at one cluster."""

from __future__ import annotations

from gitops_gen.errors import Advice, Location, Problem
from gitops_gen.fleet.collisions import shared_addresses
from gitops_gen.fleet.definition import Fleet
from gitops_gen.fleet.mixed_providers import hanging_autoscalers
from gitops_gen.fleet.tasks import Result
from gitops_gen.spec.accepted import sift, stale
from gitops_gen.support.yamlio import Node


def fleet_warnings(fleet: Fleet, results: list[Result]) -> list[Problem]:
    message = "no longer in the fleet file; its folder and its cluster are left alone"
    hint = "To delete the cluster, follow Teardown in its README.md, and then delete its folder."
    found: list[Problem] = [Advice(message, key=name, hint=hint) for name in fleet.dropped()]
    found += hanging_autoscalers(fleet)
    found += shared_addresses(fleet)
    return [*sift(found, fleet.defaults or Node({}, Location("")), "fleet").to_tell, *_unmatched(fleet, results)]


def _unmatched(fleet: Fleet, results: list[Result]) -> list[Problem]:
    """Return a warning for each id in the fleet file's `review.accept` that matches no warning of any cluster.

    Return none unless this run covered every cluster and all of them succeeded.
    """
    if len(results) < len(fleet.members) or any(result.exit_code for result in results):
        return []
    listed = {entry for result in results for entry in result.shared_ids}
    matched = {entry for result in results for entry, matches in result.shared_ids.items() if matches}
    lists = (member.layer.get("review", "accept") for member in fleet.members) if listed - matched else ()
    places = {entry.text: entry.at for entries in lists if entries for entry in entries.items}
    return [stale(entry, places.get(entry)) for entry in sorted(listed - matched)]
