"""The programs that gitops-gen runs: the version that it installs, and the versions that it also accepts."""

from __future__ import annotations

from dataclasses import dataclass

from gitops_gen.support.kube.version import Version
from gitops_gen.support.programs.platforms import ALL, LINUX, MAC, MAC_ARM

CHANNEL = "conda-forge"
MIRROR_SETTING = "GITOPS_GEN_CONDA_MIRROR"
KUBERNETES = "1.34.3"
KUBERNETES_PLATFORMS = (LINUX, MAC_ARM)


@dataclass(frozen=True)
class Pin:
    name: str
    package: str
    version: str
    version_args: tuple[str, ...]
    oldest: tuple[int, ...]
    below: tuple[int, ...]
    platforms: tuple[str, ...] = ALL  # the platforms for which the channel has this version
    shapes_output: bool = False  # if set, another accepted version is used only where the pin cannot be installed

    @property
    def setting(self) -> str:
        """Return the environment variable that names a copy to use, whatever its version."""
        return f"GITOPS_GEN_{self.name.upper().replace('-', '_')}"

    def accepts(self, version: Version | None) -> bool:
        return version is not None and self.oldest <= version < self.below


def _of_kubernetes(name: str, package: str, version_args: tuple[str, ...] = ("--version",)) -> Pin:
    return Pin(name, package, KUBERNETES, version_args, (1, 34), (2,), KUBERNETES_PLATFORMS)


# kubectl must suit the user's clusters and logins, so any recent copy on PATH will do.
KUBECTL = Pin("kubectl", "kubernetes-client", KUBERNETES, ("version", "--client"), (1, 28), (2,), KUBERNETES_PLATFORMS)

PINS = {
    pin.name: pin
    for pin in (
        Pin("helm", "kubernetes-helm", "4.2.0", ("version", "--short"), (3, 14), (5,), shapes_output=True),
        Pin("kustomize", "kustomize", "5.8.1", ("version",), (5, 4), (6,), shapes_output=True),
        _of_kubernetes("kubeadm", "kubernetes-node", ("version", "-o", "short")),
        _of_kubernetes("kubelet", "kubernetes-node"),
        Pin("etcd", "etcd", "3.4.16", ("--version",), (3, 4), (4,), (LINUX, MAC)),
        _of_kubernetes("kube-apiserver", "kubernetes-server"),
        _of_kubernetes("kube-controller-manager", "kubernetes-server"),
        _of_kubernetes("kube-scheduler", "kubernetes-server"),
    )
}
