# A cluster on vSphere that reaches only the company's own servers. docs/guides/air-gapped.md says how to fill the mirrors.
apiVersion: gitops-gen/v1
kind: ClusterConfig
name: plant
kubernetesVersion: v1.34.3
provider:
  name: vsphere
  server: vcenter.corp.example
  thumbprint: 01:23:45:67:89:AB:CD:EF:01:23:45:67:89:AB:CD:EF:01:23:45:67
  datacenter: dc1
  virtualIP: 10.20.0.10
gitops:
  repoURL: https://git.corp.example/platform/plant.git
images:
  mirror: harbor.corp.example/mirror
charts:
  mirror: oci://harbor.corp.example/charts
nodeDefaults:
  machine:
    image: ubuntu-2404-kube-v1.34.3
    network: k8s-nodes
    addressPool: {name: plant, nameservers: [10.20.0.53]}
nodes:
  - role: control-plane
    replicas: 3
  - name: general
    role: worker
    replicas: 4
