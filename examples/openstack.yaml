apiVersion: gitops-gen/v1
kind: ClusterConfig
name: prod-openstack
kubernetesVersion: v1.34.3
provider:
  name: openstack
  cloud: openstack
  externalNetwork: public
  nameservers: [10.0.0.53]
gitops:
  repoURL: https://git.example.com/platform/prod-openstack.git
nodeDefaults:
  zones: [az1, az2, az3]
  machine:
    flavor: m1.large
    image: ubuntu-2404-kube-v1.34.3
nodes:
  - role: control-plane
    replicas: 3
  - name: general
    role: worker
    replicas: 3
    machine:
      flavor: m1.xlarge
      diskGiB: 100
