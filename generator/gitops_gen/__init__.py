"""Render a whole GitOps repository per Kubernetes cluster from one short cluster.yaml."""

__version__ = "0.4.0"
