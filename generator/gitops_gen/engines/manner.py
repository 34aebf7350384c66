"""How a change reaches an object that is already in its cluster."""

from __future__ import annotations

import enum


class Manner(enum.Enum):
    APPLY = enum.auto()  # applied server-side, which keeps the fields that the server filled in
    REPLACE = enum.auto()  # replaced as a whole, which clears those fields
    FORCE = enum.auto()  # deleted and created again, if need be
    HOOK = enum.auto()  # created anew for each run
    ONCE = enum.auto()  # never updated
