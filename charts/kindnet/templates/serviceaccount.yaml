apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "kindnet.metadata" . | nindent 2 }}
