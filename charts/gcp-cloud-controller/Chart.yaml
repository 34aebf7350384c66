apiVersion: v2
name: gcp-cloud-controller
description: The cloud controller manager for Compute Engine, for clusters whose CNI routes pods itself
type: application
version: 0.1.0
appVersion: "v36.0.7"
kubeVersion: ">=1.31.0-0"
