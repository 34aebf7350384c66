apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "gcp-cloud-controller.metadata" . | nindent 2 }}
data:
  cloud.conf: |
    {{- include "gcp-cloud-controller.config" . | nindent 4 }}
