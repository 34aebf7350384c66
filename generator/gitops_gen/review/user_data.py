"""A check that each machine's cloud-init data fits in the user data that the provider's cloud accepts."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.errors import Problem
from gitops_gen.model.build import Build
from gitops_gen.state.machines import machines_in
from gitops_gen.support.kube.objects import maps_at, texts_at

# Roughly what Cluster API adds: kubeadm's configuration and, on the control plane, four pairs of keys.
_ADDED_FOR_WORKERS, _ADDED_FOR_CONTROL_PLANE = 2_000, 14_000
_BYTES_AROUND_A_FILE, _INDENT = 80, 6


def findings(build: Build) -> Iterator[Problem]:
    """Yield an error for a pool whose user data is too large, and a warning if it may be.

    Files from Secrets cannot be counted.
    """
    config = build.config
    if config.origin != "generated" or not (limit := config.provider_facts["maxUserDataBytes"]):
        return
    machines = machines_in(build)
    by_class = {group.pool: group for group in machines.groups.values()}
    for pool in build.spec.topology.pools:
        if not (group := machines.control_plane if pool.is_control_plane else by_class.get(pool.name)):
            continue
        texts = [str(file.get("content", "")) for file in maps_at(group.kubeadm, "files")]
        commands = [one for key in ("pre", "post") for one in texts_at(group.kubeadm, f"{key}KubeadmCommands")]
        known = sum(len(text.encode()) for text in (*texts, *commands))
        layout = sum(_BYTES_AROUND_A_FILE + _INDENT * text.count("\n") for text in texts)
        likely = known + layout + (_ADDED_FOR_CONTROL_PLANE if pool.is_control_plane else _ADDED_FOR_WORKERS)
        if likely > limit:
            report, verb = (config.problem, "do not") if known > limit else (config.advice, "may not")
            message = (
                f"the files and commands of {pool.name} {verb} fit in the {limit:,} bytes of user data "
                f"that {config.keys['provider']['name']} takes, and then no machine starts"
            )
            hint = (
                f"With what Cluster API adds, the user data comes to about {likely:,} bytes. "
                "Put large files in the machine's image."
            )
            yield report(("nodes", pool.index, "files"), message, hint)
