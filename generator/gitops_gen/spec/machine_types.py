"""The traits that a machine type's name reveals, by the patterns under `machineTypes` in `provider.yaml`."""

from __future__ import annotations

import re
from typing import Literal

from gitops_gen.errors import InputError
from gitops_gen.spec.config import Config
from gitops_gen.spec.keys import NodeKeys
from gitops_gen.support.kube.names import is_label_value


def type_of(config: Config, entry: NodeKeys) -> str:
    types = config.provider_facts["machineTypes"]
    return str(entry["machine"].get(types["key"]) or "") if types else ""


def has(config: Config, entry: NodeKeys, trait: Literal["arm64", "gpu"]) -> bool:
    types = config.provider_facts["machineTypes"]
    if not (types and (pattern := types[trait])):
        return False
    try:
        return bool(re.fullmatch(pattern, type_of(config, entry)))
    except re.error as error:
        facts = config.blueprint.mapping(f"{config.provider_folder}/provider.yaml")
        message = f"this pattern is not a valid regular expression: {error.msg}"
        raise InputError(facts.problem(message, path=("machineTypes", trait))) from None


def labels(config: Config, entry: NodeKeys) -> dict[str, str]:
    """Return the labels that the kubelet and the cloud controller will set for the entry's machine type.

    The autoscaler assumes amd64 unless it is told the architecture.
    """
    name = type_of(config, entry)
    found = {"node.kubernetes.io/instance-type": name} if name and is_label_value(name) else {}
    return found | ({"kubernetes.io/arch": "arm64"} if has(config, entry, "arm64") else {})
