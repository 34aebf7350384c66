apiVersion: v2
name: prometheus-adapter
description: Node metrics from Prometheus, served as the custom metrics API
type: application
version: 0.1.0
appVersion: "v0.12.0"
kubeVersion: ">=1.31.0-0"
