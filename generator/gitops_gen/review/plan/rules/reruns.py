"""The side effects of a change: a hook that runs again, and replicas that are reset."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.engines.crs import PAYLOAD_KEY
from gitops_gen.model.layout import CRS
from gitops_gen.state.comparison import Comparison
from gitops_gen.state.findings import Change, Level, Note, subject_of
from gitops_gen.support import yamlio
from gitops_gen.support.kube.autoscalers import autoscalers_by_target
from gitops_gen.support.kube.hooks import INSTALL_MARK, is_install_run
from gitops_gen.support.kube.objects import annotations_of, dig, identity, map_at


def install_hooks_run(comparison: Comparison) -> Iterator[Change]:
    """Report an install hook that would run for an installed add-on, even one whose chart was referenced until now."""
    for (_, name), old, new in comparison.altered:
        if new and not old and is_install_run(new.body) and new.deliverable in comparison.before.lock.units:
            effect = f"runs {name.kind} {annotations_of(new.body)[INSTALL_MARK]}, which Helm runs only for an install"
            check = "Check that the hook does no harm to the installed add-on, or delete the hook with a patch."
            yield Change(Level.DISRUPTIVE, subject_of(new.deliverable), effect, 0, [f"{name} added"], check=check)


def replicas_stay(comparison: Comparison) -> Iterator[Note]:
    """Note each autoscaled workload whose replicas a ClusterResourceSet resets.

    Cluster API writes every object of a changed payload again, and a workload with no replicas then gets 1.
    """
    payloads = [
        dig(new.body, "data", PAYLOAD_KEY) for _, old, new in comparison.altered if old and new and new.folder == CRS
    ]
    if not (autoscalers := payloads and autoscalers_by_target(comparison.after.bodies("workload"))):
        return
    for body in (body for payload in filter(None, payloads) for body in yamlio.load_all(payload)):
        if autoscaler := autoscalers.get(identity(body)):
            yield Note(
                f"{identity(body)} is applied again, which sets its replicas to "
                f"{map_at(body, 'spec').get('replicas', 1)} until {identity(autoscaler)} scales it. "
                "Merge at a quiet moment, or deliver the workload with sync."
            )


RULES = (install_hooks_run, replicas_stay)
