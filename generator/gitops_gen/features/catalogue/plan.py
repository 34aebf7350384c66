"""What stops when an add-on of the catalogue goes."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.spec.addons import about
from gitops_gen.state.comparison import Comparison
from gitops_gen.state.findings import Change, Level, subject_of


def workloads_lose_a_service(comparison: Comparison) -> Iterator[Change]:
    """The name tells the job, so this also holds for the user's own chart under such a name."""
    for deliverable in sorted(comparison.before.lock.units.keys() - comparison.after.lock.units.keys()):
        if consequence := about(comparison.config, deliverable.name, "whenRemoved"):
            effect = "is no longer there for the workloads that use it, once it is cleaned up"
            yield Change(Level.DISRUPTIVE, subject_of(deliverable), effect, 0, [consequence])


RULES = (workloads_lose_a_service,)
