"""`controlPlane.encryption`. A key must be readable by every API server before any of them writes with it."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from typing import NamedTuple

from gitops_gen.errors import Problem
from gitops_gen.spec import Config
from gitops_gen.state import MachineGroup
from gitops_gen.state.comparison import Comparison
from gitops_gen.state.findings import Change, Level, Note
from gitops_gen.support.kube.control_plane import API_SERVER
from gitops_gen.support.kube.flags import component_flags
from gitops_gen.support.kube.objects import dig, maps_at

FLAG = "encryption-provider-config"
_KEY = ("controlPlane", "encryption")
_WRITING, _PREPARED = (f"/etc/kubernetes/encryption/{name}.yaml" for name in ("config", "prepared"))


def encryption_has_one_source(config: Config) -> Iterator[Problem]:
    if config.keys["controlPlane"]["encryption"] and FLAG in config.flags_of("apiServer"):
        yield config.problem(
            _KEY, f"the API server's flag {FLAG} would override this key", "Remove either the flag or this key."
        )


def preparation_is_finished(config: Config) -> Iterator[Problem]:
    if (keys := config.keys["controlPlane"]["encryption"]) and keys["prepare"]:
        hint = (
            "Once every control-plane machine has been replaced, name a Secret in which the new key comes first, and "
            "remove encryption.prepare."
        )
        yield config.advice((*_KEY, "prepare"), "Secrets are not yet written with the new key", hint)


class _Source(NamedTuple):
    path: str  # empty without encryption
    secret: str  # as NAME/KEY, and empty for a file that comes from elsewhere

    @classmethod
    def of(cls, plane: MachineGroup) -> _Source:
        path = component_flags(plane.kubeadm, API_SERVER).get(FLAG, "")
        files = (file for file in maps_at(plane.kubeadm, "files") if file.get("path") == path)
        secret = dig(next(files, None), "contentFrom", "secret")
        return cls(path, f"{dig(secret, 'name')}/{dig(secret, 'key')}" if secret else "")


def keys_arrive_in_two_rollouts(comparison: Comparison) -> Iterator[Change | Note]:
    old, new = (_Source.of(side.control_plane) for side in (comparison.old, comparison.new))
    is_same_file = old.secret == new.secret and _PREPARED not in (old.path, new.path)
    if old == new or is_same_file or not new.secret or new.path not in (_WRITING, _PREPARED):
        return
    present = "the present key" if old.path else "the provider identity"
    causes = [f"encryption.secret {old.secret or '(none)'} -> {new.secret}"]
    if new.path == _PREPARED:
        check = f"Check that {new.secret} lists {present} first, and the new key after it."
        effect = "becomes able to read with a new encryption key, in the first of two rollouts"
        yield Change(Level.DISRUPTIVE, "control plane", effect, 0, causes, check=check)
        yield Note(
            "When every control-plane machine has been replaced, take the second step: "
            "name a Secret in which the new key comes first, and remove encryption.prepare."
        )
        return
    needed = "everything that the previous file listed" if old.path else "identity as its last provider"
    check = f"Check that {new.secret} still lists {needed}."
    if old.path == _PREPARED:
        effect = "starts to write with the new encryption key, in the second of two rollouts"
        check += " Check that the first rollout has replaced every control-plane machine."
        yield Change(Level.DISRUPTIVE, "control plane", effect, 0, causes, check=check)
    elif comparison.old.control_plane.size.max > 1:
        effect = (
            "cannot start to write with a new encryption key in one rollout, "
            "because its older API servers could not read what the newer ones write"
        )
        causes.append(f"first set encryption.prepare: true, with a Secret in which {present} comes first")
        causes += ["accept this change if the new file only drops a key that no Secret still uses"] if old.path else []
        yield Change(Level.BLOCKED, "control plane", effect, 0, causes, f"encryption:{new.secret}")
    else:
        effect = (
            "writes with a new encryption key, so for the minutes in which both API servers run, the old one cannot "
            "read what the new one writes"
        )
        yield Change(Level.DISRUPTIVE, "control plane", effect, 0, causes, check=check)
    kubectl = shlex.join(comparison.kubectl("workload"))
    yield Note(
        "A Secret is encrypted with the new key only when it is written. After the rollout, rewrite every Secret: "
        f"{kubectl} get secrets --all-namespaces --output json | {kubectl} replace --filename -"
    )


RULES = (encryption_has_one_source, preparation_is_finished)
PLAN_RULES = (keys_arrive_in_two_rollouts,)
