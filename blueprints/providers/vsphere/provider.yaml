apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kindPrefix: VSphere
clusterctl: --infrastructure vsphere:v1.16.1
namespacePrefix: capv-
supports: [dataDisks, addressPool]
image:
  path: /spec/template/spec/template
  schema: {type: string}
reportsCapacity: true  # through node.yaml.j2
acceptsEndpoint: true
placesControlPlane: true
flatNetwork: true
nodeStartupSeconds: 1200
immutable:
  - controlPlaneEndpoint
account:
  - server
inPlace:
  - identityRef
  - thumbprint
zones:
  - failureDomainSelector
machineRefusals:
  - {path: network.devices.ipAddrs, reason: each machine needs its own}
  - {path: providerID, reason: each machine needs its own}
  - path: pciDevices
    eachItem: true
    unless:
      - {deviceId: "*", vendorId: "*", vGPUProfile: null}
      - {deviceId: null, vendorId: null, vGPUProfile: "*"}
    reason: a device needs either deviceId and vendorId, or vGPUProfile
  - path: guestSoftPowerOffTimeoutSeconds
    unless: [{powerOffMode: trySoft}]
    reason: it goes only with powerOffMode trySoft
validation:
  rules: [vsphereAddresses]
  zone:
    - pattern: "[a-z0-9]([-a-z0-9.]{0,61}[a-z0-9])?"
      message: $value cannot be the name of a VSphereDeploymentZone
      hint: Use at most 63 lower-case letters, digits, hyphens and dots.
