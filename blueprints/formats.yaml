# What the files of an add-on and of a provider hold, in the language of schema/. Other keys are passed through.

# addons/NAME/addon.yaml.j2. A key with any() counts as true unless it is false, null, 0 or empty.
addon:
  enabled: any(required=False)
  namespace: name(required=False)
  dependsOn: list(str(min=1), required=False)
  chart: str(required=False)
  repo: str(required=False)
  version: str(required=False)
  bundled: any(required=False)
  side: enum('management', 'workload', required=False)
  delivery: any(str(max=0), enum('sync', 'crs', 'helm'), required=False)
  podSecurity: any(str(max=0), enum('privileged', 'baseline', 'restricted'), required=False)
  critical: any(required=False)
  cni: any(required=False)
  system: any(required=False)

# providers/NAME/provider.yaml
facts:
  origin: enum('generated', 'imported', 'existing', default='generated')
  apiVersion: str(pattern='[^/ ]+/[^/ ]+', example='infrastructure.cluster.x-k8s.io/v1beta2')
  kindPrefix: str(pattern='[A-Z][A-Za-z0-9]*', example='AWS')
  clusterctl: str(required=False)
  image: include('imageField', required=False)
  apiGroups: list(str(min=1), required=False)
  acceptsEndpoint: bool(default=False)
  placesControlPlane: bool(default=False)
  reportsCapacity: bool(default=False)
  flatNetwork: bool(default=False)
  supports: list(enum('loadBalancer', 'tags', 'dataDisks', 'addressPool'), required=False)
  runsCloudInit: bool(default=True)
  metadataAddress: str(required=False)
  nodeStartupSeconds: int(min=0, required=False)
  nodeUnreachableSeconds: int(min=0, default=300)
  controlPlaneStartupSeconds: int(min=1, required=False)
  maxUserDataBytes: int(min=1, required=False)
  machineTypes: include('machineTypes', required=False)
  clusterRefusals: list(include('refusal'), required=False)
  machineRefusals: list(include('refusal'), required=False)
  newMachineTemplateNote: str(required=False)
  immutable: list(str(min=1), required=False)
  account: list(str(min=1), required=False)
  setOnce: list(str(min=1), required=False)
  neverRemoved: list(str(min=1), required=False)
  balancedZones: list(str(min=1), required=False)
  inPlace: list(str(min=1), required=False)
  laterMachines: list(str(min=1), required=False)
  zones: list(str(min=1), required=False)
  access: list(str(min=1), required=False)
  clusterDefaults: values(required=False)
  machineImmutable: list(str(min=1), required=False)
  machineDefaults: values(required=False)
  namespacePrefix: str(required=False)
  validation: include('validation', required=False)

validation:
  name: list(include('demand'), required=False)
  zone: list(include('demand'), required=False)
  file: list(include('demand'), required=False)
  label: list(include('demand'), required=False)
  tag: list(include('demand'), required=False)
  rules: list(str(min=1), required=False)
  zoneLetters: map(str(), required=False)

demand:
  pattern: str(required=False)
  longest: int(min=0, required=False)
  suffix: str(required=False)
  reserved: str(required=False)
  message: str(min=1, example='"this provider has no such zone"')
  hint: str(required=False)

refusal:
  path: any(str(min=1), list(str(min=1), min=1), example='providerID')
  values: list(required=False)
  eachItem: bool(default=False)
  unless: list(values(), required=False)
  reason: str(min=1, example='"each machine needs its own"')

machineTypes:
  key: str(min=1, example='instanceType')
  arm64: str(required=False)
  gpu: str(required=False)

imageField:
  path: str(pattern='/.+', example='/spec/template/spec/image')
  schema: values()

# providers/NAME/node.yaml.j2
node:
  name: str(required=False)
  type: str(required=False)
  image: any(required=False)
  zonePrefix: str(required=False)
  capacity: values(required=False)
  labels: map(str(), required=False)
  kubeletArgs: flags(required=False)
  files: list(include('file'), required=False)
  preKubeadmCommands: list(str(), required=False)
  postKubeadmCommands: list(str(), required=False)

file:
  path: str(min=1, example='/etc/example.conf')

# Each item of a checks.yaml.j2, unless it is only a message.
finding:
  message: str(example='"this provider has no such zone"')
  key: any(str(), list(str()), required=False)
  hint: str(required=False)
  warning: any(required=False)

# An item of what a needed-secrets.yaml.j2 gives.
neededSecret:
  cluster: enum('management', 'workload', required=False)
  namespace: str(min=1)
  name: str(min=1)
  keys: list(str(min=1), required=False)
  purpose: str(min=1)
  command: str(required=False)
  delivers: str(required=False)
