"""What happens to the engine, and what has to be applied by hand."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.engines import CONTROLLERS
from gitops_gen.model.layout import BOOTSTRAP, INSTALL_SCRIPT
from gitops_gen.state.comparison import Comparison, State
from gitops_gen.state.findings import Change, Level, Note


def engine_changes(comparison: Comparison) -> Iterator[Change | Note]:
    before, after = comparison.before.lock.engine, comparison.after.lock.engine
    in_bootstrap = [
        key for key, old, new in comparison.altered if BOOTSTRAP in (old and old.folder, new and new.folder)
    ]
    if before and before != after:
        yield Change(
            Level.DISRUPTIVE, "engine", "hands every object to another engine", 0, [f"engine {before} -> {after}"]
        )
        stop = "Before the merge, stop the old engine with the command under 'Left behind'. " * (before in CONTROLLERS)
        yield Note(f"{stop}After the merge, apply {BOOTSTRAP} to the management cluster.")
    elif in_bootstrap:
        causes = [
            f"{d.identity.kind}: {f.brief()}"
            for d in comparison.diff
            if (d.side, d.identity) in in_bootstrap
            for f in d.fields
        ]
        yield Change(Level.SAFE, "engine", "gets new settings", 0, causes)
        yield Note(f"No engine syncs {BOOTSTRAP}. After the merge, apply that folder to the management cluster again.")


def secrets_are_needed(comparison: Comparison) -> Iterator[Note]:
    """Name each new Secret that the engine needs. Git does not hold it, and the sync stops without it."""
    needed = _secrets_named(comparison.after) - _secrets_named(comparison.before)
    for namespace, name, purpose in sorted(needed):
        yield Note(f"Before the merge, create the Secret {namespace}/{name} on the management cluster: {purpose}.")


def _secrets_named(state: State) -> set[tuple[str, str, str]]:
    return {
        (key.namespace, name, purpose)
        for (_, key), placed in state.objects.items()
        if placed.belongs_to_engine
        for controller in CONTROLLERS.values()
        for name, purpose in controller.secrets_in(placed.body)
    }


def scripts_are_run(comparison: Comparison) -> Iterator[Note]:
    by_helm = {deliverable for deliverable, way in comparison.after.lock.units.items() if way.delivery == "helm"}
    is_new = any(
        comparison.before.lock.units.get(deliverable) != comparison.after.lock.units[deliverable]
        for deliverable in by_helm
    )
    if is_new or any(placed and placed.deliverable in by_helm for _, *pair in comparison.altered for placed in pair):
        yield Note(f"An add-on that Helm delivers has changed. After the merge, run: {INSTALL_SCRIPT}")


RULES = (engine_changes, secrets_are_needed, scripts_are_run)
