"""Edits of each provider's example."""

from support.edits.model import ALL, PLANE, Edit, Step, add, patch

MIRROR = Step(("images.mirror=mirror.example.com",))
BASTION = "provider.spec.bastion={enabled: true, spec: {flavor: m1.small, image: {filter: {name: ubuntu}}}}"
AZURE_BASTION = "provider.spec.bastionSpec.azureBastion={subnet: {name: AzureBastionSubnet, role: bastion}}"
ZONE = "europe-west4-{}".format


def zones(*letters):
    return f"nodes.control-plane.zones=[{', '.join(map(ZONE, letters))}]"


def subnet(field, value):
    return patch("AzureClusterTemplate", None, add(f"/spec/template/spec/networkSpec/subnets/1/{field}", value))


def edit(provider, name, level, *settings, machines=0, **more):
    return Edit(f"{provider}: {name}", level, machines, settings, example=provider, **more)


EDITS = [
    Edit(
        "docker: mirror dropped",
        "disruptive",
        14,
        ("images.mirror=null",),
        replaced=ALL,
        says="backend.docker.loadBalancer",
        given=MIRROR,
    ),
    Edit(
        "docker: image dropped",
        "disruptive",
        2,
        ("nodes.batch.machine=null",),
        replaced=("batch",),
        says="backend.docker.customImage",
        given=Step(("nodes.batch.machine.image=example.com/node:1",)),
    ),
    Edit(
        "docker: control plane's zones",
        "safe",
        0,
        ("nodes.control-plane.zones=[a, b]",),
        says="stay in their present zones",
    ),
    edit("aws", "tags", "safe", "provider.spec.additionalTags={team: a}", says="additionalTags.team"),
    edit("aws", "control plane scaled up", "safe", "nodes.control-plane.replicas=5", machines=2),
    edit("aws", "default scheme written out", "safe", "provider.spec.controlPlaneLoadBalancer.scheme=internet-facing"),
    edit(
        "aws",
        "default identity written out",
        "safe",
        "provider.identity={kind: AWSClusterControllerIdentity, name: default}",
    ),
    edit(
        "aws",
        "default of a machine written out",
        "safe",
        "nodeDefaults.machine.spec.instanceMetadataOptions.instanceMetadataTags=disabled",
    ),
    edit(
        "aws",
        "key for later machines",
        "safe",
        "provider.sshKeyName=ops",
        says="only machines created later get the change",
    ),
    edit(
        "aws",
        "who may reach the API server",
        "safe",
        "provider.spec.controlPlaneLoadBalancer.ingressRules=[{description: a, protocol: tcp, fromPort: 6443, toPort: 6443, cidrBlocks: [192.0.2.0/24]}]",
        certain=False,
    ),
    edit(
        "aws",
        "field in no list",
        "disruptive",
        "provider.spec.s3Bucket={name: boot, presignedURLDuration: 10m}",
        certain=False,
        says="s3Bucket.name",
    ),
    edit(
        "aws",
        "second load balancer",
        "blocked",
        "provider.spec.secondaryControlPlaneLoadBalancer={name: inner, scheme: internal, loadBalancerType: nlb}",
    ),
    edit(
        "aws", "load balancer disabled", "blocked", "provider.spec.controlPlaneLoadBalancer.loadBalancerType=disabled"
    ),
    edit("aws", "classic load balancer", "blocked", "provider.spec.controlPlaneLoadBalancer.loadBalancerType=classic"),
    edit(
        "aws",
        "another account",
        "blocked",
        "provider.identity={kind: AWSClusterRoleIdentity, name: other}",
        says="another account",
    ),
    edit(
        "gcp",
        "endpoint",
        "blocked",
        files=patch(
            "GCPClusterTemplate",
            None,
            add("/spec/template/spec/controlPlaneEndpoint", "{host: a.example.com, port: 6443}"),
        ),
    ),
    edit("gcp", "labels", "safe", "provider.spec.additionalLabels={team: a}"),
    edit(
        "gcp",
        "control-plane zone added",
        "safe",
        zones("a", "b", "c"),
        says="stay in their present zones",
        given=Step((zones("a"),)),
    ),
    edit(
        "gcp",
        "control-plane zones swapped",
        "blocked",
        zones("b", "c"),
        says="load balancer",
        given=Step((zones("a"),)),
    ),
    edit("gcp", "control-plane zones dropped", "blocked", zones("a")),
    edit("gcp", "one control-plane zone swapped", "blocked", zones("a", "b", "f")),
    edit(
        "gcp", "control-plane zones first named", "blocked", zones("a"), given=Step(("nodes.control-plane.zones=[]",))
    ),
    edit("gcp", "network of another project", "blocked", "provider.spec.network.hostProject=other"),
    edit("azure", "tags", "safe", "provider.spec.additionalTags={team: a}"),
    edit("azure", "control plane scaled up", "safe", "nodes.control-plane.replicas=5", machines=2),
    edit(
        "azure", "default time-out written out", "safe", "provider.spec.networkSpec.apiServerLB.idleTimeoutInMinutes=4"
    ),
    edit("azure", "bastion added", "safe", AZURE_BASTION),
    edit("azure", "bastion removed", "blocked", "provider.spec=null", given=Step((AZURE_BASTION,))),
    edit(
        "azure",
        "time-out of the load balancer",
        "blocked",
        "provider.spec.networkSpec.apiServerLB.idleTimeoutInMinutes=10",
    ),
    edit(
        "azure",
        "outbound load balancer",
        "blocked",
        "provider.spec.networkSpec.nodeOutboundLB.idleTimeoutInMinutes=10",
        given=Step(("provider.spec.networkSpec.nodeOutboundLB.idleTimeoutInMinutes=5",)),
    ),
    edit("azure", "range of a subnet", "blocked", files=subnet("cidrBlocks", "[10.2.0.0/16]")),
    edit("azure", "NAT gateway", "blocked", files=subnet("natGateway/name", "other")),
    edit("openstack", "name servers", "safe", "provider.nameservers=[192.0.2.53]"),
    edit("openstack", "bastion added", "safe", BASTION),
    edit("openstack", "bastion removed", "blocked", "provider.spec=null", given=Step((BASTION,))),
    edit(
        "openstack",
        "disabled bastion removed",
        "safe",
        "provider.spec=null",
        given=Step((BASTION.replace("true", "false"),)),
    ),
    edit(
        "openstack",
        "security groups removed",
        "blocked",
        files=patch("OpenStackClusterTemplate", None, "{op: remove, path: /spec/template/spec/managedSecurityGroups}"),
    ),
    edit("openstack", "region", "blocked", "provider.spec.identityRef.region=RegionTwo"),
    edit("openstack", "another cloud", "blocked", "provider.cloud=other"),
    edit("vsphere", "another vCenter", "blocked", "provider.server=other.example.com", replaced=(*PLANE, "general")),
    edit(
        "vsphere",
        "virtual address",
        "blocked",
        "provider.virtualIP=10.20.0.11",
        replaced=PLANE,
        says="controlPlaneEndpoint",
    ),
]
