"""The code that knows nothing of cluster.yaml: YAML, Kubernetes objects, charts, programs and paths."""
