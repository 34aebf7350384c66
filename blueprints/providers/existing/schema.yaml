provider:
  secretRef: str(pattern='[a-z0-9]([-a-z0-9.]*[a-z0-9])?', max=253, required=False, example='lab-kubeconfig', description="A Secret in the cluster's `namespace`, beside the engine, with a kubeconfig under the key `value`. Without it, the engine runs in this cluster.")
