# The schema of cluster.yaml. Each file here holds Yamale includes, and `cluster` is the root.
# `provider` and `machine` come from the provider's folder, `settings` from a user's own blueprint.
# A key that the first release lacked is marked `added`, and its includes start with `gitops-gen.`. An own blueprint
# that already has a key or an include of that name then keeps its meaning.
cluster:
  apiVersion: enum('gitops-gen/v1', description='The format of this file.')
  kind: enum('ClusterConfig', description='The kind of this file.')
  name: name(example='prod-eu', description='The name of the cluster and of its ClusterClass.')
  namespace: name(required=False, added=True, description="The cluster's namespace on the management cluster. Only imported and existing clusters may share a namespace. Defaults to `name`, and cannot change later.")
  edition: int(min=1, max=2, required=False, description='The set of defaults that the machines get. A new repository has the newest edition, and keeps that edition until you set this key. A change can replace machines.')
  kubernetesVersion: version(default='v1.36.1', description='The version of Kubernetes, from 1.31 to 1.36. A newer version gets a warning.')
  upgrade: section('gitops-gen.upgrade', added=True, description='The order and the pace in which the pools get a new version.')
  provider: section('provider', description='The infrastructure provider and its settings.')
  gitops: section('gitops', description='How this repository reaches the clusters.')
  network: section('network', description='Address ranges and the CNI.')
  nodeDefaults: section('nodeDefaults', partial=True, description="Settings that every entry of `nodes` inherits. An entry's own values win.")
  nodes: list(include('node'), required=False, max=200, description="The cluster's machines. Without this key, the cluster has one control-plane machine, which also runs workloads.")
  controlPlane: section('controlPlane', description='Flags and patches for the control-plane components.')
  podSecurity: section('podSecurity', description='The cluster-wide Pod Security default. `kube-system` is exempt.')
  telemetry: section('telemetry', description='Node metrics, and the TAS policies that use them.')
  cells: map(include('cell'), key=name(), required=False, description='Named sets of nodes, which a pod asks for with one label.')
  addons: map(section('addon'), key=name(max=53), required=False, description='Add-ons by name. Each is a bundled add-on, an add-on of the catalogue, or any other chart.')
  overlays: list(any(str(min=1), include('gitops-gen.gitSource')), required=False, description='Names of bundled overlays, paths of folders, or folders in git, applied in order.')
  blueprint: any(str(min=1), include('gitops-gen.gitSource'), required=False, added=True, description="A shared blueprint, as a path or a folder in git. The repository's own `blueprint/` overrides it.")
  resources: list(str(min=1), required=False, max=100, added=True, description='More folders of manifests, which are read like `resources/`.')
  images: section('images', description='Where images come from.')
  charts: section('gitops-gen.charts', added=True, description='Where remote charts come from.')
  management: section('gitops-gen.management', added=True, description='Make this a management cluster, with Cluster API and the engine.')
  secrets: section('secrets', description='Exceptions to the rule that git holds no Secret.')
  review: section('review', description='Pull-request checks.')
  settings: section('settings', description="The settings of the repository's own blueprint.")

gitops-gen.upgrade:
  order: list(name(), required=False, max=200, description='The pools that are upgraded first, in this order. The others follow by name.')
  concurrency: int(min=1, max=1000, required=False, description='How many MachineDeployments are upgraded at once. A pool has one for each zone. Defaults to 1.')
  hold: list(name(), required=False, max=200, description='The pools that keep their Kubernetes version during an upgrade, until you take them off this list.')
  reached: version(required=False, description='The version that the control plane has reached. Set it after a minor upgrade, to move the cloud controller and the autoscaler to the new minor version.')

gitops-gen.gitSource:
  git: str(min=1, max=2048, example='https://git.example.com/platform/standards.git', description='The URL of a git repository, with no credential in it.')
  ref: str(min=1, max=255, example='v1.2.0', description='A tag of that repository.')
  path: str(min=1, max=1024, required=False, description="A folder in that repository. Defaults to the repository's root.")

network:
  pods: cidr(default='192.168.0.0/16', description='The range of pod addresses. It cannot change later.')
  services: cidr(default='10.128.0.0/12', description='The range of Service addresses. It cannot change later.')
  cni: enum('kindnet', 'calico', 'cilium', 'none', description='The network plug-in. The default depends on the provider.')
  proxy: include('gitops-gen.proxy', required=False, added=True, description='An HTTP proxy through which the machines pull images. A change replaces every machine.')

gitops-gen.proxy:
  url: str(pattern='https?://([-a-zA-Z0-9.]+|\\[[0-9a-fA-F:]+\\])(:[0-9]{1,5})?/?', max=256, example='http://proxy.example.com:3128', description='The URL of the proxy, with no user or password.')
  noProxy: list(str(pattern='[-a-zA-Z0-9.*:/_]+', max=256, example='.example.com'), required=False, max=200, description="More domains, hosts and ranges to reach without the proxy. gitops-gen adds the cluster's own domains and ranges.")

podSecurity:
  enabled: bool(default=True, description='If false, Pod Security has no cluster-wide default.')
  enforce: enum('privileged', 'baseline', 'restricted', default='baseline', description='Pods below this level are refused.')
  audit: enum('privileged', 'baseline', 'restricted', required=False, description='Pods below this level are noted in the audit log. Defaults to `enforce`.')
  warn: enum('privileged', 'baseline', 'restricted', required=False, description='Pods below this level get a warning. Defaults to `enforce`.')

images:
  mirror: str(required=False, pattern='[a-zA-Z0-9]([-a-zA-Z0-9.]*[a-zA-Z0-9])?(:[0-9]+)?(/[a-z0-9]+([-._]+[a-z0-9]+)*)*/?', example='registry.example.com/mirror', description='A registry prefix for every image that gitops-gen chooses.')

gitops-gen.charts:
  mirror: str(required=False, pattern='(oci|https?)://[-a-zA-Z0-9.]+(:[0-9]+)?(/[-a-zA-Z0-9._~]+)*/?', max=1024, example='oci://registry.example.com/charts', description='One repository that holds every remote chart under its own name.')
  secretRef: str(pattern='[a-z0-9]([-a-z0-9.]*[a-z0-9])?', max=253, required=False, example='chart-mirror', description="The Secret with the engine's login to that mirror.")

settings: {}
