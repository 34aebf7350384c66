apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kindPrefix: AWS
clusterctl: --infrastructure aws
image:
  path: /spec/template/spec/ami
  schema:
    type: object
    properties:
      id: {type: string}
reportsCapacity: true
acceptsEndpoint: true
immutable:
  - region
  - controlPlaneEndpoint
  - controlPlaneLoadBalancer.healthCheckProtocol
  - controlPlaneLoadBalancer.name
  - controlPlaneLoadBalancer.scheme
  - controlPlaneLoadBalancer.targetGroupIPType
  - network.vpc.availabilityZoneUsageLimit
  - network.vpc.cidrBlock
  - network.vpc.id
