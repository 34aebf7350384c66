apiVersion: v2
name: node-exporter
description: Hardware and kernel metrics from every node
type: application
version: 0.1.0
appVersion: "v1.12.1"
kubeVersion: ">=1.31.0-0"
