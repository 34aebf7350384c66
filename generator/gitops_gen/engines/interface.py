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
    decrypts: bool  # whether it can apply a SOPS file

    def emit(self, build: Build, output: Output, permitted_before: frozenset[Permission], /) -> Output:
        """`output`, with the bootstrap folder and all else that makes the engine apply it."""

    def manner_of(self, body: Obj, /) -> Manner:
        """How it updates an object that is already in the cluster."""

    def why_left(self, old: Placed, after: State, /) -> Reason | None:
        """Why an object that it applied stays in the cluster once git is at `after`, or None if it is pruned."""


class Controller(Engine, Protocol):
    """An engine that runs on the management cluster. It has objects of its own, and fetches referenced charts.

    A base may have lost its lock. So every controller is shown the objects of any, and picks out its own by kind.
    """

    title: str  # as in a sentence
    needs_key_for_ssh: bool  # whether it clones over SSH only with gitops.secretRef
    runs_helm: bool  # whether a referenced chart becomes a Helm release, with the name that install.sh would give it
    sync_kind: str  # the kind that syncs a folder
    # The kinds that only install a chart, with why each stays. Those with no reason are left to `release_leftovers`.
    chart_kinds: Mapping[str, Reason | None]
    why_own_is_spared: Reason  # for one of its own objects that has the mark

    def spares(self, body: Obj, /) -> bool:
        """Whether the object has this engine's mark against pruning. A user may have set one engine's mark alone."""

    def references(self, body: Obj, /) -> Iterator[tuple[str, Obj]]:
        """The kind of each of its other objects that this one names, with the map that has the name."""

    def secrets_in(self, body: Obj, /) -> Iterator[tuple[str, str]]:
        """Each Secret that a user must create beside the object, with a clause that says what it is for."""

    def progress_of(self, live: Obj, /) -> Progress | None:
        """What the status of a live object says, if it is one of its own that has a status."""

    def values_in(self, body: Obj, addon: str, /) -> Iterator[Any]:
        """The values with which the object installs the add-on's chart, if it does."""

    def uninstall_order(self, state: State, /) -> list[DeliverableKey]:
        """The state's deliverables, each before those that the engine waited for when it installed its chart."""

    def release_leftovers(self, comparison: Comparison, deliverable: DeliverableKey, /) -> Iterator[Leftover]:
        """What stays of a chart that it fetched in the base."""

    def disarm(self, kubectl: list[str], objects: list[Placed], /) -> str:
        """A command after which deleting these objects of `sync_kind` deletes nothing else, if they need one."""

    def teardown(self, comparison: Comparison, objects: list[Placed], /) -> Iterator[Leftover]:
        """How to remove its releases among these objects of a cluster that has left git."""
