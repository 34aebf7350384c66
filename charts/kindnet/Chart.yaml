apiVersion: v2
name: kindnet
description: A pod network for nodes that share one layer 2 network
type: application
version: 0.1.0
appVersion: "v20250214-acbabc1a"
kubeVersion: ">=1.31.0-0"
