apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kindPrefix: Azure
clusterctl: --infrastructure azure
image:
  path: /spec/template/spec/image
  schema:
    type: object
    properties:
      id: {type: string}
reportsCapacity: true
placesControlPlane: true
nodeStartupSeconds: 1200
immutable:
  - subscriptionID
  - location
  - azureEnvironment
  - networkSpec.privateDNSZoneName
  - networkSpec.privateDNSZoneResourceGroup
  - networkSpec.controlPlaneOutboundLB
  - networkSpec.apiServerLB.type
  - networkSpec.apiServerLB.sku
