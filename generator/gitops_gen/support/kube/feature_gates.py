"""Reading feature gates out of the flags and the kubeadm patches that set them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from gitops_gen.support.kube.control_plane import KUBERNETES_OWN
from gitops_gen.support.kube.objects import dig, map_at, pointer_steps

FLAG = "feature-gates"
EMULATION_FLAG = "emulated-version"
KUBEADM = "kubeadm"
KUBELET = "kubelet"
KUBELET_TARGET = "kubeletconfiguration"

_Path = tuple[str | int, ...]
_SPELLINGS = dict.fromkeys(("1", "t", "true"), "true") | dict.fromkeys(("0", "f", "false"), "false")


class Gate(NamedTuple):
    program: str
    name: str
    value: str  # true or false, however it was spelt; anything else is kept as written

    @classmethod
    def of(cls, program: str, name: str, value: object) -> Gate:
        text = str(value).strip()
        return cls(program, name, _SPELLINGS.get(text.lower(), text))

    def __str__(self) -> str:
        return f"{self.name}={self.value}"


def in_flag(program: str, text: str) -> list[Gate]:
    """Return the gates in a value of `--feature-gates`.

    Of two gates with one name the last wins, and the prefix `kube:` is ignored.
    """
    pairs = (item.partition("=") for item in text.split(",") if item.strip())
    values = {name.strip().removeprefix("kube:"): value for name, _, value in pairs}
    return [Gate.of(program, name, value) for name, value in values.items()]


def in_map(program: str, configuration: Any) -> list[Gate]:
    """Return the gates under `featureGates`. In a patch, null removes a gate and a key with `$` is a directive."""
    items = map_at(configuration, "featureGates").items()
    return [Gate.of(program, name, value) for name, value in items if value is not None and not name.startswith("$")]


def in_patch(target: str, patch: Any) -> Iterator[tuple[_Path, Gate]]:
    """Yield the gates that one kubeadm patch sets, each with its place in the patch."""
    if not isinstance(patch, list):
        yield from _in_object(target, patch)
        return
    for index, operation in enumerate(patch):
        if dig(operation, "op") in ("add", "replace"):
            steps, data = pointer_steps(str(operation.get("path"))), operation.get("value")
            for step in reversed(steps):
                data = [data] if step == "-" or step.isdecimal() else {step: data}
            # kubeadm writes one container, so any later container is a sidecar.
            if steps[:2] != ["spec", "containers"] or steps[2:3] in ([], ["0"]):
                yield from (((index, "value", *path[len(steps) :]), gate) for path, gate in _in_object(target, data))


def _in_object(target: str, data: Any) -> Iterator[tuple[_Path, Gate]]:
    if target == KUBELET_TARGET:
        yield from ((("featureGates", gate.name), gate) for gate in in_map(KUBELET, data))
    elif any(target == component.pod for component in KUBERNETES_OWN):
        for index, container in enumerate(_items(dig(data, "spec", "containers"))):
            for key in ("command", "args") if dig(container, "name") in (None, target) else ():
                for position, text in _flag_values(_items(dig(container, key))):
                    path = ("spec", "containers", index, key, position)
                    yield from ((path, gate) for gate in in_flag(target, text))


def _items(data: Any) -> list[Any]:
    return data if isinstance(data, list) else []


def _flag_values(words: list[Any]) -> Iterator[tuple[int, str]]:
    for position, word in enumerate(map(str, words)):
        if word.startswith(f"--{FLAG}="):
            yield position, word.partition("=")[2]
        elif position and words[position - 1] == f"--{FLAG}":
            yield position, word


def emulated_minor(text: str) -> int | None:
    """Return the minor version that a value of `--emulated-version` names for Kubernetes itself."""
    return int(match[1]) if (match := re.search(r"(?:^|,)\s*(?:kube=)?1\.([0-9]{1,4})\b", text)) else None
