provider:
  secretRef: str(pattern='[a-z0-9]([-a-z0-9.]*[a-z0-9])?', max=253, required=False, example='lab-kubeconfig', description="A Secret that holds the cluster's kubeconfig under the key `value`. It must be in `namespace`, on the cluster that runs the engine. Without it, the engine must run in the existing cluster itself.")
