{{- range $version, $priority := dict "v1beta1" 100 "v1beta2" 200 }}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  name: {{ $version }}.custom.metrics.k8s.io
  labels:
    {{- include "prometheus-adapter.labels" $ | nindent 4 }}
  {{- with $.Values.apiService.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  group: custom.metrics.k8s.io
  version: {{ $version }}
  groupPriorityMinimum: 100
  versionPriority: {{ $priority }}
  service:
    name: prometheus-adapter
    namespace: {{ $.Release.Namespace | quote }}
    port: 443
  {{- with $.Values.apiService.caCertificate }}
  caBundle: {{ b64enc . | quote }}
  {{- end }}
{{- end }}
