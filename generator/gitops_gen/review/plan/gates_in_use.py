"""The feature gates that a kubeadm spec gives its machines, whether gitops-gen or a user's patch set them."""

from __future__ import annotations

import base64
import gzip
import re
import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from gitops_gen.errors import InputError
from gitops_gen.support import yamlio
from gitops_gen.support.kube import feature_gates
from gitops_gen.support.kube.cluster_api import pairs_at
from gitops_gen.support.kube.control_plane import ETCD, FLAG_LISTS, KUBERNETES_OWN
from gitops_gen.support.kube.feature_gates import EMULATION_FLAG, FLAG, KUBEADM, KUBELET, KUBELET_TARGET, Gate
from gitops_gen.support.kube.objects import Obj, dig, maps_at

_TARGETS = (*(component.pod for component in KUBERNETES_OWN), KUBELET_TARGET)
_PATCH_NAME = re.compile(rf"({'|'.join(_TARGETS)}).*\.(?:yaml|json)")


def gates_of(kubeadm: Obj) -> Iterator[Gate]:
    """Yield the spec's feature gates, except etcd's, which do not follow the version of Kubernetes."""
    yield from feature_gates.in_map(KUBEADM, kubeadm.get("clusterConfiguration"))
    for program, text in _flags(kubeadm, FLAG):
        if program != ETCD.pod:
            yield from feature_gates.in_flag(program, text)
    for target, file in _patch_files(kubeadm):
        for document in _documents(file) or ():
            yield from (gate for _, gate in feature_gates.in_patch(target, document))


def unread_files(kubeadm: Obj) -> list[str]:
    """Return the paths of files that could set gates, but whose content is in a Secret or is not YAML."""
    return [str(file["path"]) for _, file in _patch_files(kubeadm) if _documents(file) is None]


def emulated_minors(kubeadm: Obj) -> dict[str, int | None]:
    return {program: feature_gates.emulated_minor(text) for program, text in _flags(kubeadm, EMULATION_FLAG)}


def _flags(kubeadm: Obj, name: str) -> Iterator[tuple[str, str]]:
    for program, path in FLAG_LISTS:
        yield from ((program, value) for flag, value in pairs_at(kubeadm, *path) if flag == name)


def _patch_files(kubeadm: Obj) -> Iterator[tuple[str, Obj]]:
    """Yield kubeadm's patch files and the kubelet's drop-in files, each with the target that it changes."""
    directories = (dig(kubeadm, f"{step}Configuration", "patches", "directory") for step in ("init", "join"))
    patches = {PurePosixPath(str(directory)) for directory in directories if directory}
    drop_ins = {PurePosixPath(text) for program, text in _flags(kubeadm, "config-dir") if program == KUBELET and text}
    for file in maps_at(kubeadm, "files"):
        path = PurePosixPath(str(file.get("path")))
        if path.parent in patches and (match := _PATCH_NAME.fullmatch(path.name)):
            yield match[1], file
        elif path.suffix == ".conf" and drop_ins.intersection(path.parents):
            yield KUBELET_TARGET, file


def _documents(file: Obj) -> list[Any] | None:
    if file.get("contentFrom"):
        return None
    content, encoding = str(file.get("content") or "").encode(), str(file.get("encoding"))
    try:
        content = base64.b64decode(content) if "base64" in encoding else content
        return yamlio.load_all(gzip.decompress(content) if "gzip" in encoding else content)
    except (ValueError, OSError, EOFError, zlib.error, InputError):
        return None
