"""What `render` and `plan` need from the program that applies a repository."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, Protocol

from gitops_gen.engines.manner import Manner
from gitops_gen.engines.progress import Progress
from gitops_gen.engines.reasons import Reason
from gitops_gen.model.build import Build, Output
from gitops_gen.model.delivered import Permission
from gitops_gen.model.layout import DeliverableKey
from gitops_gen.state.comparison import Comparison, Placed, State
from gitops_gen.state.findings import Leftover
from gitops_gen.support.kube.objects import Obj


class Engine(Protocol):
    name: str  # as in gitops.engine
    decrypts: bool  # whether the engine can apply a SOPS file

    def emit(self, build: Build, output: Output, permitted_before: frozenset[Permission], /) -> Output:
        """Return `output` with the bootstrap folder and everything else that makes the engine apply it."""

    def manner_of(self, body: Obj, /) -> Manner:
        """Return how the engine updates an object that is already in the cluster."""

    def why_left(self, old: Placed, after: State, /) -> Reason | None:
        """Return why an applied object stays in the cluster once git is at `after`, or None if it is pruned."""


class Controller(Engine, Protocol):
    """An engine that runs on the management cluster. It has objects of its own, and fetches referenced charts.

    A base may have lost its lock. So each controller is given the objects of every engine, and picks its own by kind.
    """

    title: str  # the engine's name in a sentence
    needs_key_for_ssh: bool  # whether it clones over SSH only with gitops.secretRef
    runs_helm: bool  # whether a referenced chart becomes a Helm release, with the name that install.sh would give it
    sync_kind: str  # the kind that syncs a folder
    # The kinds that only install a chart, each with the reason why it stays. `release_leftovers` handles the rest.
    chart_kinds: Mapping[str, Reason | None]
    why_own_is_spared: Reason  # why an object of the engine stays if it is marked against pruning

    def spares(self, body: Obj, /) -> bool:
        """Return whether the object has this engine's mark against pruning. A user may have set only one engine's."""

    def references(self, body: Obj, /) -> Iterator[tuple[str, Obj]]:
        """Yield the kind of each engine object that `body` names, with the map that holds the name."""

    def secrets_in(self, body: Obj, /) -> Iterator[tuple[str, str]]:
        """Yield each Secret that a user must create beside the object, with a clause that says what it is for."""

    def progress_of(self, live: Obj, /) -> Progress | None:
        """Return the progress that a live object reports, or None unless it is this engine's and has a status."""

    def values_in(self, body: Obj, addon: str, /) -> Iterator[Any]:
        """Yield the values with which the object installs the add-on's chart, if it installs that chart."""

    def uninstall_order(self, state: State, /) -> list[DeliverableKey]:
        """Return the state's deliverables, each before those that the engine awaited when it installed the chart."""

    def release_leftovers(self, comparison: Comparison, deliverable: DeliverableKey, /) -> Iterator[Leftover]:
        """Yield what is left behind of a chart that this engine fetched in the base."""

    def disarm(self, kubectl: list[str], objects: list[Placed], /) -> str:
        """Return a command after which deleting these objects of `sync_kind` deletes nothing else, if one is needed."""

    def teardown(self, comparison: Comparison, objects: list[Placed], /) -> Iterator[Leftover]:
        """Yield the steps that remove this engine's releases among the objects of a cluster that has left git."""
