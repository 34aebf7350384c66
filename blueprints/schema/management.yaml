gitops-gen.management:
  providers: map(section('gitops-gen.managedProvider'), key=name(max=40), required=False, description='The providers to install, by the names that clusterctl has for them.')
  version: str(pattern='v[0-9]+\\.[0-9]+\\.[0-9]+', required=False, example='v1.14.0', description='The version of Cluster API itself. Defaults to the version that gitops-gen pins.')
  featureGates: map(bool(), required=False, description="More feature gates for Cluster API's own manager.")

gitops-gen.managedProvider:
  version: str(pattern='v[0-9]+\\.[0-9]+\\.[0-9]+(-[-.a-zA-Z0-9]+)?', required=False, example='v2.11.1', description="The provider's version. Defaults to the version that gitops-gen pins, and is required for a provider that gitops-gen does not pin.")
  kind: enum('infrastructure', 'ipam', 'addon', default='infrastructure', description='The type of the provider.')
  secretRef: str(pattern='[a-z0-9]([-a-z0-9.]*[a-z0-9])?', max=253, required=False, example='aws-variables', description="A Secret in the provider's namespace, whose keys are the variables of `clusterctl init`.")
  featureGates: map(bool(), required=False, description="Feature gates for the provider's manager.")
