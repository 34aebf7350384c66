# An upgrade goes to the pool canary first, and leaves the pool batch alone until its hold ends.
apiVersion: gitops-gen/v1
kind: ClusterConfig
name: staged
kubernetesVersion: v1.34.3
gitops:
  repoURL: https://git.example.com/platform/staged.git
upgrade:
  order: [canary]
  hold: [batch]
nodes:
  - {name: canary, role: worker, replicas: 1}
  - {name: general, role: worker, autoscale: {min: 1, max: 5}}
  - {name: batch, role: worker, replicas: 2}
