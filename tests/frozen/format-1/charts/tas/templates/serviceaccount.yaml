apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "tas.metadata" . | nindent 2 }}
