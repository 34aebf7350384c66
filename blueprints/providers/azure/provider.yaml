apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kindPrefix: Azure
clusterctl: --infrastructure azure:v1.26.0
namespacePrefix: capz-
supports: [loadBalancer, tags, dataDisks]
metadataAddress: 169.254.169.254
image:
  path: /spec/template/spec/image
  schema:
    type: object
    properties:
      id: {type: string}
      computeGallery:
        type: object
        properties:
          gallery: {type: string}
          name: {type: string}
          version: {type: string}
reportsCapacity: true
placesControlPlane: true
nodeStartupSeconds: 1200
controlPlaneStartupSeconds: 1200
maxUserDataBytes: 65535
machineTypes:
  key: vmSize
  arm64: Standard_[A-Z]+[0-9]+p[a-z]*_v[0-9]+
  gpu: Standard_N(?!V[0-9]+as_v4|.*_(MI300X|V710)_)[CDV].+  # not those of AMD
immutable:
  - subscriptionID
  - location
  - azureEnvironment
  - extendedLocation
  - networkSpec.privateDNSZoneName
  - networkSpec.privateDNSZoneResourceGroup
  - networkSpec.controlPlaneOutboundLB
  - networkSpec.apiServerLB.type
  - networkSpec.apiServerLB.sku
  - networkSpec.apiServerLB.idleTimeoutInMinutes
  - networkSpec.apiServerLB.frontendIPs
  - networkSpec.vnet.name
  - networkSpec.vnet.resourceGroup
  - networkSpec.subnets.cidrBlocks
  - networkSpec.subnets.natGateway.name
  - networkSpec.subnets.role
  - cloudProviderConfigOverrides
setOnce:
  - bastionSpec.azureBastion
  - networkSpec.nodeOutboundLB
inPlace:
  - additionalTags
  - bastionSpec.azureBastion
  - networkSpec.vnet.tags
access:
  - networkSpec.subnets.securityGroup.securityRules
zones:
  - failureDomains
clusterDefaults:
  azureEnvironment: AzurePublicCloud
  networkSpec.apiServerLB: {}
  networkSpec.apiServerLB.idleTimeoutInMinutes: 4
  networkSpec.apiServerLB.sku: Standard
  networkSpec.apiServerLB.type: Public
# The webhook makes up an SSH key for each new template, so even a default that is written out replaces machines.
machineDefaults:
  /template: {}
  /template.metadata: {}
clusterRefusals:
  - {path: cloudProviderConfigOverrides, reason: its webhook takes the field in a new cluster for a change}
  - {path: identityRef.kind, values: [null, "*"], unless: [{kind: AzureClusterIdentity}], reason: it must be AzureClusterIdentity}
  - path: networkSpec.subnets.securityGroup.securityRules.priority
    values: [null, "*"]
    unless: [{priority: {min: 100, max: 4096}}]
    reason: it must be from 100 to 4096
  - path: networkSpec.subnets.securityGroup.securityRules.source
    unless: [{sources: null}]
    reason: a rule has either source or sources
machineRefusals:
  - {path: [roleAssignmentName, systemAssignedIdentityRole.name], reason: each machine needs its own}
  - {path: userAssignedIdentities, unless: [{identity: UserAssigned}], reason: they need identity UserAssigned}
  - {path: identity, values: [UserAssigned], unless: [{userAssignedIdentities: "*"}], reason: it needs userAssignedIdentities}
  - path: systemAssignedIdentityRole
    unless: [{identity: SystemAssigned, systemAssignedIdentityRole.definitionID: "*", systemAssignedIdentityRole.scope: "*"}]
    reason: it needs a definitionID, a scope and identity SystemAssigned
  - {path: osDisk.diskSizeGB, unless: [{diskSizeGB: {min: 1, max: 2048}}], reason: it must be from 1 to 2048}
  - {path: dataDisks.diskSizeGB, unless: [{diskSizeGB: {min: 4, max: 32767}}], reason: it must be from 4 to 32767}
  - {path: dataDisks.lun, unless: [{lun: {min: 0, max: 63}}], reason: it must be from 0 to 63}
  - path: osDisk.managedDisk.storageAccountType
    values: [null, "*"]
    unless: [{storageAccountType: ["Premium_?RS", PremiumV2_LRS, "StandardSSD_?RS", Standard_LRS]}]
    reason: it must be one of Azure's types for an OS disk, such as Premium_LRS
  - path: dataDisks.managedDisk.storageAccountType
    values: [null, "*"]
    unless: [{storageAccountType: ["Premium_?RS", PremiumV2_LRS, "StandardSSD_?RS", Standard_LRS, UltraSSD_LRS]}]
    reason: it must be one of Azure's disk types, such as Premium_LRS
  - path: osDisk.diffDiskSettings
    unless: [{managedDisk.diskEncryptionSet: null}]
    reason: an ephemeral disk can have no diskEncryptionSet
  - path: osDisk.managedDisk.securityProfile.diskEncryptionSet
    unless: [{securityEncryptionType: DiskWithVMGuestState}]
    reason: it needs securityEncryptionType DiskWithVMGuestState
  - path: image
    eachItem: true
    unless:
      - {marketplace: null, sharedGallery: null, computeGallery: null, id: "*"}
      - {id: null, sharedGallery: null, computeGallery: null, marketplace: "*"}
      - {id: null, marketplace: null, computeGallery: null, sharedGallery: "*"}
      - {id: null, marketplace: null, sharedGallery: null, computeGallery: "*"}
    reason: an image has exactly one of id, marketplace, sharedGallery and computeGallery
  - path: image.computeGallery
    eachItem: true
    unless: [{resourceGroup: "*", subscriptionID: "*"}, {resourceGroup: null, subscriptionID: null}]
    reason: a gallery has both resourceGroup and subscriptionID, or neither
  - path: diagnostics.boot
    eachItem: true
    unless: [{storageAccountType: UserManaged, userManaged: "*"}, {storageAccountType: [Managed, Disabled], userManaged: null}]
    reason: userManaged and storageAccountType UserManaged need each other
  - path: networkInterfaces
    unless: [{subnetName: null, acceleratedNetworking: null}]
    reason: beside it, subnetName and acceleratedNetworking belong in each interface
  - {path: vmExtensions, unless: [{disableExtensionOperations: null}], reason: disableExtensionOperations forbids them}
validation:
  tag:
    - pattern: '(?!(?i:microsoft|azure|windows))[^<>%&\\?/=]{1,512}=.*'
      message: Azure refuses this tag's name
      hint: 'Leave out < > % & \ ? /, and do not start the name with microsoft, azure or windows.'
  name:
    - longest: 44
      message: on azure, a cluster's name can have at most $room characters
      hint: Choose a shorter name.
  zone:
    - pattern: "[123]"
      message: $value is not a zone of Azure
      hint: The zones of a region are 1, 2 and 3.
  file:
    - reserved: /etc/kubernetes/azure.json
      message: the azure provider writes $value itself
      hint: Give your file another path.
  rules: [azureVnet, azureIdentity, azureNetwork, azurePrivateServer]
