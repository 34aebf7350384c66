{{- define "gcp-cloud-controller.labels" -}}
app.kubernetes.io/name: gcp-cloud-controller
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "gcp-cloud-controller.metadata" -}}
name: gcp-cloud-controller
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "gcp-cloud-controller.labels" . | nindent 2 }}
{{- end }}

{{- define "gcp-cloud-controller.subjects" -}}
subjects:
  - kind: ServiceAccount
    name: gcp-cloud-controller
    namespace: {{ .Release.Namespace | quote }}
{{- end }}

{{- define "gcp-cloud-controller.config" -}}
[global]
multizone = true
{{- $settings := dict "project-id" .Values.project "network-name" .Values.network "subnetwork-name" .Values.subnet "node-tags" .Values.nodeTag }}
{{- range $key, $value := $settings }}
{{- if $value }}
{{ $key }} = {{ quote $value }}
{{- end }}
{{- end }}
{{- end }}
