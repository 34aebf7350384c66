apiVersion: gitops-gen/v1
kind: ClusterConfig
name: prod-azure
kubernetesVersion: v1.34.3
provider:
  name: azure
  location: westeurope
  subscriptionID: 00000000-0000-0000-0000-000000000000
  identity: cluster-identity
  controlPlaneIdentity: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/identities/providers/Microsoft.ManagedIdentity/userAssignedIdentities/cloud-controller
gitops:
  repoURL: https://git.example.com/platform/prod-azure.git
nodeDefaults:
  zones: [1, 2, 3]
  machine:
    vmSize: Standard_D4s_v5
nodes:
  - role: control-plane
    replicas: 3
  - name: general
    role: worker
    autoscale: {min: 3, max: 9}
    labels:
      node-role.kubernetes.io/worker: ""
