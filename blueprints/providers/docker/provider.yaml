apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kindPrefix: Dev
clusterctl: --infrastructure docker
image:
  path: /spec/template/spec/backend/docker/customImage
  schema: {type: string}
reportsCapacity: true
acceptsEndpoint: true
placesControlPlane: true
flatNetwork: true
immutable:
  - controlPlaneEndpoint
