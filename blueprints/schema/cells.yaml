cell:
  pools: list(name(), required=False, description='Limit the cell to nodes of these pools.')
  zones: list(str(min=1), required=False, description='Limit the cell to nodes in these zones.')
  features: section('features', description='Limit the cell to nodes that have all of these hardware features.')
  policy: name(required=False, description="The TAS policy that the cell's pods follow.")
  namespaces: list(name(), required=False, description="The namespaces whose pods may use the cell. Defaults to the namespaces of the cell's policy, or else to all.")
  dedicated: bool(default=False, description="Taint the cell's nodes, to keep other workloads off them.")
  readers: list(str(min=1), required=False, description='Groups that may read the list of cells.')

features:
  cpu: list(str(pattern='[A-Za-z0-9_]+', example='AVX512F'), required=False, description='CPU flags, as node-feature-discovery names them. The AVX, AMX and SSE4 flags may be spelt as in /proc/cpuinfo.')
  pci: list(include('pciDevice'), required=False, description='The PCI devices that a node must have.')
  kernel: section('kernel', description="What a node's kernel must have.")
  expressions: list(include('featureTerm'), required=False, description="Any terms of a NodeFeatureRule's `matchFeatures`.")

pciDevice:
  vendor: &id str(pattern='[0-9a-fA-F]{4}', example='10de', required=False, description='The PCI ID, as four hexadecimal digits.')
  device: *id
  class: *id

kernel:
  minVersion: str(pattern='[0-9]\\.[0-9]{1,2}', example='5.15', required=False, description='The oldest kernel version that a node may have.')
  modules: list(str(pattern='[-A-Za-z0-9_]+', example='vfio_pci'), required=False, description='The kernel modules that must be loaded.')
  config: list(str(pattern='[A-Z0-9_]+', example='PREEMPT_RT'), required=False, description='The kernel build options that must be on.')

featureTerm:
  feature: str(pattern='[a-z]+\\.[a-z]+', example='cpu.model', description='The name of the feature in node-feature-discovery.')
  matchExpressions: map(include('featureTest'), required=False, description="Tests for the feature's elements, by element name.")
  matchName: include('featureTest', required=False, description='A test that the name of some element must pass.')

featureTest:
  op: enum('In', 'NotIn', 'InRegexp', 'Exists', 'DoesNotExist', 'Gt', 'Ge', 'Lt', 'Le', 'GtLt', 'GeLe', 'IsTrue', 'IsFalse', description='The operator.')
  value: list(str(), required=False, description='The values that the operator compares with.')
  type: enum('version', required=False, description='Compare as versions, not as whole numbers.')
