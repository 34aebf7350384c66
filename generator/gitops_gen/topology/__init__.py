"""The third stage: what a configuration implies, such as one MachineDeployment per pool and zone."""

from gitops_gen.config import Config
from gitops_gen.topology.cells import with_cells
from gitops_gen.topology.model import Cell, Deployment, Pool, Range, Topology
from gitops_gen.topology.pools import derive_pools

__all__ = ["Cell", "Deployment", "Pool", "Range", "Topology", "derive"]


def derive(config: Config) -> Topology:
    return with_cells(derive_pools(config), config)
