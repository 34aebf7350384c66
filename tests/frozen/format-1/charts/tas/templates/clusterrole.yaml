apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: tas
  labels:
    {{- include "tas.labels" . | nindent 4 }}
rules:
  - apiGroups: [telemetry.intel.com]
    resources: [taspolicies]
    verbs: [list, watch]
  {{- with .Values.metrics }}
  - apiGroups: [custom.metrics.k8s.io]
    resources:
      {{- range . }}
      - {{ printf "nodes/%s" . | quote }}
      {{- end }}
    verbs: [get]
  {{- end }}
  {{- if .Values.labelNodes }}
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, patch]
  {{- end }}
