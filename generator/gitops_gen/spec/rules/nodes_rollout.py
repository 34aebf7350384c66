"""Checks for settings of `rollout` with which Cluster API would replace no machine, or refuse the cluster."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.errors import Problem
from gitops_gen.spec.config import Config
from gitops_gen.spec.defaults import MACHINE_ROLES
from gitops_gen.spec.pools import entries
from gitops_gen.spec.rollout import in_utc, limits_of


def workers_can_be_replaced(config: Config) -> Iterator[Problem]:
    for path, _ in entries(config, "worker"):
        if limits_of(config, path[1]) == {"maxSurge": 0, "maxUnavailable": 0}:
            message = "maxSurge and maxUnavailable are both 0, so no machine could ever be replaced"
            yield config.problem((*path, "rollout", "maxUnavailable"), message, "Raise one of the two to 1.")


def control_plane_keeps_its_quorum(config: Config) -> Iterator[Problem]:
    for path, entry in entries(config, "control-plane"):
        limits, surge = limits_of(config, path[1]), (*path, "rollout", "maxSurge")
        if "maxUnavailable" in limits:
            message = "the control plane is replaced one machine at a time, and has no such limit"
            yield config.problem((*path, "rollout", "maxUnavailable"), message, "Remove the key.")
        if limits.get("maxSurge", 1) not in (0, 1):
            yield config.problem(surge, "the control plane gets at most one extra machine", "Write 0 or 1.")
        elif limits.get("maxSurge") == 0 and (entry["replicas"] or 0) < 3:
            message = "a control plane of fewer than three machines cannot lose a machine before its replacement exists"
            yield config.problem(surge, message, "Set maxSurge to 1, or raise replicas to 3.")


def times_exist(config: Config) -> Iterator[Problem]:
    for path, entry in entries(config, *MACHINE_ROLES):
        if text := entry["rollout"]["replaceAfter"]:
            try:
                in_utc(text)
            except (ValueError, OverflowError):
                hint = "For example, write: 2030-01-31T22:00:00Z"
                yield config.problem((*path, "rollout", "replaceAfter"), f"{text} is not a valid date or time", hint)


RULES = (workers_can_be_replaced, control_plane_keeps_its_quorum, times_exist)
