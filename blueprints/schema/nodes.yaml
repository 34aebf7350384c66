nodeDefaults: &pool
  replicas: int(min=0, max=5000, required=False, description='The number of machines. Defaults to 1.')
  autoscale: include('autoscale', required=False, description='Let the cluster autoscaler choose the number of workers, in place of `replicas`.')
  zones: list(str(min=1, max=256), required=False, max=50, description='The failure domains. A pool of workers gets one MachineDeployment in each zone.')
  machine: section('machine', description="The provider's machine settings.")
  labels: map(str(), required=False, description='Node labels. Labels under `node-role.kubernetes.io`, `node-restriction.kubernetes.io` and `node.cluster.x-k8s.io` change in place. A change to any other label replaces the machines.')
  taints: list(str(min=1), required=False, max=50, description='Node taints, as `key=value:Effect` or `key:Effect`. A change replaces the machines.')
  kubeletArgs: flags(required=False, description='Kubelet flags by name. A change replaces the machines.')
  files: list(include('file'), required=False, max=100, description='Files to write before kubeadm runs.')
  preKubeadmCommands: list(str(min=1, max=10240), required=False, max=500, description='Shell commands to run before kubeadm.')
  postKubeadmCommands: list(str(min=1, max=10240), required=False, max=500, description='Shell commands to run after kubeadm.')
  healthCheck: section('gitops-gen.healthCheck', added=True, description='When Cluster API replaces an unhealthy machine. A change is made in place.')
  rollout: section('gitops-gen.rollout', added=True, description='How Cluster API replaces the machines.')
  kubelet: values(required=False, added=True, description='Fields of the KubeletConfiguration. A change replaces the machines.')
  users: list(include('gitops-gen.user'), required=False, max=50, added=True, description="Users who can log in with SSH, in place of the image's default user. A change replaces the machines.")
  ntp: list(str(pattern='[a-zA-Z0-9]([-a-zA-Z0-9.:]*[a-zA-Z0-9])?', max=253, example='ntp.example.com'), required=False, max=20, added=True, description='Time servers. A change replaces the machines.')
  trustedCAs: list(include('gitops-gen.trustedCA'), required=False, max=20, added=True, description='More certificate authorities for the machine and its containerd to trust. A change replaces the machines.')
  registryMirrors: map(any(str(min=1, max=512), list(str(min=1, max=512), min=1, max=10)), key=str(pattern='[*]|[a-z0-9]([-a-z0-9.]*[a-z0-9])?(:[0-9]{1,5})?', example='docker.io'), required=False, max=30, added=True, description='A map from a registry to the URL of its mirror, or to a list of URLs. The key `*` stands for every other registry. A change replaces the machines.')

node:
  role: enum('control-plane', 'worker', 'external-load-balancer', 'external-etcd', description='What the machines are for.')
  name: name(required=False, description='The name of the entry. Defaults to the role. Renaming a pool replaces its machines.')
  enabled: bool(required=False, description='Set it to false to remove an inherited entry.')
  <<: *pool
  endpoint: str(required=False, pattern='([-a-zA-Z0-9.]+|\\[[0-9a-fA-F:]+\\])(:[0-9]{1,5})?', example='api.example.com:6443', description='For `external-load-balancer`, the address of a load balancer that you run. Without it, the provider creates a load balancer.')
  endpoints: list(str(pattern='https://([-a-zA-Z0-9.]+|\\[[0-9a-fA-F:]+\\])(:[0-9]{1,5})?/?', max=512, example='https://etcd-1.example.com:2379'), required=False, max=50, description='For `external-etcd`, the client URLs of your etcd. Cluster API does not create its machines.')

autoscale:
  min: int(min=0, max=5000, description='The pool has at least this many machines, counted over all zones.')
  max: int(min=1, max=5000, description='The pool has at most this many machines, counted over all zones.')

gitops-gen.healthCheck:
  enabled: bool(default=True, description='If false, unhealthy machines are not replaced.')
  notReadyTimeout: str(pattern='([0-9]{1,4}h)?([0-9]{1,6}m)?([0-9]{1,8}s)?|0', min=1, required=False, example='10m', description='How long a node may be unreachable or not ready. By default, a node may be unreachable for 5 minutes (30 on metal3) and not ready for 30 minutes.')
  startupTimeout: str(pattern='([0-9]{1,4}h)?([0-9]{1,6}m)?([0-9]{1,8}s)?|0', min=1, required=False, example='20m', description='How long a machine may take to become a node, or 0 for no limit. The default depends on the provider.')
  maxUnhealthy: str(pattern='0|[1-9][0-9]{0,3}|(100|[1-9]?[0-9])%', required=False, example='40%', description='While more machines than this are unhealthy in one zone of a pool, no machine in that zone is replaced. A percentage is rounded down, to at least one machine. Defaults to 50%.')

gitops-gen.rollout:
  maxSurge: str(pattern='0|[1-9][0-9]{0,3}|(100|[1-9]?[0-9])%', required=False, example='2', description='How many extra machines each zone may have during a rollout. Defaults to 1. The control plane takes 0 or 1, and does not inherit this key from `nodeDefaults`.')
  maxUnavailable: str(pattern='0|[1-9][0-9]{0,3}|(100|[1-9]?[0-9])%', required=False, example='25%', description='How many workers each zone may lack during a rollout. Defaults to 0, or to 1 if `maxSurge` is 0.')
  drainTimeout: str(pattern='([0-9]{1,4}h)?([0-9]{1,6}m)?([0-9]{1,8}s)?|0', min=1, required=False, example='10m', description='How long to wait for pods to leave a node. Without it, or with 0, there is no limit.')
  replaceAfter: str(pattern='[0-9]{4}-[0-9]{2}-[0-9]{2}(T[0-9:]{8}(Z|[-+][0-9:]{5}))?', required=False, example='2030-01-31T22:00:00Z', description='Once this time has passed, Cluster API replaces every machine that was created before it.')

gitops-gen.user:
  name: str(pattern='[a-z_][-a-z0-9_]{0,31}', example='ops', description='The login name.')
  sshKeys: list(str(min=1, max=2048), min=1, max=50, example='["ssh-ed25519 AAAA..."]', description="The user's public SSH keys. The user has no password.")
  sudo: bool(required=False, description='Allow the user to run any command as root.')
  groups: list(str(pattern='[a-z_][-a-z0-9_]{0,31}', example='adm'), required=False, max=7, description='More groups for the user.')
  shell: str(pattern='(/[-a-zA-Z0-9_.]+)+', max=256, default='/bin/bash', example='/bin/sh', description='The login shell.')

gitops-gen.trustedCA:
  content: str(min=1, required=False, description='The certificate, as PEM.')
  secret: include('secretKey', required=False, description="Take the certificate from a Secret in the cluster's namespace, in place of `content`.")

file:
  path: str(pattern='/[^\\s]*[^\\s/]', max=512, example='/etc/motd', description='The absolute path on the machine.')
  content: str(min=1, required=False, description='The text of the file, which reaches the machine unchanged.')
  secret: include('secretKey', required=False, description="Take the content from a Secret in the cluster's namespace, in place of `content`.")
  permissions: str(pattern='0?[0-7]{3}', default='0644', example='0600', description='The mode, in octal.')
  owner: str(pattern='[-a-z0-9_]+(:[-a-z0-9_]+)?', default='root:root', example='root:root', description='The user and group that own the file.')

secretKey:
  name: str(min=1, max=253, description='Give the name of the Secret.')
  key: str(min=1, max=256, description='Give the key in the Secret that holds the content.')

provider:
  spec: values(required=False, description="Any other fields of the provider's cluster template, merged over the generated fields.")
  loadBalancer: enum('public', 'internal', required=False, added=True, description="Whether the API server's load balancer is public, which is the default, or internal. Only aws, azure, gcp and openstack take this key. It cannot change later.")
  tags: map(str(max=255), required=False, max=40, added=True, description='Tags for the resources that the provider creates. Only aws, azure, gcp and openstack take this key.')

machine:
  images: map(any(), required=False, added=True, description='A map from each `kubernetesVersion` to its image, in place of `image`. An entry may also be a map from region to image.')
  dataDisks: list(include('gitops-gen.dataDisk'), required=False, max=10, added=True, description='More disks, which are deleted with their machine. docker and metal3 do not take this key.')
  addressPool: any(str(min=1, max=253), include('gitops-gen.addressPool'), required=False, added=True, description="On vsphere and metal3, an address pool in the cluster's namespace that gives the machines static addresses.")
  spec: values(required=False, description="Any other fields of the provider's machine template, merged over the generated fields.")
  capacity: include('capacity', required=False, description='The size of one machine, so that the autoscaler can start from zero where the provider does not report it.')

gitops-gen.dataDisk:
  name: name(max=16, example='containerd', description="The disk's name, and the label of its file system.")
  sizeGiB: int(min=10, max=16384, example=100, description='The size of the disk.')
  mountPath: str(pattern='(/[-a-zA-Z0-9_][-a-zA-Z0-9_.]*)+', max=256, required=False, example='/var/lib/containerd', description='The path at which the disk is mounted, after it is formatted with ext4. Without this key, the disk stays blank.')

gitops-gen.addressPool:
  name: str(min=1, max=253, example='nodes', description='The name of the address pool.')
  kind: str(pattern='[A-Z][A-Za-z0-9]*', required=False, example='GlobalInClusterIPPool', description="On vsphere, the address pool's kind in `ipam.cluster.x-k8s.io`. Defaults to InClusterIPPool.")
  nameservers: list(str(pattern='[0-9]{1,3}(\\.[0-9]{1,3}){3}', example='10.0.0.53'), required=False, max=10, description="The machines' DNS servers. On metal3, they default to the address pool's servers.")
  interface: str(pattern='[-a-zA-Z0-9_.]{1,15}', required=False, example='eno1', description="On metal3, the host's interface. Defaults to `eth0`.")

capacity:
  cpu: int(min=1, max=4096, example=8, description='The number of processors.')
  memory: str(pattern='[1-9][0-9]*[MGT]i?', example='32Gi', description='The amount of memory.')
  gpus: int(min=1, max=64, required=False, description='The number of NVIDIA GPUs.')
