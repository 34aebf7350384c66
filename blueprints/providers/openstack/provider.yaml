apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kindPrefix: OpenStack
clusterctl: --infrastructure openstack
image:
  path: /spec/template/spec/image/filter/name
  schema: {type: string}
reportsCapacity: true
acceptsEndpoint: true
placesControlPlane: true
# Its webhook refuses every change but those to the identity, the bastion, firewall rules and zones.
immutable:
  - apiServerFixedIP
  - apiServerFloatingIP
  - apiServerLoadBalancer.enabled
  - apiServerLoadBalancer.additionalPorts
  - apiServerLoadBalancer.availabilityZone
  - apiServerLoadBalancer.flavor
  - apiServerLoadBalancer.network
  - apiServerLoadBalancer.provider
  - apiServerLoadBalancer.subnets
  - apiServerPort
  - controlPlaneEndpoint
  - disableAPIServerFloatingIP
  - disableExternalNetwork
  - disablePortSecurity
  - externalNetwork
  - externalRouterIPs
  - managedSubnets.allocationPools
  - managedSubnets.cidr
  - network
  - networkMTU
  - router
  - subnets
  - tags
