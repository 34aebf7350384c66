apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kindPrefix: Metal3
clusterctl: --infrastructure metal3:v1.13.2 --ipam metal3
namespacePrefix: capm3-
supports: [addressPool]
image:
  path: /spec/template/spec/image
  schema:
    type: object
    properties:
      url: {type: string}
      checksum: {type: string}
      checksumType: {type: string}
      diskFormat: {type: string}
acceptsEndpoint: true
placesControlPlane: true
flatNetwork: true
# A host is cleaned, written and restarted before it joins.
nodeStartupSeconds: 3600
# An ordinary restart can take many minutes, and a host that is replaced is wiped.
nodeUnreachableSeconds: 1800
immutable:
  - controlPlaneEndpoint
zones:
  - failureDomains
machineDefaults:
  /nodeReuse: false
machineRefusals:
  - path: metaData.namespace
    unless: [{namespace: $namespace}]
    reason: the Secret must be in the cluster's namespace
  - path: networkData.namespace
    unless: [{namespace: $namespace}]
    reason: the Secret must be in the cluster's namespace
  - path: userData.namespace
    unless: [{namespace: $namespace}]
    reason: the Secret must be in the cluster's namespace
apiGroups:
  - metal3.io
validation:
  zone:
    - pattern: "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?"
      message: $value cannot be the value of a host's failure-domain label
      hint: Use at most 63 letters, digits, hyphens, underscores and dots.
  label:
    - reserved: metal3.io/uuid
      message: the metal3 provider reserves this label for finding a host's Node
      hint: Remove the label.
  rules: [metal3Addresses, hostSelector, checksum, networkData]
