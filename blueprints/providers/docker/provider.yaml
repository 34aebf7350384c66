apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kindPrefix: Dev
clusterctl: --infrastructure docker
namespacePrefix: capd-
image:
  path: /spec/template/spec/backend/docker/customImage
  schema: {type: string}
reportsCapacity: true
acceptsEndpoint: true
placesControlPlane: true
flatNetwork: true
immutable:
  - controlPlaneEndpoint
# Server-side apply turns the removal into a null, which the CRD refuses.
neverRemoved:
  - backend.docker.loadBalancer
inPlace:
  - backend.docker.loadBalancer.imageRepository
  - backend.docker.loadBalancer.imageTag
zones:
  - backend.docker.failureDomains
# The webhook fills this in, even where server-side apply has made a null of it.
machineDefaults:
  backend: {docker: {}}
# The provider imitates cloud-init, and carries out only files and commands.
runsCloudInit: false
