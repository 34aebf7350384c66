origin: existing
# No object has these, because the cluster has no machines of Cluster API.
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kindPrefix: Existing
