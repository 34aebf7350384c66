provider:
  infrastructure: enum('aws', 'azure', 'docker', 'gcp', 'metal3', 'openstack', 'vsphere', required=False, description='The provider by whose rules `plan` judges a change of the infrastructure.')
  shared: list(str(pattern='[A-Za-z0-9]+/[-a-z0-9.]+', example='ClusterClass/quick-start'), required=False, description='Classes and templates that the cluster uses and that are kept elsewhere, each as `KIND/NAME`.')
