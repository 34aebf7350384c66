{{- define "prometheus-adapter.labels" -}}
app.kubernetes.io/name: prometheus-adapter
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "prometheus-adapter.metadata" -}}
name: prometheus-adapter
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "prometheus-adapter.labels" . | nindent 2 }}
{{- end }}

{{- define "prometheus-adapter.config" -}}
rules:
{{- range $name, $metric := .Values.nodeMetrics }}
- name:
    as: {{ quote $name }}
  seriesQuery: {{ toRawJson $metric.seriesQuery }}
  metricsQuery: {{ toRawJson $metric.metricsQuery }}
  resources:
    overrides:
      {{ if eq $.Values.prometheus.nodeLabel "instance" }}instance{{ else }}{{ quote $.Values.prometheus.nodeLabel }}{{ end }}:
        resource: node
{{- end }}
{{- with .Values.extraRules }}
{{ toYaml . }}
{{- end }}
{{- end }}
