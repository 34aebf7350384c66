"""Each object that leaves git, and whether it stays in its cluster."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from gitops_gen.engines import CHART_KINDS, CONTROLLERS, engine_named
from gitops_gen.engines.protection import is_marked_keep
from gitops_gen.engines.reasons import Reason
from gitops_gen.model.layout import BOOTSTRAP, Side
from gitops_gen.review.plan.cleanup.install_script import applied_with_kubectl
from gitops_gen.state.comparison import Comparison, Placed
from gitops_gen.support.kube.hooks import HELM_HOOK
from gitops_gen.support.kube.objects import Identity, annotations_of, identity
from gitops_gen.support.kube.templates import is_template

# These reasons apply under any engine. Each engine has its own reasons for the objects that it synced.
KEEP = Reason(
    "of the annotation helm.sh/resource-policy: keep", "Check for data that you still need before you run this command."
)
HOOK = Reason("Helm does not delete a chart's hooks")
_OLD_ENGINE = Reason(
    "nothing removes the objects of an engine that is replaced",
    "Run this command before the merge. It stops the old engine, and deletes no workload.",
)
_NEW_ENGINE = Reason("the new engine does not know what the old engine applied")
_TEMPLATE = Reason(
    "templates are never pruned", "Run this command once the change has synced and its rollout has ended."
)
_SET = Reason("a ClusterResourceSet never deletes an object")
_SCRIPT = Reason("install.sh never deletes what it applied with kubectl")
_HANDED_OVER = Reason("the new delivery does not know what Helm installed")


class Removal(NamedTuple):
    side: Side
    old: Placed
    stays: Reason | None  # None if the engine prunes the object, or Helm deletes it


def removals(comparison: Comparison) -> Iterator[Removal]:
    gone = [(side, old) for (side, _), old, new in comparison.altered if old and not new]
    has_new_root = any(old.folder == BOOTSTRAP for _, old in gone)
    by_kubectl = applied_with_kubectl(comparison.before) if gone else set()
    for side, old in gone:
        was = comparison.before.lock.units.get(old.deliverable)
        if old.belongs_to_engine:
            reason = _of_the_engine(comparison, old, has_new_root)
        elif was and was.delivery == "helm":
            reason = _of_the_script(comparison, old, by_kubectl)
        elif is_template(old.body):
            reason = _TEMPLATE
        else:
            reason = _SET if was and was.delivery == "crs" else _of_a_sync(comparison, old)
        yield Removal(side, old, KEEP if reason and is_marked_keep(old.body) else reason)


def _of_the_engine(comparison: Comparison, old: Placed, has_new_root: bool) -> Reason | None:
    if old.body["kind"] in CHART_KINDS:
        return CHART_KINDS[old.body["kind"]]
    if has_new_root:
        return _OLD_ENGINE
    controller = CONTROLLERS.get(comparison.before.lock.engine)
    return controller.why_own_is_spared if controller and controller.spares(old.body) else None


def _of_the_script(comparison: Comparison, old: Placed, by_kubectl: set[Identity]) -> Reason | None:
    if identity(old.body) in by_kubectl:
        return _SCRIPT
    if is_marked_keep(old.body):
        return KEEP
    if HELM_HOOK in annotations_of(old.body):
        return HOOK
    was, now = comparison.before.lock.units[old.deliverable], comparison.after.lock.units.get(old.deliverable)
    is_uninstalled = not now or now.namespace != was.namespace
    fetcher = CONTROLLERS.get(comparison.after.fetcher(old.deliverable))
    is_upgraded = now and (comparison.after.is_installed_by_script(old.deliverable) or (fetcher and fetcher.runs_helm))
    return None if is_uninstalled or is_upgraded else _HANDED_OVER


def _of_a_sync(comparison: Comparison, old: Placed) -> Reason | None:
    engine = comparison.after.lock.engine
    if engine in CONTROLLERS and engine != comparison.before.lock.engine:
        return _NEW_ENGINE
    return engine_named(engine).why_left(old, comparison.after)
