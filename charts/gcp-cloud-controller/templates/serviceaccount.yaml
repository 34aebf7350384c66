apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "gcp-cloud-controller.metadata" . | nindent 2 }}
