"""The upgrade guard: a newer gitops-gen replaces or deletes no machine without `--upgrade`."""

from __future__ import annotations

from pathlib import Path

from gitops_gen import __version__
from gitops_gen.errors import CheckError, Location, Problem
from gitops_gen.model.lock import Lock
from gitops_gen.review.plan.rules import (
    cluster,
    control_plane,
    emptied,
    infrastructure,
    machines,
    replacements,
    unaccounted,
)
from gitops_gen.spec import Config
from gitops_gen.state import Snapshot
from gitops_gen.state.comparison import Comparison, State
from gitops_gen.state.findings import Change, Level
from gitops_gen.support import paths

_ABOUT_MACHINES = (cluster, control_plane, emptied, infrastructure, machines, replacements, unaccounted)
_HINT = "To see every change, run: gitops-gen plan\nTo accept the changes, run: gitops-gen render --upgrade"


def check(root: Path, previous: Lock, rendered: dict[str, bytes], config: Config) -> None:
    """Raise CheckError if the step from the output on disk to `rendered` puts machines at risk.

    The user's own edits count too, because they cannot be told from the effects of the newer gitops-gen.
    """
    on_disk = Snapshot.on_disk(root).files | {paths.LOCK_FILE: previous.text().encode()}
    comparison = Comparison(State.of(on_disk), State.of(rendered), config)
    start = f"gitops-gen {previous.tool} rendered this repository, and {__version__} would"
    is_comparable = comparison.before.machines and not comparison.before.snapshot.problems
    if is_comparable and (risks := _risks(comparison)):
        listed = "".join(f"\n  {one.subject}: {one.effect}" for one in risks)
        message = f"{start} change its machine templates or its Cluster in a way that puts machines at risk:{listed}"
        raise CheckError(Problem(message, Location(paths.LOCK_FILE), hint=_HINT))
    # If the output is missing or is not what the lock recorded, the lock's digest still shows a change to machines.
    is_explained = is_comparable and comparison.touches_cluster_api
    if previous.machines != comparison.after.lock.machines and not is_explained:
        raise CheckError(Problem(f"{start} change its machine templates", Location(paths.LOCK_FILE), hint=_HINT))


def _risks(comparison: Comparison) -> list[Change]:
    rules = (rule for module in _ABOUT_MACHINES for rule in module.RULES)
    changes = (finding for rule in rules for finding in rule(comparison) if isinstance(finding, Change))
    accepted = comparison.config.keys["review"]["accept"]
    return [one for one in changes if (one.level >= Level.DISRUPTIVE or one.postponed) and one.id not in accepted]
