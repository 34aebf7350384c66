{{- define "kindnet.labels" -}}
app.kubernetes.io/name: kindnet
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "kindnet.metadata" -}}
name: kindnet
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "kindnet.labels" . | nindent 2 }}
{{- end }}
