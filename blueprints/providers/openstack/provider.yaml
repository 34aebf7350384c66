apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kindPrefix: OpenStack
clusterctl: --infrastructure openstack:v0.14.7
namespacePrefix: capo-
supports: [loadBalancer, tags, dataDisks]
metadataAddress: 169.254.169.254
image:
  path: /spec/template/spec/image/filter/name
  schema: {type: string}
reportsCapacity: true
acceptsEndpoint: true
placesControlPlane: true
maxUserDataBytes: 49149  # Nova takes 65,535 bytes of base64
machineTypes:
  key: flavor
  gpu: (?i).*gpu.*
# Its webhook refuses every change but those to the identity, the bastion, firewall rules and zones.
immutable:
  - apiServerFixedIP
  - apiServerFloatingIP
  - apiServerLoadBalancer.enabled
  - apiServerLoadBalancer.additionalPorts
  - apiServerLoadBalancer.availabilityZone
  - apiServerLoadBalancer.flavor
  - apiServerLoadBalancer.network
  - apiServerLoadBalancer.provider
  - apiServerLoadBalancer.subnets
  - apiServerPort
  - bastion.spec.identityRef.region
  - controlPlaneEndpoint
  - disableAPIServerFloatingIP
  - disableExternalNetwork
  - disablePortSecurity
  - externalNetwork
  - externalRouterIPs
  - identityRef.region
  - managedSubnets.allocationPools
  - managedSubnets.cidr
  - network
  - networkMTU
  - router
  - subnets
  - tags
account:
  - identityRef.cloudName
neverRemoved:
  - bastion
  - managedSecurityGroups
inPlace:
  - apiServerLoadBalancer.monitor
  - bastion
  - managedSecurityGroups.allNodesSecurityGroupRules
  - managedSecurityGroups.allowAllInClusterTraffic
  - managedSecurityGroups.controlPlaneNodesSecurityGroupRules
  - managedSecurityGroups.workerNodesSecurityGroupRules
  - managedSubnets.dnsNameservers
access:
  - apiServerLoadBalancer.allowedCIDRs
zones:
  - controlPlaneAvailabilityZones
  - controlPlaneOmitAvailabilityZone
clusterDefaults:
  apiServerLoadBalancer.enabled: true
  bastion.enabled: true
  identityRef.type: Secret
  managedSecurityGroups.allowAllInClusterTraffic: false
machineImmutable:
  - identityRef.region
machineDefaults:
  additionalBlockDevices.storage.volume.availabilityZone.from: Name
  identityRef.type: Secret
  rootVolume.availabilityZone.from: Name
apiGroups:
  - k-orc.cloud
clusterRefusals:
  - path: managedSecurityGroups.allNodesSecurityGroupRules
    eachItem: true
    unless:
      - {remoteGroupID: null, remoteIPPrefix: null}
      - {remoteGroupID: null, remoteManagedGroups: null}
      - {remoteIPPrefix: null, remoteManagedGroups: null}
    reason: a rule has only one of remoteGroupID, remoteIPPrefix and remoteManagedGroups
  - path:
      - bastion.spec.additionalBlockDevices.storage.volume.availabilityZone.name
      - bastion.spec.rootVolume.availabilityZone.name
    unless: [{from: [null, Name]}]
    reason: &zone a zone has a name only with from Name
  - path: bastion.spec.schedulerHintAdditionalProperties.value
    eachItem: true
    unless: &hints
      - {type: Bool, bool: [true, false], number: null, string: null}
      - {type: Number, number: ["*", 0], bool: null, string: null}
      - {type: String, string: "*", bool: null, number: null}
    reason: &hint a hint has the one field that its type names
machineRefusals:
  - path: [additionalBlockDevices.storage.volume.availabilityZone.name, rootVolume.availabilityZone.name]
    unless: [{from: [null, Name]}]
    reason: *zone
  - {path: schedulerHintAdditionalProperties.value, eachItem: true, unless: *hints, reason: *hint}
  - {path: image, values: [null], reason: each machine needs one}
  - {path: providerID, reason: each machine needs its own}
  - {path: additionalBlockDevices.name, values: [root], unless: [{/rootVolume: null}], reason: rootVolume has that name}
  - {path: ports.securityGroups, unless: [{disablePortSecurity: null}], reason: disablePortSecurity turns them off}
validation:
  tag:
    - pattern: "[^,/]{1,60}"
      message: Nova refuses the tag $value
      hint: Leave out commas and slashes, and keep the key and the value to 59 characters together.
  rules: [openstackNetwork, openstackRange]
