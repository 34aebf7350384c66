"""The order of a chart's versions."""

from __future__ import annotations

import contextlib

import semver


def is_lower(version: str, other: str) -> bool:
    """A version that is not SemVer is in no order."""
    with contextlib.suppress(ValueError):
        one, two = (semver.Version.parse(v.removeprefix("v"), optional_minor_and_patch=True) for v in (version, other))
        return one < two
    return False
