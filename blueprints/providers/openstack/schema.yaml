provider:
  cloud: str(min=1, max=256, example='openstack', description='The entry of clouds.yaml to use.')
  credentials: str(pattern='[a-z0-9]([-a-z0-9.]*[a-z0-9])?', max=253, default='openstack-credentials', example='openstack-credentials', description="A Secret in the cluster's namespace, with `clouds.yaml` and, for a private CA, `cacert`.")
  externalNetwork: str(pattern='[^,]+', max=255, required=False, example='public', description='The name of the external network, if there are several. It cannot change later.')
  nodeCIDR: cidr(default='10.6.0.0/20', description='The range of the subnet that the provider creates, which cannot change later. Set it for an existing `network` too, so that gitops-gen can check that pods and Services avoid the range.')
  network: str(pattern='[^,]+', max=255, required=False, added=True, example='shared', description='The name or ID of an existing network, with a router. It cannot change later.')
  subnet: str(pattern='[^,]+', max=255, required=False, added=True, example='nodes', description='The name or ID of a subnet of `network`, if that network has several.')
  nameservers: list(str(pattern='[0-9]{1,3}(\\.[0-9]{1,3}){3}', example='10.0.0.53'), required=False, description="DNS servers for the subnet that the provider creates. Defaults to the cloud's servers.")
  sshKeyName: str(min=1, max=255, required=False, description='A key pair for the machines.')

machine:
  flavor: str(min=1, max=255, example='m1.large', description='The Nova flavor of the machines.')
  image: str(min=1, max=255, example='ubuntu-2404-kube-v1.36.1', description='The name of an image built for `kubernetesVersion`.')
  diskGiB: int(min=10, max=65536, required=False, description="Boot from a volume of this size, in place of the flavor's disk.")
