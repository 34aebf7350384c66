"""Charts that Helm or the engine installs as a release: what stays when one is removed or moved, and its clean-up."""

from __future__ import annotations

import shlex
from collections.abc import Iterator

from gitops_gen.engines import CONTROLLERS, referenced_charts
from gitops_gen.model.layout import DeliverableKey
from gitops_gen.review.plan.cleanup.install_script import released_deliverables
from gitops_gen.state.comparison import Comparison, State
from gitops_gen.state.findings import Leftover, Note, subject_of

Step = Leftover.Step


def releases_stay(comparison: Comparison) -> Iterator[Leftover | Note]:
    before = comparison.before
    for deliverable in _dependents_first(before):
        if before.is_installed_by_script(deliverable):
            yield from _of_the_script(comparison, deliverable)
        elif fetcher := CONTROLLERS.get(before.fetcher(deliverable)):
            yield from fetcher.release_leftovers(comparison, deliverable)
        if before.lock.units[deliverable].release and deliverable not in comparison.after.lock.units:
            yield _lasting_objects(comparison, deliverable)


def _dependents_first(state: State) -> list[DeliverableKey]:
    """Return the deliverables in reverse order of installation. Helm cannot uninstall objects whose CRD is gone."""
    controller = CONTROLLERS.get(state.lock.engine)
    deliverables = controller.uninstall_order(state) if controller else list(state.lock.units)
    by_script = {deliverable: place for place, deliverable in enumerate(released_deliverables(state))}
    return sorted(deliverables, key=lambda deliverable: -by_script.get(deliverable, -1))


def _of_the_script(comparison: Comparison, deliverable: DeliverableKey) -> Iterator[Leftover]:
    was, now = comparison.before.lock.units[deliverable], comparison.after.lock.units.get(deliverable)
    uninstall = ["uninstall", "--namespace", was.namespace, deliverable.name, "--ignore-not-found"]
    command = shlex.join(["helm", *comparison.kubectl("workload")[1:], *uninstall])
    what = f"The Helm release of {subject_of(deliverable)} stays installed"
    if not now:
        yield Leftover(f"{what}, because install.sh never uninstalls a release.", command, Step.RELEASES)
    elif now.namespace != was.namespace:
        what += (
            f" in the namespace {was.namespace}. Uninstall it before the add-on is installed in {now.namespace}, "
            "because the uninstall deletes the cluster-wide objects that both releases share."
        )
        yield Leftover(what, command, Step.RELEASES)


def _lasting_objects(comparison: Comparison, deliverable: DeliverableKey) -> Leftover | Note:
    subject = subject_of(deliverable)
    what = f"The chart of {subject} may have {referenced_charts.LASTING_OBJECTS}, which stay in the cluster."
    if heir := _other_user_of_chart(comparison, deliverable):
        return Note(
            f"{what} The same chart is used by {subject_of(heir)}, "
            f"so delete by hand only the objects that {subject_of(heir)} does not need."
        )
    if (user := deliverable._replace(name=deliverable.name.removesuffix("-crds"))) in comparison.after.lock.units:
        return Note(f"{what} Do not delete its CRDs, because {subject_of(user)} still needs them.")
    what += " This command deletes them and all the data in them, so skip it if anything else uses them."
    fetcher = CONTROLLERS.get(comparison.before.fetcher(deliverable))
    return Leftover(what, referenced_charts.delete_lasting(comparison, deliverable, fetcher), Step.CRDS_AND_NAMESPACES)


def _other_user_of_chart(comparison: Comparison, deliverable: DeliverableKey) -> DeliverableKey | None:
    """Return a deliverable that stays on the same cluster and has the same chart, and so the same CRDs."""
    lock, chart = comparison.after.lock, comparison.before.lock.units[deliverable].chart
    return next(
        (other for other in lock.units if other.side == deliverable.side and lock.chart_name(other) == chart), None
    )


RULES = (releases_stay,)
