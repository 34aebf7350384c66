provider:
  region: str(pattern='[a-z]{2,4}(-[a-z]+)+-[0-9]+', example='eu-west-1', description='The region. It cannot change later.')
  identity: include('awsIdentity', required=False, description="The identity that makes this cluster. Without it, the provider's own.")
  sshKeyName: str(pattern='[!-~]([ -~]*[!-~])?', max=255, required=False, example='platform', description='An EC2 key pair for the machines. Without it they have none.')
  nodeCIDR: cidr(default='10.0.0.0/16', description='The range of the VPC. It is read once, when the VPC is made. Give it for a VPC of your own too, so that pods and Services avoid it.')
  vpc: str(pattern='vpc-[0-9a-f]{8,17}', required=False, added=True, example='vpc-0123456789abcdef0', description='An existing VPC, with a way out. It needs `subnets`, and cannot change later.')
  subnets: list(str(pattern='subnet-[0-9a-f]{8,17}', example='subnet-0123456789abcdef0'), required=False, max=50, added=True, description='Its subnets, with a private one in each zone, and public ones for a public load balancer.')
  zoneCount: int(min=1, max=6, default=3, description="How many of the region's zones get subnets, in the order of their names. It is read once, when the VPC is made.")

awsIdentity:
  kind: enum('AWSClusterRoleIdentity', 'AWSClusterStaticIdentity', 'AWSClusterControllerIdentity', default='AWSClusterRoleIdentity', description='The kind of the identity.')
  name: str(pattern='[a-z0-9]([-a-z0-9.]*[a-z0-9])?', max=253, example='prod', description='Its name on the management cluster.')

machine:
  instanceType: str(pattern='[a-z][-a-z0-9]*\\.[-a-z0-9]+', example='m6i.large', description='The EC2 instance type.')
  image: str(pattern='ami-[0-9a-f]{8,17}', required=False, example='ami-0123456789abcdef0', description="An AMI built for `kubernetesVersion`. Without it the provider looks up its project's own, which are not meant for production.")
  diskGiB: int(min=8, max=16384, default=50, description='The size of the root volume, which is encrypted.')
  instanceProfile: str(min=1, max=128, required=False, example='nodes', description='The IAM instance profile. Defaults to the one that clusterawsadm makes for the role.')
  spot: bool(required=False, description='Use spot instances.')
