"""The settings by which Cluster API replaces a pool's machines."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from gitops_gen.spec.config import Config
from gitops_gen.spec.health import seconds


@dataclass(frozen=True)
class Rollout:
    """The rollout settings of one pool. A field is None where Cluster API's default applies."""

    strategy: dict[str, Any] | None
    drain_seconds: int | None
    replace_after: str | None


def rollout_of(config: Config, index: int) -> Rollout:
    """Return the rollout settings of the entry of `nodes` at `index`."""
    keys, limits = config.keys["nodes"][index]["rollout"], limits_of(config, index)
    return Rollout(
        strategy={"type": "RollingUpdate", "rollingUpdate": limits} if limits else None,
        drain_seconds=seconds(keys["drainTimeout"] or "") or None,
        replace_after=in_utc(keys["replaceAfter"]) if keys["replaceAfter"] else None,
    )


def limits_of(config: Config, index: int) -> dict[str, int | str]:
    """Return the entry's `maxSurge` and `maxUnavailable`. Values from `nodeDefaults` apply only to workers."""
    entry, limits = config.keys["nodes"][index], {}
    is_worker = entry["role"] == "worker"
    for key, text in (
        ("maxSurge", entry["rollout"]["maxSurge"]),
        ("maxUnavailable", entry["rollout"]["maxUnavailable"]),
    ):
        node = config.source.get("nodes", index, "rollout", key)
        if text and node and (is_worker or not node.key.startswith("nodeDefaults")):
            limits[key] = 0 if text == "0%" else int(text) if text.isdecimal() else text
    return {"maxUnavailable": 1} | limits if is_worker and limits.get("maxSurge") == 0 else limits


def in_utc(text: str) -> str:
    """Return the time in the form that the API server stores. A date stands for its first moment in UTC."""
    moment = datetime.fromisoformat(text)
    return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).isoformat().replace("+00:00", "Z")
