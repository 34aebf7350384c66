"""How Cluster API replaces a pool's machines."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from gitops_gen.spec.config import Config
from gitops_gen.spec.health import seconds


@dataclass(frozen=True)
class Rollout:
    """Each part is None where Cluster API's default holds."""

    strategy: dict[str, Any] | None
    drain_seconds: int | None
    replace_after: str | None


def rollout_of(config: Config, index: int) -> Rollout:
    """For that entry of `nodes`."""
    keys, limits = config.keys["nodes"][index]["rollout"], limits_of(config, index)
    return Rollout(
        strategy={"type": "RollingUpdate", "rollingUpdate": limits} if limits else None,
        drain_seconds=seconds(keys["drainTimeout"] or "") or None,
        replace_after=in_utc(keys["replaceAfter"]) if keys["replaceAfter"] else None,
    )


def limits_of(config: Config, index: int) -> dict[str, int | str]:
    """`maxSurge` and `maxUnavailable`. Those of `nodeDefaults` are for workers."""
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
    """As the API server stores a time. A date stands for its first moment in UTC."""
    moment = datetime.fromisoformat(text)
    return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).isoformat().replace("+00:00", "Z")
