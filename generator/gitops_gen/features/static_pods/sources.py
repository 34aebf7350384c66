"""The reader of each patch and its target, from files written for kubectl or from folders named for kubeadm."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from gitops_gen.errors import REQUIRED, InputError, Location, Problem, did_you_mean
from gitops_gen.spec import Config
from gitops_gen.spec.keys import StaticPodPatchKeys
from gitops_gen.support import paths, yamlio
from gitops_gen.support.kube.control_plane import COMPONENTS
from gitops_gen.support.yamlio import Node

PODS = tuple(sorted(component.pod for component in COMPONENTS))
KUBELET = "kubeletconfiguration"
TARGETS = (*PODS, KUBELET)
_KUBEADM_NAME = re.compile(rf"({'|'.join(TARGETS)})[^+/]*?(?:\+(strategic|merge|json))?\.(?:yaml|json)")
_COREDNS = "corednsdeployment"
_ONLY_AT_INIT = (
    "kubeadm patches CoreDNS only when it creates the cluster, so a change here would replace the control plane's "
    "machines and leave CoreDNS as it is",
    "Remove this patch, and change the Deployment coredns in the running cluster.",
)


class StaticPodPatch(NamedTuple):
    target: str
    type: str  # strategic, merge or json
    node: Node


def read_patches(config: Config) -> tuple[list[StaticPodPatch], list[Problem]]:
    patches: list[StaticPodPatch] = []
    problems: list[Problem] = []
    for index, entry in enumerate(config.keys["controlPlane"]["patches"]):
        try:
            for found in _read_entry(config, ("controlPlane", "patches", index), entry):
                if isinstance(found, StaticPodPatch):
                    patches.append(found)
                else:
                    problems.append(found)
        except InputError as error:
            problems += error.problems
    return patches, problems


def _read_entry(
    config: Config, key: tuple[str | int, ...], entry: str | StaticPodPatchKeys
) -> Iterator[StaticPodPatch | Problem]:
    written, target = (entry, "") if isinstance(entry, str) else (entry["path"], entry["target"].lower())
    name = os.path.relpath(config.root / written, config.root)
    if target == _COREDNS:
        yield config.problem((*key, "target"), *_ONLY_AT_INIT)
    elif target and target not in TARGETS:
        yield config.problem((*key, "target"), f"kubeadm cannot patch {target}", did_you_mean(target, TARGETS))
    elif not paths.is_inside(config.root, name):
        yield config.problem(key, f"{written} is outside the repository", "Copy the patch into the repository.")
    elif (config.root / name).is_file():
        yield from _read_file(config, name, target)
    elif not (files := paths.files_under(config.root, name)):
        yield config.problem(key, f"there is no file, or folder with files, at {written}")
    else:
        for file in files:
            yield from _read_kubeadm_file(config, file, file.removeprefix(f"{name}/"))


def _read_kubeadm_file(config: Config, name: str, short_name: str) -> Iterator[StaticPodPatch | Problem]:
    if match := _KUBEADM_NAME.fullmatch(short_name):
        yield from _read_file(config, name, match[1], match[2] or "strategic")
    elif re.fullmatch(rf"{_COREDNS}[^/]*\.(yaml|json)", short_name):
        yield Problem(_ONLY_AT_INIT[0], Location(name), hint=_ONLY_AT_INIT[1])
    elif not (short_name.startswith(".") or short_name.endswith(".md")):
        hint = (
            f"Name the file TARGET[SUFFIX][+strategic|+merge|+json].yaml, where TARGET is one of: {', '.join(TARGETS)}"
        )
        yield Problem("kubeadm would ignore a file with this name", Location(name), hint=hint)


def _read_file(config: Config, name: str, target: str, patch_type: str = "") -> Iterator[StaticPodPatch | Problem]:
    documents = [node for node in yamlio.read_file(config.root / name, name) if node.value]
    if not documents:
        yield Problem(
            "this patch is empty, and kubeadm would ignore it", Location(name), hint="Write the patch, or remove it."
        )
    for node in documents:
        is_list = isinstance(node.value, list)
        if isinstance(node.value, str) or (patch_type and is_list != (patch_type == "json")):
            yield node.problem(
                "this patch has the wrong shape",
                "A JSON 6902 patch is a list, and in a folder of patches its file name has +json. Any other patch is "
                "a map.",
            )
        elif is_list and not target:
            hint = f"List the patch with its target, as in: {{path: {name}, target: kube-apiserver}}"
            yield node.problem("a JSON 6902 patch does not say what it patches", hint)
        elif is_list:
            yield StaticPodPatch(target, "json", node)
        else:
            yield _targeted(node, target, patch_type or "strategic")


def _targeted(node: Node, given: str, patch_type: str) -> StaticPodPatch | Problem:
    kind, name = node.text_at("kind"), node.text_at("metadata", "name")
    if kind == "Deployment" and name == "coredns":
        return node.problem(*_ONLY_AT_INIT, ("kind",))
    if kind not in ("Pod", "KubeletConfiguration") and (kind or not given):
        message = f"kubeadm cannot patch a {kind}" if kind else "this patch does not say what it patches"
        return node.problem(message, "Write kind: Pod with metadata.name, or kind: KubeletConfiguration", ("kind",))
    target = KUBELET if kind == "KubeletConfiguration" else name or given
    if target not in TARGETS:
        message = f"there is no static pod called {target}" if target else REQUIRED
        return node.problem(message, did_you_mean(target, PODS), ("metadata", "name"))
    if given and target != given:
        return node.problem(f"this patch is for {target}, but kubeadm would apply it to {given}")
    return StaticPodPatch(target, patch_type, node)
