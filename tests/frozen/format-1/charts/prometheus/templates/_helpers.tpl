{{- define "prometheus.labels" -}}
app.kubernetes.io/name: prometheus
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "prometheus.metadata" -}}
name: prometheus
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "prometheus.labels" . | nindent 2 }}
{{- end }}
