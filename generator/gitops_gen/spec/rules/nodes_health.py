"""Checks of the timeouts under `healthCheck`."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.errors import Problem
from gitops_gen.spec.config import Config
from gitops_gen.spec.defaults import MACHINE_ROLES
from gitops_gen.spec.health import seconds
from gitops_gen.spec.pools import entries

_SHORTEST = 30  # Cluster API's own limit for the startup timeout


def timeouts_are_long_enough(config: Config) -> Iterator[Problem]:
    for path, entry in entries(config, *MACHINE_ROLES):
        keys = entry["healthCheck"]
        startup, not_ready = keys["startupTimeout"], keys["notReadyTimeout"]
        if startup and 0 < seconds(startup) < _SHORTEST:
            message = f"Cluster API refuses a startup timeout below {_SHORTEST} seconds"
            yield config.problem(
                (*path, "healthCheck", "startupTimeout"), message, "Raise the timeout, or write 0 for no limit."
            )
        if not_ready and seconds(not_ready) < _SHORTEST:
            message = "this timeout would replace each new machine, because a node is briefly not ready when it joins"
            hint = "Allow some minutes, or set healthCheck.enabled to false to turn the check off."
            yield config.problem((*path, "healthCheck", "notReadyTimeout"), message, hint)


RULES = (timeouts_are_long_enough,)
