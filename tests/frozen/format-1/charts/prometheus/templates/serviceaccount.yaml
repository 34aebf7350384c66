apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "prometheus.metadata" . | nindent 2 }}
