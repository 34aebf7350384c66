apiVersion: v2
name: tas
description: Telemetry Aware Scheduling, a kube-scheduler extender, and its TASPolicy API
type: application
version: 0.1.0
appVersion: "0.7.0"
kubeVersion: ">=1.31.0-0"
