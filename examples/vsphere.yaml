apiVersion: gitops-gen/v1
kind: ClusterConfig
name: prod-vsphere
kubernetesVersion: v1.34.3
provider:
  name: vsphere
  server: vcenter.example.com
  thumbprint: 01:23:45:67:89:AB:CD:EF:01:23:45:67:89:AB:CD:EF:01:23:45:67
  datacenter: dc1
  virtualIP: 10.20.0.10
gitops:
  repoURL: https://git.example.com/platform/prod-vsphere.git
nodeDefaults:
  machine:
    image: ubuntu-2404-kube-v1.34.3
    network: k8s-nodes
    datastore: vsan
    resourcePool: /dc1/host/cluster1/Resources
nodes:
  - role: control-plane
    replicas: 3
  - name: general
    role: worker
    replicas: 4
    zones: [rack-a, rack-b]  # the names of VSphereDeploymentZones
    machine:
      cpus: 8
      memoryGiB: 32
