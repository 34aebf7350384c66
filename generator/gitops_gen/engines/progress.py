"""How far a change has got, in an engine or in a whole cluster."""

from __future__ import annotations

import enum
from typing import NamedTuple


class Stage(enum.IntEnum):
    """How far a change has got. The stage of several parts together is the highest of their stages."""

    IN_SYNC, DRIFTED, HELD, PROGRESSING, ABSENT, FAILING = range(6)

    def __str__(self) -> str:
        return self.name.lower().replace("_", "-")


class Progress(NamedTuple):
    stage: Stage
    message: str = ""
    commit: str = ""  # the commit that the object has applied, if it syncs from git
