"""The order of a chart's versions."""

from __future__ import annotations

import contextlib

import semver


def is_lower(version: str, other: str) -> bool:
    """Return whether `version` is lower than `other`. The answer is False if either is not SemVer."""
    with contextlib.suppress(ValueError):
        one, two = (semver.Version.parse(v.removeprefix("v"), optional_minor_and_patch=True) for v in (version, other))
        return one < two
    return False
