apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "node-exporter.metadata" . | nindent 2 }}
automountServiceAccountToken: false
