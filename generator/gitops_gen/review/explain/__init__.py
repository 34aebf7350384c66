"""`explain`: where a pod may go, and why."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from gitops_gen.features.telemetry.verdicts import Verdict


@dataclass
class Explanation:
    summary: str
    policy: str | None = None
    cell: str | None = None
    node: str | None = None  # the node that the pod is on
    problems: list[str] = field(default_factory=list)  # what is broken between a metric and the scheduler
    nodes: list[Verdict] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        nodes = [vars(one) | {"values": {key: float(value) for key, value in one.values.items()}} for one in self.nodes]
        return vars(self) | {"nodes": nodes}
