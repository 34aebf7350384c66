image:
  repository: registry.k8s.io/cloud-provider-gcp/cloud-controller-manager
  # A tag, or `TAG@sha256:DIGEST`. Its major version is the minor version of Kubernetes.
  tag: v36.0.7
  pullPolicy: IfNotPresent
imagePullSecrets: []

clusterName: kubernetes
# Where these are empty, the controller asks the machine's metadata server.
project: ""
network: ""
subnet: ""
# The network tag that the firewall rules of load balancers apply to.
nodeTag: ""

# More flags, such as --v=4.
extraArgs: []

resources:
  requests:
    cpu: 100m
    memory: 100Mi
