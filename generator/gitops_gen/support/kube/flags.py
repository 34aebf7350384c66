"""The flags that the programs of a machine end up with."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from gitops_gen.support.kube.cluster_api import by_name
from gitops_gen.support.kube.control_plane import Component
from gitops_gen.support.kube.mounts import patches_of
from gitops_gen.support.kube.objects import Obj, dig, maps_at, pointer_steps


def component_flags(spec: Obj, component: Component) -> dict[str, str]:
    """Return the component's `extraArgs`, overridden by the flags that kubeadm's patches add to its command.

    The flags that kubeadm itself sets are not included.
    """
    flags = by_name(spec, *component.path, "extraArgs")
    words = [str(word) for patch in patches_of(spec, component, "init") for word in _words(patch, component)]
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if word.startswith("--"):
            name, equals, value = word[2:].partition("=")
            flags[name] = value if equals else "true" if following.startswith("--") or not following else following
    return flags


def kubelet_flags(spec: Obj) -> dict[str, str]:
    return by_name(spec, "joinConfiguration", "nodeRegistration", "kubeletExtraArgs")


def _words(patch: Any, component: Component) -> Iterator[Any]:
    for container in maps_at(patch, "spec", "containers"):
        if container.get("name") == component.pod:
            yield from (*_listed(container.get("command")), *_listed(container.get("args")))
    for operation in patch if isinstance(patch, list) else ():
        steps = pointer_steps(str(dig(operation, "path")))
        if steps[:3] == ["spec", "containers", "0"] and steps[3:4] in (["command"], ["args"]):
            yield from _listed(dig(operation, "value"))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
