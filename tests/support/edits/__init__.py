"""The table of edits, each with the level and the number of machines that `plan` must give."""

from support.edits import addons, everyday, losses, machines, production, providers
from support.edits.model import BASE, CLAIM, create

__all__ = ["BASE", "CLAIM", "EDITS", "create"]

EDITS = [*everyday.EDITS, *machines.EDITS, *losses.EDITS, *providers.EDITS, *addons.EDITS, *production.EDITS]
