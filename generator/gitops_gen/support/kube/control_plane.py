"""The static pods that kubeadm writes: what each is called, and where it is configured."""

from __future__ import annotations

from typing import Literal, NamedTuple

ComponentKey = Literal["apiServer", "controllerManager", "scheduler", "etcd"]


class Component(NamedTuple):
    key: ComponentKey  # below `controlPlane` in cluster.yaml
    pod: str

    @property
    def path(self) -> tuple[str, ...]:
        """Return the path from a kubeadm spec to the component's `extraArgs` and its other settings."""
        return ("clusterConfiguration", self.key, *(["local"] if self == ETCD else []))


API_SERVER = Component("apiServer", "kube-apiserver")
CONTROLLER_MANAGER = Component("controllerManager", "kube-controller-manager")
SCHEDULER = Component("scheduler", "kube-scheduler")
ETCD = Component("etcd", "etcd")
KUBERNETES_OWN = (API_SERVER, CONTROLLER_MANAGER, SCHEDULER)
COMPONENTS = (*KUBERNETES_OWN, ETCD)
# Each list of flags in a kubeadm spec, with the program that gets it.
FLAG_LISTS = (
    *((component.pod, (*component.path, "extraArgs")) for component in COMPONENTS),
    *(("kubelet", (f"{step}Configuration", "nodeRegistration", "kubeletExtraArgs")) for step in ("init", "join")),
)
