apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "prometheus-adapter.metadata" . | nindent 2 }}
data:
  config.yaml: |
    {{- include "prometheus-adapter.config" . | nindent 4 }}
