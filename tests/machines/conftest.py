import shutil

import pytest

from support import network
from support.controllers.binaries import controller
from support.machines import company, debian, inputs, kept, lan
from support.machines.cluster import Cluster
from support.machines.node_disk import node_disk
from support.repo import tree

_PROGRAMS = ("qemu-system-x86_64", "qemu-img", "mmdebstrap", "genisoimage", "haproxy", "ip", "ssh")


def pytest_runtest_setup(item):
    if missing := [name for name in _PROGRAMS if not shutil.which(name)]:
        pytest.skip(f"install {', '.join(missing)}")
    controller("cluster-api")
    if not network.is_isolated():  # a network namespace could not download the packages
        debian.guest_system()
        debian.firewall_root()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    try:
        return (yield)
    except Exception:
        for cluster in getattr(item, "clusters", ()):
            print(cluster.diagnosis())
        raise


@pytest.fixture
def repo(tmp_path):
    return inputs.repository(tmp_path)


@pytest.fixture
def management(request, rig, crds):
    """`management(repo)` is that repository's cluster before the first apply: there is only Cluster API."""
    lan.start(rig)
    request.node.clusters = []

    def start(repo, snapshot=None):
        cluster = Cluster(rig, crds, repo, node_disk(rig, inputs.images_of(repo)), snapshot)
        request.node.clusters.append(cluster)
        return cluster

    return start


@pytest.fixture
def snapshot(rig, repo, management):
    """Where the booted cluster of `repo` is kept. Any change of its output, or of a program, gives another place."""
    disk = node_disk(rig, inputs.images_of(repo))
    managers = map(controller, ("cluster-api", "kubeadm-bootstrap", "kubeadm-control-plane"))
    return kept.place("cluster", str(disk), tree(repo.root / "rendered"), company.authority().ca, *managers)


@pytest.fixture
def cluster(repo, management, snapshot):
    """The booted cluster of `repo`, for this test alone to change."""
    if snapshot.exists():
        cluster = management(repo, snapshot)
        cluster.settle()
    else:
        cluster = management(repo)
        cluster.bring_up()
        kept.fill(snapshot, cluster.save)
    return cluster
