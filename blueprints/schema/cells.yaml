cell:
  pools: list(name(), required=False, description='Only nodes of these pools.')
  zones: list(str(min=1), required=False, description='Only nodes in these zones.')
  features: section('features', description='Only nodes with all of this hardware.')
  policy: name(required=False, description='The TAS policy that its pods follow.')
  namespaces: list(name(), required=False, description="Who may use it. Defaults to its policy's namespaces, or else to all.")
  dedicated: bool(default=False, description='Taint its nodes, to keep other workloads off them.')
  readers: list(str(min=1), required=False, description='Groups that may read the list of cells.')

features:
  cpu: list(str(pattern='[A-Za-z0-9_]+', example='AVX512F'), required=False, description='CPU flags, as node-feature-discovery names them. The AVX, AMX and SSE4 flags may be spelt as in /proc/cpuinfo.')
  pci: list(include('pciDevice'), required=False, description='PCI devices.')
  kernel: section('kernel', description='The kernel.')
  expressions: list(include('featureTerm'), required=False, description="Any terms of a NodeFeatureRule's `matchFeatures`.")

pciDevice:
  vendor: &id str(pattern='[0-9a-fA-F]{4}', example='10de', required=False, description='Four hexadecimal digits.')
  device: *id
  class: *id

kernel:
  minVersion: str(pattern='[0-9]\\.[0-9]{1,2}', example='5.15', required=False, description='The oldest version.')
  modules: list(str(pattern='[-A-Za-z0-9_]+', example='vfio_pci'), required=False, description='Modules that are loaded.')
  config: list(str(pattern='[A-Z0-9_]+', example='PREEMPT_RT'), required=False, description='Build options that are on.')

featureTerm:
  feature: str(pattern='[a-z]+\\.[a-z]+', example='cpu.model', description='The feature.')
  matchExpressions: map(include('featureTest'), required=False, description='Tests, by the name of an element.')
  matchName: include('featureTest', required=False, description='A test that the name of some element must pass.')

featureTest:
  op: enum('In', 'NotIn', 'InRegexp', 'Exists', 'DoesNotExist', 'Gt', 'Ge', 'Lt', 'Le', 'GtLt', 'GeLe', 'IsTrue', 'IsFalse', description='The operator.')
  value: list(str(), required=False, description='What it compares with.')
  type: enum('version', required=False, description='Compare as versions, not as whole numbers.')
