gitops-gen.management:
  providers: map(section('gitops-gen.managedProvider'), key=name(max=40), required=False, description='The providers to install, by the names that clusterctl has for them.')
  version: str(pattern='v[0-9]+\\.[0-9]+\\.[0-9]+', required=False, example='v1.14.0', description='The version of Cluster API itself. Defaults to the one that gitops-gen pins.')
  featureGates: map(bool(), required=False, description="More gates for Cluster API's own manager.")

gitops-gen.managedProvider:
  version: str(pattern='v[0-9]+\\.[0-9]+\\.[0-9]+(-[-.a-zA-Z0-9]+)?', required=False, example='v2.11.1', description='Defaults to the one that gitops-gen pins. Any other provider needs it.')
  kind: enum('infrastructure', 'ipam', 'addon', default='infrastructure', description='What the provider provides.')
  secretRef: str(pattern='[a-z0-9]([-a-z0-9.]*[a-z0-9])?', max=253, required=False, example='aws-variables', description="A Secret in the provider's namespace, whose keys are the variables of `clusterctl init`.")
  featureGates: map(bool(), required=False, description="Gates for the provider's manager.")
