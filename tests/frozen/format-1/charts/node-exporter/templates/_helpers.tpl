{{- define "node-exporter.labels" -}}
app.kubernetes.io/name: node-exporter
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "node-exporter.metadata" -}}
name: node-exporter
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "node-exporter.labels" . | nindent 2 }}
{{- end }}
