"""Real kubeadm on a machine's configuration, in a folder that stands in for the machine's disk."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gitops_gen.errors import HostError, Problem
from gitops_gen.state import MachineGroup, Machines
from gitops_gen.support import programs, yamlio
from gitops_gen.support.kube.cluster_api import file_contents
from gitops_gen.support.kube.objects import Obj, dig, map_at, texts_at
from gitops_gen.support.kube.version import Version
from gitops_gen.support.programs.finder import version_of
from gitops_gen.support.programs.pins import PINS
from gitops_gen.support.programs.process import ISOLATED, answered

_API = "kubeadm.k8s.io/v1beta4"
_NO_RUNTIME = "unix:///nonexistent"
ADDRESS = "192.0.2.1"  # reserved for documentation. kubeadm refuses loopback, and dials nothing here


class KubeadmError(Exception):
    """kubeadm refused the configuration. The message is kubeadm's own."""


def kubeadm_version() -> Version:
    if not (version := version_of(PINS["kubeadm"], programs.find("kubeadm"))):
        raise HostError(Problem(f"{programs.find('kubeadm')} does not report its version"))
    return version


@dataclass(frozen=True)
class Machine:
    """One machine of `group`, whose files are written below `disk`."""

    cluster: Machines
    group: MachineGroup
    disk: Path

    def on_disk(self, path: str) -> Path:
        return self.disk.joinpath(*(part for part in path.split("/") if part not in ("", "..")))

    def write_files(self) -> None:
        self.disk.mkdir(parents=True, exist_ok=True)
        for path, text in file_contents(self.group.kubeadm).items():
            self.on_disk(path).parent.mkdir(parents=True, exist_ok=True)
            self.on_disk(path).write_text(text, encoding="utf-8")

    def validate(self) -> None:
        """Check what kubeadm would be given to join, and on a control plane to init."""
        discovery = {
            "bootstrapToken": {
                "apiServerEndpoint": f"{ADDRESS}:6443",
                "token": "abcdef.0123456789abcdef",
                "unsafeSkipCAVerification": True,
            }
        }
        join = {"kind": "JoinConfiguration", "discovery": discovery} | self._step("joinConfiguration")
        is_control_plane = self.group is self.cluster.control_plane
        self._run([join, *(self.init_configuration() if is_control_plane else [])], "config", "validate")

    def static_pods(self) -> dict[str, Obj]:
        """Return the pods that `kubeadm init` writes, by name."""
        for phase in (("control-plane", "all"), ("etcd", "local")):
            self._run(self.init_configuration(), "init", "phase", *phase, "--dry-run")
        pods = [yamlio.load(path.read_bytes()) for path in sorted((self.disk / "dry-run").glob("*.yaml"))]
        return {pod["metadata"]["name"]: pod for pod in pods if dig(pod, "kind") == "Pod"}

    def kubelet_configuration(self) -> Obj:
        self._run(self.init_configuration(), "init", "phase", "kubelet-start", "--dry-run")
        return dict(yamlio.load((self.disk / "dry-run" / "config.yaml").read_bytes()))

    def init_configuration(self) -> list[Obj]:
        """Return what Cluster API would give to `kubeadm init`, for the nearest version that this kubeadm accepts."""
        own = kubeadm_version()
        network = dig(self.cluster.cluster, "spec", "clusterNetwork")
        ranges = {f"{key[:-1]}Subnet": ",".join(texts_at(network, key, "cidrBlocks")) for key in ("pods", "services")}
        cluster = _in_kubeadms_words(map_at(self.group.kubeadm, "clusterConfiguration")) | {
            "kind": "ClusterConfiguration",
            "clusterName": self.cluster.name,
            "kubernetesVersion": str(max(Version.of_cluster(self.cluster.version), Version(1, own.minor - 1, 0))),
            "controlPlaneEndpoint": f"{ADDRESS}:6443",
            "networking": ranges,
        }
        init = self._step("initConfiguration")
        endpoint = map_at(init, "localAPIEndpoint") | {"advertiseAddress": ADDRESS}
        return [init | {"kind": "InitConfiguration", "localAPIEndpoint": endpoint}, cluster]

    def _step(self, key: str) -> Obj:
        step: Obj = _in_kubeadms_words(map_at(self.group.kubeadm, key))
        registration = {"name": "node"} | map_at(step, "nodeRegistration") | {"criSocket": _NO_RUNTIME}
        if folder := dig(step, "patches", "directory"):
            step["patches"] = {"directory": str(self.on_disk(folder))}
        return step | {"nodeRegistration": registration}

    def _run(self, documents: list[Obj], *arguments: str) -> None:
        self.write_files()
        _kubeadm(self.disk, documents, *arguments)


def make_ca(folder: Path) -> None:
    """Write ca.crt and ca.key into `folder`, as they are on a control-plane machine."""
    init = {
        "localAPIEndpoint": {"advertiseAddress": ADDRESS},
        "nodeRegistration": {"name": "node", "criSocket": _NO_RUNTIME},
    }
    cluster = {"kubernetesVersion": str(kubeadm_version()), "certificatesDir": str(folder)}
    documents: list[Obj] = [{"kind": "InitConfiguration", **init}, {"kind": "ClusterConfiguration", **cluster}]
    _kubeadm(folder, documents, "init", "phase", "certs", "ca")


def _kubeadm(folder: Path, documents: list[Obj], *arguments: str) -> None:
    (folder / "dry-run").mkdir(parents=True, exist_ok=True)
    config = folder / "kubeadm.yaml"
    config.write_text(yamlio.dump_all({"apiVersion": _API} | document for document in documents), encoding="utf-8")
    env = ISOLATED | {"KUBEADM_INIT_DRYRUN_DIR": str(folder / "dry-run"), "PATH": ""}
    done = programs.run([programs.find("kubeadm"), *arguments, "--config", config], cwd=folder, env=env)
    if done.returncode:
        lines = answered(done).stderr.decode(errors="replace").replace(str(folder), "").splitlines()
        said = (line.removeprefix("error: ") for line in lines if not re.match(r"[WI]\d{4} |To see the stack", line))
        raise KubeadmError(" ".join(said))


def _in_kubeadms_words(data: Any) -> Any:
    """Return Cluster API's configuration as kubeadm reads it.

    Fields in `...Seconds` and `...Days` become durations, and a placeholder replaces each `{{ }}` of cloud-init.
    """
    if isinstance(data, str):
        return re.sub(r"\{\{.*?\}\}", "node", data)
    if isinstance(data, list):
        return [_in_kubeadms_words(item) for item in data]
    if not isinstance(data, dict):
        return data
    fields = {}
    for key, value in data.items():
        if key.endswith("Seconds") and isinstance(value, int):
            fields[key.removesuffix("Seconds")] = f"{value}s"
        elif key.endswith("PeriodDays") and isinstance(value, int):
            fields[key.removesuffix("Days")] = f"{value * 24}h"
        else:
            fields[key] = _in_kubeadms_words(value)
    return fields
