apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "prometheus.metadata" . | nindent 2 }}
data:
  prometheus.yml: |
    {{- include "prometheus.config" . | nindent 4 }}
  alerts.yml: |
    {{- include "prometheus.alerts" . | nindent 4 }}
