"""Existing networks, internal load balancers, tags, data disks and address pools, on each provider that has them."""

import pytest

from gitops_gen.support.kube.objects import dig
from support import variants
from support.repo import EXAMPLES

POOL = {"apiGroup": "ipam.cluster.x-k8s.io", "kind": "InClusterIPPool", "name": "nodes"}
TAGS = {"team": "platform", "cost": "007"}
# Fields of the provider's cluster and of a machine, after the class's patches.
EXPECTED = {
    "aws existing": {
        "cluster.network.vpc": {"id": "vpc-0123456789abcdef0"},
        "cluster.network.subnets": [{"id": "subnet-0000000a"}, {"id": "subnet-0000000b"}],
        "cluster.additionalTags": TAGS,
        "cluster.controlPlaneLoadBalancer.scheme": None,
        "machine.nonRootVolumes": [
            {"deviceName": f"/dev/sd{letter}", "size": size, "type": "gp3", "encrypted": True}
            for letter, size in (("f", 64), ("g", 10))
        ],
    },
    "aws existing internal": {"cluster.controlPlaneLoadBalancer.scheme": "internal"},
    "aws internal": {"cluster.controlPlaneLoadBalancer.scheme": "internal", "cluster.network.vpc.id": None},
    "azure existing": {
        "cluster.networkSpec.vnet": {"name": "shared", "resourceGroup": "networks", "cidrBlocks": ["10.40.0.0/16"]},
        "cluster.additionalTags": TAGS,
    },
    "azure existing internal": {
        "cluster.networkSpec.apiServerLB.type": "Internal",
        "cluster.networkSpec.apiServerLB.frontendIPs": [{"name": "api-server", "privateIP": "10.40.0.100"}],
    },
    "azure internal": {"cluster.networkSpec.controlPlaneOutboundLB.frontendIPsCount": 1},
    "gcp existing internal": {
        "cluster.loadBalancer": {"loadBalancerType": "Internal", "internalLoadBalancer": {"subnet": "nodes"}},
        "cluster.network.subnets": [{"name": "nodes", "region": "europe-west4", "cidrBlock": "10.40.0.0/16"}],
        "cluster.additionalLabels": TAGS,
    },
    "openstack existing": {
        "cluster.network": {"filter": {"name": "shared"}},
        "cluster.subnets": [{"id": "0b9a9c4e-1111-2222-3333-444444444444"}],
        "cluster.managedSubnets": None,
        "cluster.tags": ["cost=007", "team=platform"],
    },
    "openstack internal": {"cluster.disableAPIServerFloatingIP": True, "cluster.apiServerLoadBalancer.enabled": True},
    "vsphere static": {
        "machine.network.devices": [
            {"networkName": "k8s-nodes", "dhcp4": False, "addressesFromPools": [POOL], "nameservers": ["10.20.0.53"]}
        ],
        "machine.dataDisks": [{"name": "data", "sizeGiB": 64}, {"name": "raw", "sizeGiB": 10}],
    },
    "metal3 static": {"data.services": {"dnsFromIPPool": "nodes"}},
}


@pytest.mark.parametrize("variant", variants.VARIANTS)
def test_the_keys_reach_the_providers_fields_and_pass_its_crds(new, crds, variant):
    repo = variants.create(new, variant, "namespace=team-a")
    templates = {"cluster": repo.machines.infrastructure, "machine": repo.machines.control_plane.machine}
    specs = {name: template["spec"]["template"]["spec"] for name, template in templates.items()}
    if name := dig(specs, "machine", "dataTemplate", "name"):
        specs["data"] = repo.one("Metal3DataTemplate", name)["spec"]["networkData"]
    assert {path: dig(specs, *path.split(".")) for path in EXPECTED[variant]} == EXPECTED[variant]
    assert "no problems" in repo.run("validate").output


@pytest.mark.parametrize("variant", [variant for variant in variants.VARIANTS if not variant.endswith("static")])
def test_plan_blocks_the_move_of_a_running_cluster_to_such_a_network(new, variant):
    repo = new(EXAMPLES / f"{variant.split()[0]}.yaml", commit=True).set(*variants.VARIANTS[variant])
    assert repo.json("plan", code=1)["level"] == "blocked"
