provider:
  virtualIP: str(pattern='((25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])\\.){3}(25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])', required=False, example='10.20.0.10', description='A free address that kube-vip holds for the API server. Required unless an `external-load-balancer` entry has an endpoint. It cannot change later.')
  virtualIPInterface: str(pattern='[-a-zA-Z0-9_.]{1,15}', required=False, example='eth0', description='The network interface for `virtualIP`. Defaults to the interface of the default route.')

machine:
  image: str(pattern='https?://[^\\s]+', max=512, example='https://images.example.com/ubuntu-2404-kube-v1.36.1.raw', description='The URL of a disk image built for `kubernetesVersion`.')
  checksum: str(pattern='https?://[^\\s]+|[0-9a-fA-F]{64}|[0-9a-fA-F]{128}', max=512, example='https://images.example.com/ubuntu-2404-kube-v1.36.1.raw.sha256sum', description="The image's checksum, or the URL of a file that holds it.")
  checksumType: enum('sha256', 'sha512', default='sha256', description='The kind of checksum.')
  diskFormat: enum('raw', 'qcow2', 'vdi', 'vmdk', default='raw', description='The format of the image.')
  hostSelector: map(str(), required=False, description='Labels that a BareMetalHost must have. Without labels, any free host can be used.')
  dataTemplate: values(required=False, description='The `metaData` and `networkData` of a Metal3DataTemplate, for static addresses, bonds and VLANs. Without it, hosts use DHCP.')
