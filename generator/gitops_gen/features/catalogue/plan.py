"""Plan rules for what stops working when an add-on of the catalogue is removed."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.spec.addons import about
from gitops_gen.state.comparison import Comparison
from gitops_gen.state.findings import Change, Level, subject_of


def workloads_lose_a_service(comparison: Comparison) -> Iterator[Change]:
    """Report what a removed add-on stops doing.

    The add-on's name implies its job, so the rule also covers a user's own chart that has a name from the catalogue.
    """
    for deliverable in sorted(comparison.before.lock.units.keys() - comparison.after.lock.units.keys()):
        if consequence := about(comparison.config, deliverable.name, "whenRemoved"):
            effect = "stops serving the workloads that use it, once it is deleted from the cluster"
            yield Change(Level.DISRUPTIVE, subject_of(deliverable), effect, 0, [consequence])


RULES = (workloads_lose_a_service,)
