"""The health check by which Cluster API replaces the unhealthy machines of a pool."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gitops_gen.spec.keys import HealthCheckKeys, ProviderFacts

_STARTUP_SECONDS = 900
_NOT_READY_SECONDS = 1800  # a new cluster's nodes are not ready until the CNI arrives
_UNITS = {"h": 3600, "m": 60, "s": 1}


@dataclass(frozen=True)
class HealthCheck:
    is_enabled: bool
    startup_seconds: int
    unreachable_seconds: int
    not_ready_seconds: int
    max_unhealthy: int | str  # for each MachineDeployment: a number, or a percentage


def seconds(duration: str) -> int:
    return sum(int(count) * _UNITS[unit] for count, unit in re.findall("([0-9]+)([hms])", duration))


def health_check(keys: HealthCheckKeys, facts: ProviderFacts, sizes: Sequence[int]) -> HealthCheck:
    """Return a pool's health check, with the defaults filled in.

    `sizes` has the fewest and the most machines of each MachineDeployment, or of the control plane.
    """
    startup, not_ready, limit = keys["startupTimeout"], keys["notReadyTimeout"], keys["maxUnhealthy"]
    usual_startup = _STARTUP_SECONDS if facts["nodeStartupSeconds"] is None else facts["nodeStartupSeconds"]
    return HealthCheck(
        is_enabled=keys["enabled"],
        startup_seconds=seconds(startup) if startup else usual_startup,
        unreachable_seconds=seconds(not_ready) if not_ready else facts["nodeUnreachableSeconds"],
        not_ready_seconds=seconds(not_ready) if not_ready else _NOT_READY_SECONDS,
        max_unhealthy=int(limit) if limit and limit.isdecimal() else _share(limit or "50%", sizes),
    )


def _share(percentage: str, sizes: Sequence[int]) -> int | str:
    """Return `percentage`, or a count of at least 1 if the percentage could round down to no machine.

    Cluster API rounds a percentage down, so in a small group no machine would ever be replaced.
    """
    percent = int(percentage.removesuffix("%"))
    can_be_none = percent and max(sizes) and max(1, min(sizes)) * percent < 100
    return max(1, max(sizes) * percent // 100) if can_be_none else percentage
