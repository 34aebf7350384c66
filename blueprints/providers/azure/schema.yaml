provider:
  location: str(pattern='[a-z]+[a-z0-9]*', example='westeurope', description='The region. It cannot change later.')
  subscriptionID: str(pattern='[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}', example='00000000-0000-0000-0000-000000000000', description='The subscription. It cannot change later.')
  identity: str(pattern='[a-z0-9]([-a-z0-9.]*[a-z0-9])?', max=253, example='cluster-identity', description='The AzureClusterIdentity with which the provider creates this cluster.')
  identityNamespace: name(required=False, description="The namespace of `identity`. Defaults to the cluster's namespace.")
  controlPlaneIdentity: str(pattern='/subscriptions/[^\\s/]+/resource[gG]roups/[^\\s/]+/providers/Microsoft\\.ManagedIdentity/userAssignedIdentities/[^\\s/]+', example='/subscriptions/ID/resourceGroups/GROUP/providers/Microsoft.ManagedIdentity/userAssignedIdentities/NAME', description='The resource ID of a managed identity for the control-plane machines. The cloud controller signs in with this identity.')
  workerIdentity: str(pattern='/subscriptions/[^\\s/]+/resource[gG]roups/[^\\s/]+/providers/Microsoft\\.ManagedIdentity/userAssignedIdentities/[^\\s/]+', required=False, example='/subscriptions/ID/resourceGroups/GROUP/providers/Microsoft.ManagedIdentity/userAssignedIdentities/NAME', description='The resource ID of a managed identity for the workers. Only workers with an identity get `/etc/kubernetes/azure.json`. A change replaces the workers.')
  vnet: include('gitops-gen.azureVnet', required=False, added=True, description='An existing virtual network with outbound access. It cannot change later.')

gitops-gen.azureVnet:
  name: &name str(pattern='[a-zA-Z0-9]([-a-zA-Z0-9_.]{0,62}[a-zA-Z0-9_])?', example='shared', description='The name in Azure.')
  resourceGroup: str(pattern='[-a-zA-Z0-9_.()]{0,89}[-a-zA-Z0-9_()]', example='networks', description='The resource group that holds the virtual network.')
  cidr: &cidr cidr(example='10.40.0.0/16', description='The address range, as it is in Azure.')
  controlPlaneSubnet: include('gitops-gen.azureSubnet', description="Give the name and range of the control plane's subnet.")
  workerSubnet: include('gitops-gen.azureSubnet', description="Give the name and range of the workers' subnet.")
  loadBalancerIP: str(pattern='[0-9]{1,3}(\\.[0-9]{1,3}){3}', required=False, example='10.40.0.100', description='For an internal load balancer, a free address in `controlPlaneSubnet`.')

gitops-gen.azureSubnet:
  name: *name
  cidr: *cidr

machine:
  vmSize: str(pattern='[A-Za-z]+_[-A-Za-z0-9_]+', example='Standard_D4s_v5', description='The size of the virtual machine.')
  image: str(pattern='/subscriptions/[^\\s]+|/[cC]ommunityGalleries/[^\\s/]+/[iI]mages/[^\\s/]+/[vV]ersions/[^\\s/]+', required=False, example='/subscriptions/ID/resourceGroups/GROUP/providers/Microsoft.Compute/images/NAME', description="The resource ID of an image built for `kubernetesVersion`, or `/CommunityGalleries/GALLERY/Images/NAME/Versions/VERSION`. Without it, the provider takes an image from its project's gallery, which is not meant for production.")
  diskGiB: int(min=30, max=2048, default=128, description='The size of the OS disk.')
  spot: bool(required=False, description='Use spot machines.')
