origin: imported
# The facts of the provider that `provider.infrastructure` names take the place of these.
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kindPrefix: Imported
