nodeDefaults: &pool
  replicas: int(min=0, max=5000, required=False, description='How many machines. Defaults to 1.')
  autoscale: include('autoscale', required=False, description='Let the cluster autoscaler choose the number of workers, in place of `replicas`.')
  zones: list(str(min=1, max=256), required=False, max=50, description='Failure domains. Workers get one MachineDeployment in each.')
  machine: section('machine', description="The provider's machine settings.")
  labels: map(str(), required=False, description='Node labels. Those under `node-role.kubernetes.io`, `node-restriction.kubernetes.io` and `node.cluster.x-k8s.io` change in place; any other replaces the machines.')
  taints: list(str(min=1), required=False, max=50, description='Node taints, as `key=value:Effect` or `key:Effect`. A change replaces the machines.')
  kubeletArgs: flags(required=False, description='Kubelet flags by name. A change replaces the machines.')
  files: list(include('file'), required=False, max=100, description='Files to write before kubeadm runs.')
  preKubeadmCommands: list(str(min=1, max=10240), required=False, max=500, description='Shell commands to run before kubeadm.')
  postKubeadmCommands: list(str(min=1, max=10240), required=False, max=500, description='Shell commands to run after kubeadm.')
  healthCheck: section('gitops-gen.healthCheck', added=True, description='When Cluster API replaces an unhealthy machine. These change in place.')
  rollout: section('gitops-gen.rollout', added=True, description='How Cluster API replaces the machines.')
  kubelet: values(required=False, added=True, description='Fields of the KubeletConfiguration. A change replaces the machines, as does one of the keys below.')
  users: list(include('gitops-gen.user'), required=False, max=50, added=True, description="Users who can log in with SSH. They take the place of the image's default user.")
  ntp: list(str(pattern='[a-zA-Z0-9]([-a-zA-Z0-9.:]*[a-zA-Z0-9])?', max=253, example='ntp.example.com'), required=False, max=20, added=True, description='Time servers.')
  trustedCAs: list(include('gitops-gen.trustedCA'), required=False, max=20, added=True, description='More certificate authorities for the machine and its containerd to trust.')
  registryMirrors: map(any(str(min=1, max=512), list(str(min=1, max=512), min=1, max=10)), key=str(pattern='[*]|[a-z0-9]([-a-z0-9.]*[a-z0-9])?(:[0-9]{1,5})?', example='docker.io'), required=False, max=30, added=True, description='For a registry, or `*` for every other, the URL of a mirror or a list of them.')

node:
  role: enum('control-plane', 'worker', 'external-load-balancer', 'external-etcd', description='What the machines are for.')
  name: name(required=False, description='Defaults to the role. Renaming a pool replaces it.')
  enabled: bool(required=False, description='False removes an entry that a weaker layer made.')
  <<: *pool
  endpoint: str(required=False, pattern='([-a-zA-Z0-9.]+|\\[[0-9a-fA-F:]+\\])(:[0-9]{1,5})?', example='api.example.com:6443', description='For `external-load-balancer`, the address of one that you run. Without it the provider makes one.')
  endpoints: list(str(pattern='https://([-a-zA-Z0-9.]+|\\[[0-9a-fA-F:]+\\])(:[0-9]{1,5})?/?', max=512, example='https://etcd-1.example.com:2379'), required=False, max=50, description='For `external-etcd`, its client URLs. Cluster API does not create these machines.')

autoscale:
  min: int(min=0, max=5000, description='The fewest machines, over all zones.')
  max: int(min=1, max=5000, description='The most machines, over all zones.')

gitops-gen.healthCheck:
  enabled: bool(default=True, description='False leaves unhealthy machines alone.')
  notReadyTimeout: str(pattern='([0-9]{1,4}h)?([0-9]{1,6}m)?([0-9]{1,8}s)?|0', min=1, required=False, example='10m', description='How long a node may be unreachable or not ready. Without it, 5 minutes unreachable (30 on metal3) and 30 not ready.')
  startupTimeout: str(pattern='([0-9]{1,4}h)?([0-9]{1,6}m)?([0-9]{1,8}s)?|0', min=1, required=False, example='20m', description='How long a machine may take to become a node, or 0 for no limit. The default depends on the provider.')
  maxUnhealthy: str(pattern='0|[1-9][0-9]{0,3}|(100|[1-9]?[0-9])%', required=False, example='40%', description='While more machines than this are unhealthy in one zone of a pool, none there is replaced. A percentage is rounded down, to at least one. Defaults to half.')

gitops-gen.rollout:
  maxSurge: str(pattern='0|[1-9][0-9]{0,3}|(100|[1-9]?[0-9])%', required=False, example='2', description='How many extra machines each zone may have meanwhile. Defaults to 1. The control plane takes 0 or 1, and does not inherit this.')
  maxUnavailable: str(pattern='0|[1-9][0-9]{0,3}|(100|[1-9]?[0-9])%', required=False, example='25%', description='How many workers each zone may lack meanwhile. Defaults to 0, or to 1 with no surge.')
  drainTimeout: str(pattern='([0-9]{1,4}h)?([0-9]{1,6}m)?([0-9]{1,8}s)?|0', min=1, required=False, example='10m', description='How long to wait for pods to leave a node. Without it, or with 0, there is no limit.')
  replaceAfter: str(pattern='[0-9]{4}-[0-9]{2}-[0-9]{2}(T[0-9:]{8}(Z|[-+][0-9:]{5}))?', required=False, example='2030-01-31T22:00:00Z', description='Once this time has passed, each machine that is older is replaced.')

gitops-gen.user:
  name: str(pattern='[a-z_][-a-z0-9_]{0,31}', example='ops', description='The login name.')
  sshKeys: list(str(min=1, max=2048), min=1, max=50, example='["ssh-ed25519 AAAA..."]', description='Public keys. The user has no password.')
  sudo: bool(required=False, description='Allow any command as root.')
  groups: list(str(pattern='[a-z_][-a-z0-9_]{0,31}', example='adm'), required=False, max=7, description='More groups.')
  shell: str(pattern='(/[-a-zA-Z0-9_.]+)+', max=256, default='/bin/bash', example='/bin/sh', description='The login shell.')

gitops-gen.trustedCA:
  content: str(min=1, required=False, description='The certificate, as PEM.')
  secret: include('secretKey', required=False, description="Take it from a Secret in the cluster's namespace, in place of `content`.")

file:
  path: str(pattern='/[^\\s]*[^\\s/]', max=512, example='/etc/motd', description='The absolute path on the machine.')
  content: str(min=1, required=False, description='The text of the file. It arrives as written.')
  secret: include('secretKey', required=False, description="Take the content from a Secret in the cluster's namespace, in place of `content`.")
  permissions: str(pattern='0?[0-7]{3}', default='0644', example='0600', description='The mode, in octal.')
  owner: str(pattern='[-a-z0-9_]+(:[-a-z0-9_]+)?', default='root:root', example='root:root', description='User and group.')

secretKey:
  name: str(min=1, max=253, description='The name of the Secret.')
  key: str(min=1, max=256, description='The key in it.')

provider:
  spec: values(required=False, description="Any other fields of the provider's cluster template, merged over ours.")
  loadBalancer: enum('public', 'internal', required=False, added=True, description="Whether the API server's load balancer gets a public address, as it does by default. On aws, azure, gcp and openstack. It cannot change later.")
  tags: map(str(max=255), required=False, max=40, added=True, description="Tags for what the provider makes. On aws, azure, gcp and openstack.")

machine:
  images: map(any(), required=False, added=True, description='In place of `image`, an image for each `kubernetesVersion`, or for each a map by region.')
  dataDisks: list(include('gitops-gen.dataDisk'), required=False, max=10, added=True, description='More disks, which go with their machine. Not on docker or metal3.')
  addressPool: any(str(min=1, max=253), include('gitops-gen.addressPool'), required=False, added=True, description="On vsphere and metal3, a pool in the cluster's namespace that gives static addresses.")
  spec: values(required=False, description="Any other fields of the provider's machine template, merged over ours.")
  capacity: include('capacity', required=False, description='The size of one machine, so that the autoscaler can start from zero where the provider does not report it.')

gitops-gen.dataDisk:
  name: name(max=16, example='containerd', description="The disk's name, and the label of its file system.")
  sizeGiB: int(min=10, max=16384, example=100, description='Its size.')
  mountPath: str(pattern='(/[-a-zA-Z0-9_][-a-zA-Z0-9_.]*)+', max=256, required=False, example='/var/lib/containerd', description='Format it with ext4, and mount it here. Without this it stays blank.')

gitops-gen.addressPool:
  name: str(min=1, max=253, example='nodes', description='The name of the pool.')
  kind: str(pattern='[A-Z][A-Za-z0-9]*', required=False, example='GlobalInClusterIPPool', description='On vsphere, its kind in `ipam.cluster.x-k8s.io`. Defaults to InClusterIPPool.')
  nameservers: list(str(pattern='[0-9]{1,3}(\\.[0-9]{1,3}){3}', example='10.0.0.53'), required=False, max=10, description="DNS servers. On metal3 they default to the pool's.")
  interface: str(pattern='[-a-zA-Z0-9_.]{1,15}', required=False, example='eno1', description="On metal3, the host's interface. Defaults to `eth0`.")

capacity:
  cpu: int(min=1, max=4096, example=8, description='Processors.')
  memory: str(pattern='[1-9][0-9]*[MGT]i?', example='32Gi', description='Memory.')
  gpus: int(min=1, max=64, required=False, description='NVIDIA GPUs.')
