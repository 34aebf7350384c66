apiVersion: gitops-gen/v1
kind: ClusterConfig
name: prod-gcp
kubernetesVersion: v1.34.3
provider:
  name: gcp
  project: example-platform
  region: europe-west4
gitops:
  repoURL: https://git.example.com/platform/prod-gcp.git
nodeDefaults:
  zones: [europe-west4-a, europe-west4-b, europe-west4-c]
  machine:
    instanceType: n2-standard-4
    image: projects/example-platform/global/images/kubernetes-v1-34-3
nodes:
  - role: control-plane
    replicas: 3
  - name: general
    role: worker
    replicas: 3
  - name: batch
    role: worker
    autoscale: {min: 0, max: 9}
    machine:
      instanceType: c2-standard-8
      spot: true
      # The provider does not say how large a machine is, and from zero the autoscaler has none to look at.
      capacity: {cpu: 8, memory: 32Gi}
    taints:
      - example.com/batch=true:NoSchedule
