"""What real controllers have answered, kept so that the ordinary tests can do without them."""

import os
import re

from gitops_gen.support import yamlio
from support.repo import PROJECT

FOLDER = PROJECT / "tests/live/recorded"
CLUSTER = """
kubernetesVersion: v1.34.3
gitops: {{engine: {engine}, repoURL: "{url}"}}
nodes:
  - {{role: control-plane, replicas: 1}}
  - {{role: worker, name: general, replicas: 1}}
  - {{role: external-etcd, endpoints: ["https://etcd.example.com:2379"]}}
addons: {{tas: {{enabled: false}}, prometheus: {{enabled: false}}, node-exporter: {{enabled: false}}}}
"""
HOLD = """
patches:
  - target: {kind: Cluster}
    patch: |
      - op: add
        path: /spec/topology/workers/machineDeployments/0/metadata
        value: {annotations: {topology.cluster.x-k8s.io/defer-upgrade: ""}}
"""


def record(name, documents):
    """It writes only if GITOPS_GEN_RECORD is set."""
    if os.environ.get("GITOPS_GEN_RECORD"):
        FOLDER.mkdir(parents=True, exist_ok=True)
        (FOLDER / f"{name}.yaml").write_text(yamlio.dump_all(documents))


def recorded(name):
    return yamlio.load_all((FOLDER / f"{name}.yaml").read_bytes())


def at_commit(name, commit):
    """The objects, with this commit in the place of the one that their engine had fetched."""
    text = (FOLDER / f"{name}.yaml").read_text()
    fetched = re.search(r"(?:artifact|  sync):\n(?:.*\n)*? +revision: (?:\S*:)?([0-9a-f]{40})", text)[1]
    return yamlio.load_all(text.replace(fetched, commit))
