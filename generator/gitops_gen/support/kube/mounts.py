"""Which of a machine's files a control-plane component can see."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from gitops_gen.errors import InputError
from gitops_gen.support import yamlio
from gitops_gen.support.kube.cluster_api import file_contents
from gitops_gen.support.kube.control_plane import API_SERVER, CONTROLLER_MANAGER, ETCD, SCHEDULER, Component
from gitops_gen.support.kube.objects import Obj, dig

# kubeadm mounts each of these folders that exists on the machine.
_TRUST_STORES = (
    *("/etc/ssl/certs", "/etc/ca-certificates", "/etc/pki/ca-trust", "/etc/pki/tls/certs"),
    *("/usr/share/ca-certificates", "/usr/local/share/ca-certificates"),
)


def is_mounted(spec: Obj, component: Component, path: str) -> bool:
    def mounts() -> Iterator[str]:
        yield from _kubeadms_own(spec, component)
        yield from _mount_paths(dig(spec, *component.path, "extraVolumes"))
        yield from _mount_paths(patches_of(spec, component, "init"))

    return any(PurePosixPath(posixpath.normpath(path)).is_relative_to(mount) for mount in mounts())


def is_read_only(spec: Obj, component: Component, path: str) -> bool:
    """Return whether the innermost mount that holds `path` is read-only.

    Of the mounts that kubeadm itself adds, only etcd's are writable.
    """
    mounts = dict.fromkeys(_kubeadms_own(spec, component), component != ETCD)
    for mount in _mounts([dig(spec, *component.path, "extraVolumes"), patches_of(spec, component, "init")], component):
        mounts[str(mount["mountPath"])] = mount.get("readOnly") is True
    holders = [mount for mount in mounts if PurePosixPath(posixpath.normpath(path)).is_relative_to(mount)]
    return bool(holders) and mounts[max(holders, key=len)]


def patches_of(spec: Obj, component: Component, step: str) -> list[Any]:
    """Return the patches that `kubeadm init` or `join` applies to the component's pod, in order."""
    start = f"{dig(spec, f'{step}Configuration', 'patches', 'directory')}/{component.pod}"
    return [parsed(text) for path, text in sorted(file_contents(spec).items()) if path.startswith(start)]


def parsed(text: str) -> Any:
    """Return a machine's file as data, or None if it is not YAML."""
    try:
        return yamlio.load(text)
    except InputError:
        return None


def _kubeadms_own(spec: Obj, component: Component) -> tuple[str, ...]:
    pki = str(dig(spec, "clusterConfiguration", "certificatesDir") or "/etc/kubernetes/pki")
    return {
        API_SERVER: (pki, *_TRUST_STORES),
        CONTROLLER_MANAGER: (
            *(pki, *_TRUST_STORES, "/etc/kubernetes/controller-manager.conf"),
            "/usr/libexec/kubernetes/kubelet-plugins/volume/exec",
        ),
        SCHEDULER: ("/etc/kubernetes/scheduler.conf",),
        ETCD: (f"{pki}/etcd", str(dig(spec, *ETCD.path, "dataDir") or "/var/lib/etcd")),
    }[component]


def _mounts(data: Any, component: Component) -> Iterator[Obj]:
    """Yield the mounts of the component's own container.

    A sidecar's mounts are left out, since a sidecar may only read what the component writes.
    """
    if isinstance(data, dict) and "mountPath" in data:
        yield data
    elif isinstance(data, list):
        for part in data:
            yield from _mounts(part, component)
    elif isinstance(data, dict) and ("volumeMounts" not in data or data.get("name") == component.pod):
        for part in data.values():
            yield from _mounts(part, component)


def _mount_paths(data: Any) -> Iterator[str]:
    """Yield every `mountPath` in `data` at any depth, so that a patch of any type is covered."""
    if isinstance(data, dict) and "mountPath" in data:
        yield str(data["mountPath"])
    elif isinstance(data, dict | list):
        for part in data.values() if isinstance(data, dict) else data:
            yield from _mount_paths(part)
