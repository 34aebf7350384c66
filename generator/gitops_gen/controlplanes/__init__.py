"""The ways in which a cluster gets its control plane and its machines."""

from gitops_gen.controlplanes.existing import Existing
from gitops_gen.controlplanes.imported import Imported
from gitops_gen.controlplanes.interface import ControlPlane
from gitops_gen.controlplanes.kubeadm import KubeadmClass

__all__ = ["CONTROL_PLANES", "ControlPlane"]

# The keys are the values of `Config.origin`.
CONTROL_PLANES: dict[str, ControlPlane] = {"generated": KubeadmClass(), "imported": Imported(), "existing": Existing()}
