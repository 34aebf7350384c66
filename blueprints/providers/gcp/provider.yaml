apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kindPrefix: GCP
clusterctl: --infrastructure gcp:v1.12.0
namespacePrefix: capg-
supports: [loadBalancer, tags, dataDisks]
metadataAddress: 169.254.169.254
image:
  path: /spec/template/spec/image
  schema: {type: string}
placesControlPlane: true
controlPlaneStartupSeconds: 1200
maxUserDataBytes: 262144
machineTypes:
  key: instanceType
  arm64: (t2a|c4a|n4a|a4x)-.+
  gpu: (a[2-4]x?|g[24])-.+
newMachineTemplateNote: >-
  The gcp provider's webhook refuses a new machine template, which stalls every later change to the cluster. Before you
  merge, make sure that the webhook is patched on the management cluster: see "gcp" in gitops-gen's
  docs/reference/providers.md.
immutable:
  - project
  - region
  - credentialsRef
  - loadBalancer
  - network.name
account:
  - network.hostProject
# The load balancer's backends are one instance group for each of these zones, and machines do not follow them.
balancedZones:
  - failureDomains
zones:
  - failureDomains
inPlace:
  - additionalLabels
access:
  - network.firewall.firewallRules
clusterDefaults:
  loadBalancer.internalLoadBalancer.internalAccess: Regional
  network.firewall: {}
  network.firewall.defaultRulesManagement: Managed
  network.minPortsPerVm: 64
  network.mtu: 1460
  network.subnets.purpose: PRIVATE_RFC_1918
  network.subnets.stackType: IPV4_ONLY
machineDefaults:
  ipForwarding: Enabled
clusterRefusals:
  - path: [network.firewall.firewallRules.allowed.ports, network.firewall.firewallRules.denied.ports]
    unless: [{IPProtocol: [TCP, UDP]}]
    reason: only TCP and UDP have ports
machineRefusals:
  - path: confidentialCompute
    unless:
      - {confidentialCompute: Disabled}
      - confidentialCompute: [Enabled, AMDEncryptedVirtualization]
        instanceType: [n2d-*, c2d-*, c3d-*]
        onHostMaintenance: Terminate
      - {confidentialCompute: AMDEncryptedVirtualizationNestedPaging, instanceType: n2d-*, onHostMaintenance: Terminate}
      - {confidentialCompute: IntelTrustedDomainExtensions, instanceType: c3-*, onHostMaintenance: Terminate}
    reason: it needs onHostMaintenance Terminate, and a machine series that has this kind of encryption
  - path: [rootDiskEncryptionKey, additionalDisks.encryptionKey]
    eachItem: true
    unless:
      - {keyType: Managed, managedKey: "*", suppliedKey: null}
      - {keyType: Supplied, suppliedKey: "*", managedKey: null}
    reason: keyType Managed takes only managedKey, and Supplied takes only suppliedKey
validation:
  tag:
    - pattern: "[a-z][-a-z0-9_]{0,62}=[-a-z0-9_]{0,63}"
      message: Compute Engine refuses this tag as a label
      hint: >-
        Use at most 63 lower-case letters, digits, hyphens and underscores in the key and in the value, and start the
        key with a letter.
  name:
    # The longest name that the provider derives is NAME-apiserver-ZONE.
    - longest: 63
      suffix: -apiserver-${region}-a
      message: in this region, Compute Engine allows at most $room characters for the cluster's name
      hint: Choose a shorter name.
    - pattern: "[a-z].*"
      message: on gcp, a cluster's name must start with a letter
      hint: Choose another name.
  zone:
    - pattern: ${region}-[a-z]+[0-9]*[a-z]?
      message: $value is not a zone of $region
      hint: The zones of this region have names like ${region}-b.
  rules: [gcpNetwork, subnet, gcpDisk, gcpInternalBalancer, gcpArm]
