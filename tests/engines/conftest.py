import functools

import pytest

from support.repo import Repo

CONFIG = """
network: {cni: CNI}
nodes:
  - {role: control-plane}
  - {role: worker, name: general, autoscale: {min: 1, max: 3}}
telemetry:
  metrics:
    health: {query: node_health_metric}
  policies:
    healthy: {namespace: ml, dontschedule: [health > 0]}
"""
CLAIM = """
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: ml
  annotations:
    argocd.argoproj.io/sync-options: Prune=confirm, Validate=false
    argocd.argoproj.io/compare-options: ServerSideDiff=false
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
"""


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """`sample(engine, cni)` is a repository to read and not to change. Calico and the autoscaler are referenced charts."""

    @functools.cache
    def create(engine, cni="kindnet"):
        repo = Repo.create(tmp_path_factory.mktemp(engine), CONFIG.replace("CNI", cni), "--engine", engine)
        return repo.write("resources/workload/claim.yaml", CLAIM).render()

    return create
