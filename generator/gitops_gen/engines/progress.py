"""How far a change has got, in an engine or in a whole cluster."""

from __future__ import annotations

import enum
from typing import NamedTuple


class Stage(enum.IntEnum):
    """Of several, the highest speaks for all."""

    IN_SYNC, DRIFTED, HELD, PROGRESSING, ABSENT, FAILING = range(6)

    def __str__(self) -> str:
        return self.name.lower().replace("_", "-")


class Progress(NamedTuple):
    stage: Stage
    message: str = ""
    commit: str = ""  # the one that it has applied, if it syncs from git
