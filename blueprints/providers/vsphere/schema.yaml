provider:
  server: str(pattern='[a-zA-Z0-9]([-a-zA-Z0-9.]*[a-zA-Z0-9])?', max=240, example='vcenter.example.com', description='The host name or address of vCenter.')
  thumbprint: str(pattern='[0-9A-F]{2}((:[0-9A-F]{2}){19}|(:[0-9A-F]{2}){31})', example='01:23:45:67:89:AB:CD:EF:01:23:45:67:89:AB:CD:EF:01:23:45:67', description="The SHA-1 or SHA-256 fingerprint of vCenter's certificate. It is required, because the provider would otherwise trust any certificate.")
  datacenter: str(pattern='[\\w/][-\\w ./()]*', max=2048, example='dc1', description='The datacenter.')
  identity: include('vsphereIdentity', required=False, description="The identity with which the provider signs in to vCenter. Defaults to the Secret `vsphere-credentials` in the cluster's namespace.")
  virtualIP: str(pattern='((25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])\\.){3}(25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])', required=False, example='10.20.0.10', description='A free address that kube-vip holds for the API server. Required unless an `external-load-balancer` entry has an endpoint. It cannot change later.')
  virtualIPInterface: str(pattern='[-a-zA-Z0-9_.]{1,15}', required=False, example='eth0', description='The network interface for `virtualIP`. Defaults to the interface of the default route.')

vsphereIdentity:
  kind: enum('Secret', 'VSphereClusterIdentity', default='VSphereClusterIdentity', description='The kind of the identity.')
  name: str(pattern='[a-z0-9]([-a-z0-9.]*[a-z0-9])?', max=253, example='vcenter', description='The name of the identity on the management cluster.')

machine:
  image: str(min=1, max=2048, example='ubuntu-2404-kube-v1.36.1', description='A VM template built for `kubernetesVersion`.')
  network: str(min=1, max=2048, example='k8s-nodes', description='The network, which must have DHCP unless there is an `addressPool`.')
  datastore: str(min=1, max=2048, required=False, description='The datastore. You can leave it out if the datacenter has only one.')
  resourcePool: str(min=1, max=2048, required=False, description='The resource pool. You can leave it out if the datacenter has only one.')
  folder: str(min=1, max=2048, required=False, description='The folder for the virtual machines.')
  cpus: int(min=2, max=768, default=4, description='The number of virtual processors.')
  memoryGiB: int(min=2, max=24576, default=8, description='The amount of memory.')
  diskGiB: int(min=20, max=63488, default=50, description="The size of the disk. It must be at least the size of the VM template's disk.")
