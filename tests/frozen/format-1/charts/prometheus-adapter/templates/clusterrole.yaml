apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: prometheus-adapter
  labels:
    {{- include "prometheus-adapter.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [nodes{{ if .Values.extraRules }}, namespaces, pods, services{{ end }}]
    verbs: [list]
  - apiGroups: [authentication.k8s.io]
    resources: [tokenreviews]
    verbs: [create]
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
