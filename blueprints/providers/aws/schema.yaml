provider:
  region: str(pattern='[a-z]{2,4}(-[a-z]+)+-[0-9]+', example='eu-west-1', description='The region. It cannot change later.')
  identity: include('awsIdentity', required=False, description='The identity with which the provider creates this cluster. Without it, the provider uses its own credentials.')
  sshKeyName: str(pattern='[!-~]([ -~]*[!-~])?', max=255, required=False, example='platform', description='An EC2 key pair for the machines. Without it, the machines have no key pair.')
  nodeCIDR: cidr(default='10.0.0.0/16', description='The range of the VPC. The provider reads it only when it creates the VPC. Set it for an existing VPC too, so that gitops-gen can check that pods and Services avoid the range.')
  vpc: str(pattern='vpc-[0-9a-f]{8,17}', required=False, added=True, example='vpc-0123456789abcdef0', description='An existing VPC with outbound access. It needs `subnets`, and cannot change later.')
  subnets: list(str(pattern='subnet-[0-9a-f]{8,17}', example='subnet-0123456789abcdef0'), required=False, max=50, added=True, description='The subnets of `vpc`. List a private subnet in each zone, and public subnets for a public load balancer.')
  zoneCount: int(min=1, max=6, default=3, description="How many of the region's zones get subnets, in the order of their names. The provider reads it only when it creates the VPC.")

awsIdentity:
  kind: enum('AWSClusterRoleIdentity', 'AWSClusterStaticIdentity', 'AWSClusterControllerIdentity', default='AWSClusterRoleIdentity', description='The kind of the identity.')
  name: str(pattern='[a-z0-9]([-a-z0-9.]*[a-z0-9])?', max=253, example='prod', description='The name of the identity on the management cluster.')

machine:
  instanceType: str(pattern='[a-z][-a-z0-9]*\\.[-a-z0-9]+', example='m6i.large', description='The EC2 instance type.')
  image: str(pattern='ami-[0-9a-f]{8,17}', required=False, example='ami-0123456789abcdef0', description="An AMI built for `kubernetesVersion`. Without it, the provider looks up one of its project's own AMIs, which are not meant for production.")
  diskGiB: int(min=8, max=16384, default=50, description='The size of the root volume, which is encrypted.')
  instanceProfile: str(min=1, max=128, required=False, example='nodes', description="The IAM instance profile. Defaults to the profile that clusterawsadm creates for the machine's role.")
  spot: bool(required=False, description='Use spot instances.')
