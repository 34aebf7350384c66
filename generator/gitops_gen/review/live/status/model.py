"""What `status` reports."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

from gitops_gen.engines.progress import Stage
from gitops_gen.state.findings import Leftover


class Finding(NamedTuple):
    """The stage of one subject, and the reason if it is not in sync."""

    stage: Stage
    subject: str
    message: str


class PoolStatus(NamedTuple):
    """The machine counts and the version of the control plane, or of one MachineDeployment."""

    name: str
    desired: int | None
    ready: int
    up_to_date: int
    version: str
    is_held: bool


@dataclass(frozen=True)
class Status:
    cluster: str
    source: str
    pools: list[PoolStatus]
    addons: dict[str, Stage | None]  # None for an add-on that install.sh delivers, whose stage is unknown
    findings: list[Finding]
    leftovers: list[Leftover]
    notes: list[str]

    @property
    def stage(self) -> Stage:
        return max((finding.stage for finding in self.findings), default=Stage.IN_SYNC)

    def as_json(self) -> dict[str, Any]:
        names = ("name", "desired", "ready", "upToDate", "version", "held")
        return {
            "cluster": self.cluster,
            "state": str(self.stage),
            "pools": [dict(zip(names, pool, strict=True)) for pool in self.pools],
            "addons": [{"name": name, "state": state_name(stage)} for name, stage in self.addons.items()],
            "problems": [
                {"state": str(one.stage), "subject": one.subject, "message": one.message} for one in self.findings
            ],
            "leftBehind": [leftover._asdict() for leftover in self.leftovers],
            "notes": self.notes,
        }


def state_name(stage: Stage | None) -> str:
    return "unknown" if stage is None else str(stage)
