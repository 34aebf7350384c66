"""Each provider's keys for a company's network, as settings over its example."""

from support.repo import EXAMPLES

_DISKS = "nodeDefaults.machine.dataDisks=[{name: data, sizeGiB: 64, mountPath: /srv}, {name: raw, sizeGiB: 10}]"
_INTERNAL, _TAGS = "provider.loadBalancer=internal", "provider.tags={team: platform, cost: '007'}"
_VPC = ("provider.vpc=vpc-0123456789abcdef0", "provider.subnets=[subnet-0000000b, subnet-0000000a]")
_VNET = (
    "provider.vnet={name: shared, resourceGroup: networks, cidr: 10.40.0.0/16}",
    "provider.vnet.controlPlaneSubnet={name: masters, cidr: 10.40.0.0/24}",
    "provider.vnet.workerSubnet={name: workers, cidr: 10.40.4.0/22}",
)
_NEUTRON = ("provider.network=shared", "provider.subnet=0b9a9c4e-1111-2222-3333-444444444444")
_RANGE = "provider.nodeCIDR=10.40.0.0/16"

VARIANTS = {
    "aws existing": (*_VPC, _RANGE, _TAGS, _DISKS),
    "aws existing internal": (*_VPC, _RANGE, _INTERNAL),
    "aws internal": (_INTERNAL,),
    "azure existing": (*_VNET, _TAGS, _DISKS),
    "azure existing internal": (*_VNET, _INTERNAL, "provider.vnet.loadBalancerIP=10.40.0.100"),
    "azure internal": (_INTERNAL,),
    "gcp existing internal": ("provider.network=shared", "provider.subnet=nodes", _RANGE, _INTERNAL, _TAGS, _DISKS),
    "openstack existing": (*_NEUTRON, "provider.nameservers=null", _RANGE, _TAGS, _DISKS),
    "openstack internal": (_INTERNAL,),
    "vsphere static": ("nodeDefaults.machine.addressPool={name: nodes, nameservers: [10.20.0.53]}", _DISKS),
    "metal3 static": ("nodeDefaults.machine.addressPool=nodes", "nodes.general.machine.dataTemplate=null"),
}


def create(new, variant, *more):
    """A provider's name alone stands for its example as it is."""
    settings = (f"--set={setting}" for setting in (*VARIANTS.get(variant, ()), *more))
    return new(EXAMPLES / f"{variant.split()[0]}.yaml", *settings)
