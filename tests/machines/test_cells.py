"""node-feature-discovery reads each machine's hardware, and our rules put the machine into the cells that it fits."""

import pytest

from support.controllers.binaries import use_chart
from support.machines import inputs

pytestmark = [pytest.mark.machines, pytest.mark.isolated("kubectl")]

LABEL = "cell.node.cluster.x-k8s.io/"
# A guest has a Nehalem processor, a virtio network card and Linux 6.12.
CELLS = """{
  all: {features: {cpu: [SSE42], pci: [{vendor: 1af4, class: "0200"}], kernel: {minVersion: "6.9", modules: [overlay]}}},
  pool: {pools: [general], dedicated: true, features: {cpu: [SSE42]}},
  other-cpu: {features: {cpu: [SSE42, AVX512F]}},
  other-card: {features: {pci: [{vendor: 15b3, class: "0200"}]}},
  other-class: {features: {pci: [{vendor: 1af4, class: "0302"}]}},
  other-kernel: {features: {kernel: {minVersion: "6.13"}}},
  other-module: {features: {kernel: {modules: [mlx5_core]}}}
}"""


def cells_of(node):
    return sorted(key.removeprefix(LABEL) for key in node["metadata"]["labels"] if key.startswith(LABEL))


def test_a_machine_joins_the_cells_that_it_fits_and_a_cells_pod_runs_there(management, tmp_path):
    repo = inputs.repository(tmp_path, *inputs.NO_TELEMETRY, f"cells={CELLS}")
    cluster = management(use_chart(repo, "node-feature-discovery").render())
    cluster.bring_up()
    workload, (plane,), (worker,) = cluster.workload, cluster.of_group(), cluster.of_group(inputs.POOL)

    def misplaced():
        found = {name: cells_of(node) for name, node in workload.nodes().items()}
        return found != {plane.name: ["all"], worker.name: ["all", "pool"]} and [found]

    cluster.eventually("the cells' labels", misplaced, 600)
    taint = {"key": f"{LABEL}pool", "value": "true", "effect": "NoSchedule"}
    cluster.eventually("the taint", lambda: taint not in workload.nodes()[worker.name]["spec"]["taints"], 120)
    assert workload.in_a_pod("default", "echo -n $NODE", labels={"gitops-gen/cell": "pool"}) == worker.name
    assert workload.in_a_pod("default", "echo -n $NODE") == plane.name
