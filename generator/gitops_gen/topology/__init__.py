"""The third stage: what a configuration implies, such as one MachineDeployment per pool and zone."""

from gitops_gen.topology.model import Deployment, Pool, Range, Topology
from gitops_gen.topology.pools import derive

__all__ = ["Deployment", "Pool", "Range", "Topology", "derive"]
