provider:
  infrastructure: enum('aws', 'azure', 'docker', 'gcp', 'metal3', 'openstack', 'vsphere', required=False, description='The provider by whose rules `plan` judges a change of the infrastructure.')
  shared: list(str(pattern='[A-Za-z0-9]+/[-a-z0-9.]+', example='ClusterClass/quick-start'), required=False, description='The classes and templates that the cluster uses but this repository does not hold, each as `KIND/NAME`.')
