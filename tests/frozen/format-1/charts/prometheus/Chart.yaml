apiVersion: v2
name: prometheus
description: A small Prometheus that labels every sample with the name of its node
type: application
version: 0.1.0
appVersion: "v3.14.0"
kubeVersion: ">=1.31.0-0"
