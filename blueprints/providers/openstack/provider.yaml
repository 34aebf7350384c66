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
machineRefusals:
  - {path: providerID, reason: each machine needs its own}
  - {path: additionalBlockDevices.name, values: [root], unless: [{/rootVolume: null}], reason: rootVolume has that name}
  - {path: ports.securityGroups, unless: [{disablePortSecurity: null}], reason: disablePortSecurity turns them off}
validation:
  tag:
    - pattern: "[^,/]{1,60}"
      message: Nova refuses the tag $value
      hint: leave out commas and slashes, and keep the key and the value to 59 characters together
  rules: [openstackNetwork, openstackRange]
