apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "prometheus-adapter.metadata" . | nindent 2 }}
