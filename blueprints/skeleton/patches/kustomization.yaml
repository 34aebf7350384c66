# A Kustomize component, applied to the objects of both clusters when gitops-gen renders.
# Templates go by their names without the hash: control-plane, pool-NAME, cluster.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

# patches:
#   - patch: |
#       apiVersion: apps/v1
#       kind: Deployment
#       metadata:
#         name: prometheus
#       spec:
#         revisionHistoryLimit: 3
