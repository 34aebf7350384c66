"""The reasons why an object stays in its cluster after it has left git. Each engine's module adds its own."""

from __future__ import annotations

from typing import NamedTuple

from gitops_gen.state.findings import Leftover


class Reason(NamedTuple):
    text: str  # completes a sentence after "because"
    advice: str = ""  # for whoever runs the command that deletes the object
    step_of_own: Leftover.Step = Leftover.Step.ENGINE  # when to delete the object, if it is one of the engine's own


MARKED = Reason("of an annotation that forbids pruning")
UNSYNCED = Reason("an engine prunes only in a folder that it still syncs")
