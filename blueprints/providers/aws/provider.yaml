apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kindPrefix: AWS
clusterctl: --infrastructure aws:v2.11.1
namespacePrefix: capa-
supports: [loadBalancer, tags, dataDisks]
metadataAddress: 169.254.169.254
image:
  path: /spec/template/spec/ami
  schema:
    type: object
    properties:
      id: {type: string}
reportsCapacity: true
acceptsEndpoint: true
machineTypes:
  key: instanceType
  arm64: (a1|[a-z]+[0-9]+g[a-z]*(-flex)?)\..+
  gpu: (?!g4ad)(gr?|p)[0-9][-a-z0-9]*\..+  # g4ad has AMD's
immutable:
  - region
  - controlPlaneEndpoint
  - controlPlaneLoadBalancer.healthCheckProtocol
  - controlPlaneLoadBalancer.loadBalancerType
  - controlPlaneLoadBalancer.name
  - controlPlaneLoadBalancer.scheme
  - controlPlaneLoadBalancer.targetGroupIPType
  - network.vpc.availabilityZoneUsageLimit
  - network.vpc.cidrBlock
  - network.vpc.id
  - secondaryControlPlaneLoadBalancer.healthCheckProtocol
  - secondaryControlPlaneLoadBalancer.scheme
  - secondaryControlPlaneLoadBalancer.targetGroupIPType
setOnce:
  - secondaryControlPlaneLoadBalancer.loadBalancerType
  - secondaryControlPlaneLoadBalancer.name
account:
  - identityRef
inPlace:
  - additionalTags
  - bastion
  - controlPlaneLoadBalancer.crossZoneLoadBalancing
  - network.additionalNodeIngressRules
  - network.cni.cniIngressRules
  - network.nodePortIngressRuleCidrBlocks
access:
  - controlPlaneLoadBalancer.additionalSecurityGroups
  - controlPlaneLoadBalancer.ingressRules
  - network.additionalControlPlaneIngressRules
  - secondaryControlPlaneLoadBalancer.additionalSecurityGroups
  - secondaryControlPlaneLoadBalancer.ingressRules
laterMachines:
  - imageLookupBaseOS
  - imageLookupFormat
  - imageLookupOrg
  - sshKeyName
clusterDefaults:
  controlPlaneLoadBalancer.loadBalancerType: classic
  controlPlaneLoadBalancer.scheme: internet-facing
  identityRef: {kind: AWSClusterControllerIdentity, name: default}
  network.vpc.availabilityZoneSelection: Ordered
  network.vpc.availabilityZoneUsageLimit: 3
  network.vpc.subnetSchema: PreferPrivate
  secondaryControlPlaneLoadBalancer.loadBalancerType: classic
  secondaryControlPlaneLoadBalancer.scheme: internet-facing
machineDefaults:
  hostAffinity: default
  ignition.storageType: ClusterObjectStore
  instanceMetadataOptions.httpEndpoint: enabled
  instanceMetadataOptions.httpProtocolIpv6: disabled
  instanceMetadataOptions.httpPutResponseHopLimit: 1
  instanceMetadataOptions.httpTokens: optional
  instanceMetadataOptions.instanceMetadataTags: disabled
clusterRefusals:
  - path: bastion.allowedCIDRBlocks
    unless: [{disableIngressRules: null}]
    reason: disableIngressRules leaves the bastion no rule to put them in
  - path:
      - controlPlaneLoadBalancer.ingressRules
      - network.additionalControlPlaneIngressRules
      - network.additionalNodeIngressRules
      - secondaryControlPlaneLoadBalancer.ingressRules
    eachItem: true
    unless:
      - {natGatewaysIPsSource: null, sourceSecurityGroupIds: null, sourceSecurityGroupRoles: null}
      - {natGatewaysIPsSource: null, cidrBlocks: null, ipv6CidrBlocks: null}
      - {cidrBlocks: null, ipv6CidrBlocks: null, sourceSecurityGroupIds: null, sourceSecurityGroupRoles: null}
    reason: a rule's source is either address ranges, or security groups, or the NAT gateways
  - path:
      - controlPlaneLoadBalancer.additionalListeners.targetGroupIPType
      - secondaryControlPlaneLoadBalancer.additionalListeners.targetGroupIPType
    values: [ipv6]
    unless: [{/network.vpc.ipv6: "*"}]
    reason: it needs network.vpc.ipv6
  - path: s3Bucket
    eachItem: true
    unless: [{presignedURLDuration: "*"}, {controlPlaneIAMInstanceProfile: "*", nodesIAMInstanceProfiles: "*"}]
    reason: a bucket needs presignedURLDuration, or both controlPlaneIAMInstanceProfile and nodesIAMInstanceProfiles
machineRefusals:
  - {path: [cloudInit.secretCount, cloudInit.secretPrefix, providerID], reason: each machine needs its own}
  - path: [rootVolume.type, nonRootVolumes.type]
    values: [io1, io2]
    unless: [{iops: "*"}]
    reason: that type needs iops
  - path: rootVolume.throughput
    unless: [{type: gp3, throughput: {min: 125, max: 2000}}]
    reason: it needs type gp3, and a value from 125 to 2000
  - {path: nonRootVolumes.throughput, unless: [{type: gp3}], reason: it needs type gp3}
  - {path: nonRootVolumes.deviceName, values: [null], reason: each volume needs one}
  - {path: additionalSecurityGroups.id, unless: [{filters: null}], reason: a group has either an id or filters}
  - path: cloudInit.secureSecretsBackend
    unless: [{insecureSkipSecretsManager: null}]
    reason: insecureSkipSecretsManager turns that backend off
  - path: ignition
    unless: [{cloudInit.secureSecretsBackend: null, cloudInit.insecureSkipSecretsManager: null}]
    reason: a machine has either ignition or cloudInit
  - path: [ignition.proxy, ignition.tls]
    unless: [{version: "3.[1-9]"}, {version: null, storageType: UnencryptedUserData}]
    reason: it needs version 3.1 or later
  - path: hostID
    unless: [{tenancy: host, dynamicHostAllocation: null}]
    reason: it needs tenancy host, and no dynamicHostAllocation
  - path: dynamicHostAllocation
    unless: [{tenancy: host, hostAffinity: host}]
    reason: it needs tenancy host and hostAffinity host
  - path: hostAffinity
    values: [host]
    unless: [{hostID: "*"}, {dynamicHostAllocation: "*"}]
    reason: it needs hostID or dynamicHostAllocation
  - {path: elasticIpPool, unless: [{publicIP: true}], reason: it needs publicIP}
  - path: elasticIpPool
    eachItem: true
    unless:
      - {publicIpv4Pool: ipv4pool-ec2-*, publicIpv4PoolFallbackOrder: "*"}
      - {publicIpv4Pool: null, publicIpv4PoolFallbackOrder: null}
    reason: a pool needs a name that starts with ipv4pool-ec2-, and publicIpv4PoolFallbackOrder
  - path: spotMarketOptions
    unless: [{marketType: [null, Spot], capacityReservationPreference: [null, None, Open]}]
    reason: a spot machine can have no other marketType, and cannot be kept to reserved capacity
  - path: marketType
    values: [CapacityBlock]
    unless: [{capacityReservationId: "*"}]
    reason: a capacity block needs capacityReservationId
  - path: capacityReservationId
    unless: [{capacityReservationPreference: [null, CapacityReservationsOnly]}]
    reason: it allows no capacityReservationPreference but CapacityReservationsOnly
validation:
  tag:
    - pattern: "(?!aws:|sigs.k8s.io/cluster-api-provider-aws/)[-a-zA-Z0-9 _.:=+@/]{1,128}=[-a-zA-Z0-9 _.:=+@/]*"
      message: the aws provider refuses this tag
      hint: "Use only letters, digits, spaces and _ . : = + - @ /, and do not start the key with 'aws:'."
  zone:
    - pattern: ${region}([a-z]|-[-a-z0-9]+)
      message: $value is not a zone of $region
      hint: The zones of this region have names like ${region}a.
  rules: [awsNetwork, zoneCount, awsLoadBalancer, awsRange]
  # These regions skip a letter.
  zoneLetters: {ap-northeast-1: acd, ca-central-1: abd}
