apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: prometheus
  labels:
    {{- include "prometheus.labels" . | nindent 4 }}
rules:
  {{- $pods := or .Values.readinessJobs .Values.extraScrapeConfigs }}
  {{- range .Values.scrapeJobs }}
  {{- $pods = or $pods .namespace }}
  {{- end }}
  - apiGroups: [""]
    resources: [nodes{{ if $pods }}, pods{{ end }}]
    verbs: [list, watch]
  {{- if .Values.extraScrapeConfigs }}
  - apiGroups: [""]
    resources: [endpoints, services]
    verbs: [list, watch]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list, watch]
  {{- end }}
