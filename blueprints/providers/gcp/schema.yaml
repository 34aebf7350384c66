provider:
  project: str(pattern='([a-z0-9.-]+:)?[a-z][-a-z0-9]{4,28}[a-z0-9]', example='my-project', description='The ID of the project. It cannot change later.')
  region: str(pattern='[a-z]+-[a-z]+[0-9]+', example='europe-west4', description='The region. It cannot change later.')
  network: str(pattern='[a-z]([-a-z0-9]{0,61}[a-z0-9])?', required=False, example='shared', description='An existing VPC network with Cloud NAT. Without it, the provider creates a network that is named after the cluster.')
  subnet: str(pattern='[a-z]([-a-z0-9]{0,61}[a-z0-9])?', required=False, example='nodes', description='The subnet for the machines, if `network` is in custom mode.')
  nodeCIDR: cidr(required=False, added=True, description='The range of `subnet`, so that gitops-gen can check that pods and Services avoid it. An internal load balancer needs this key.')
  credentials: str(pattern='[a-z0-9]([-a-z0-9.]*[a-z0-9])?', max=253, required=False, example='gcp-credentials', description="A Secret in the cluster's namespace, with a service account's key under `credentials`. Without it, the provider uses its own credentials. It cannot change later.")

machine:
  instanceType: str(pattern='[a-z][a-z0-9]*(-[a-z0-9]+)+', example='n2-standard-4', description='The machine type.')
  image: str(pattern='(https://[^\\s]+/)?projects/[^\\s/]+/global/images/[^\\s]+', example='projects/my-project/global/images/kubernetes-v1-36-1', description='An image built for `kubernetesVersion`.')
  diskGiB: int(min=10, max=65536, default=50, description='The size of the boot disk.')
  diskType: str(pattern='[-a-z]+', default='pd-ssd', example='pd-balanced', description='The type of the boot disk.')
  serviceAccount: str(pattern='[^\\s@]+@[^\\s@]+', required=False, example='nodes@my-project.iam.gserviceaccount.com', description="The machines' service account. Defaults to the project's default account for Compute Engine.")
  spot: bool(required=False, description='Use spot machines.')
