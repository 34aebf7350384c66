"""The check for feature gates that would stop a component of the cluster's version. etcd's gates are not checked."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.errors import Problem
from gitops_gen.spec.config import Config
from gitops_gen.spec.defaults import MACHINE_ROLES
from gitops_gen.spec.feature_gates import configured_refusal
from gitops_gen.spec.pools import entries
from gitops_gen.support.kube.control_plane import KUBERNETES_OWN
from gitops_gen.support.kube.feature_gates import FLAG, KUBELET, in_flag
from gitops_gen.support.yamlio.node import KeyPath


def _flag_maps(config: Config) -> Iterator[tuple[str, KeyPath, dict[str, str]]]:
    for key, pod in KUBERNETES_OWN:
        yield pod, ("controlPlane", key, "extraArgs"), config.flags_of(key)
    for path, entry in entries(config, *MACHINE_ROLES):
        yield KUBELET, (*path, "kubeletArgs"), entry["kubeletArgs"]


def gates_fit_the_version(config: Config) -> Iterator[Problem]:
    for program, path, flags in _flag_maps(config):
        for gate in in_flag(program, flags.get(FLAG) or ""):
            if message := configured_refusal(config, gate):
                yield config.problem((*path, FLAG), message, f"Remove the feature gate {gate.name}.")


RULES = (gates_fit_the_version,)
