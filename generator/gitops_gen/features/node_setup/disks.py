"""`machine.dataDisks`. The provider's templates attach them, and a script on the machine mounts them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gitops_gen.errors import Problem
from gitops_gen.spec import Config
from gitops_gen.spec.defaults import MACHINE_ROLES
from gitops_gen.spec.pools import entries

_IN_USE = re.compile("/(bin|boot|dev|etc|lib|lib64|proc|run|sbin|sys|usr|var/run|var/lib/cloud)(/.*)?|/var(/lib)?")


def disks_can_be_mounted(config: Config) -> Iterator[Problem]:
    for path, entry in entries(config, *MACHINE_ROLES):
        seen = set()
        for index, disk in enumerate(entry["machine"].get("dataDisks") or []):
            at = (*path, "machine", "dataDisks", index)
            for key in ("name", "mountPath"):
                if disk[key] and (key, disk[key]) in seen:
                    yield config.problem((*at, key), f"another disk has this {key}", f"Choose another {key}.")
                seen.add((key, disk[key]))
            if _IN_USE.fullmatch(disk["mountPath"] or ""):
                message = "the running system uses this folder, so no disk can be mounted over it"
                yield config.problem((*at, "mountPath"), message, "Choose a folder such as /var/lib/containerd.")


RULES = (disks_can_be_mounted,)
