apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kindPrefix: GCP
clusterctl: --infrastructure gcp
image:
  path: /spec/template/spec/image
  schema: {type: string}
placesControlPlane: true
immutable:
  - project
  - region
  - credentialsRef
  - loadBalancer
  - network.name
