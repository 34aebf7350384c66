{{- with .Values.textFiles }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "node-exporter.metadata" $ | nindent 2 }}
data:
  {{- /* A file whose last line has no line break is dropped whole. */}}
  {{- range $name, $text := . }}
  {{ printf "%s.prom" $name | quote }}: {{ printf "%s\n" (trim $text) | toJson }}
  {{- end }}
{{- end }}
