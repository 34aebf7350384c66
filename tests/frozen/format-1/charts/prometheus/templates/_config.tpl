{{- /* One scrape job, from a dictionary of `name` and `job`. */}}
{{- define "prometheus.job" -}}
{{- $role := ternary "pod" "node" (not (empty .job.namespace)) }}
- job_name: {{ quote .name }}
  metrics_path: {{ .job.path | default "/metrics" | toRawJson }}
  kubernetes_sd_configs:
  - role: {{ $role }}
    {{- with .job.namespace }}
    namespaces:
      names: [{{ quote . }}]
    {{- end }}
    {{- with .job.selector }}
    {{- $terms := list }}
    {{- range $label, $value := . }}
    {{- $terms = append $terms (printf "%s=%s" $label $value) }}
    {{- end }}
    selectors:
    - role: {{ $role }}
      label: {{ join "," $terms | quote }}
    {{- end }}
  relabel_configs:
  {{- if .job.namespace }}
  - source_labels: [__meta_kubernetes_pod_phase]
    regex: Running
    action: keep
  - source_labels: [__meta_kubernetes_pod_ip]
    target_label: __address__
    replacement: '${1}:{{ int .job.port }}'
  - source_labels: [__meta_kubernetes_pod_ip]
    regex: (.*:.*)
    target_label: __address__
    replacement: '[${1}]:{{ int .job.port }}'
  - source_labels: [__meta_kubernetes_pod_node_name]
    target_label: instance
  - source_labels: [__meta_kubernetes_pod_name]
    target_label: pod
  {{- else }}
  - source_labels: [__address__]
    regex: (.+):\d+
    target_label: __address__
    replacement: '${1}:{{ int .job.port }}'
  {{- end }}
{{- end }}

{{- define "prometheus.config" -}}
global:
  scrape_interval: {{ int .Values.scrapeIntervalSeconds }}s
  evaluation_interval: {{ int .Values.scrapeIntervalSeconds }}s
rule_files:
- alerts.yml
{{- with .Values.alertmanagers }}
alerting:
  alertmanagers:
  - static_configs:
    - targets: {{ toJson . }}
{{- end }}
scrape_configs:
{{- if .Values.nodeExporter.enabled }}
{{- include "prometheus.job" (dict "name" "node-exporter" "job" .Values.nodeExporter) }}
{{- end }}
{{- range $name, $job := .Values.scrapeJobs }}
{{- include "prometheus.job" (dict "name" $name "job" $job) }}
{{- end }}
{{- /* Each ready pod becomes a target that points back at Prometheus and keeps no samples: only `up` is left. */}}
{{- range $name, $namespace := .Values.readinessJobs }}
- job_name: {{ printf "%s-ready" $name | quote }}
  kubernetes_sd_configs:
  - role: pod
    namespaces:
      names: [{{ quote $namespace }}]
    selectors:
    - role: pod
      label: {{ printf "app.kubernetes.io/name=%s" $name | quote }}
  relabel_configs:
  - source_labels: [__meta_kubernetes_pod_ready]
    regex: "true"
    action: keep
  - source_labels: [__meta_kubernetes_pod_name]
    target_label: instance
  - target_label: __address__
    replacement: 127.0.0.1:9090
  metric_relabel_configs:
  - source_labels: [__name__]
    action: drop
{{- end }}
{{- with .Values.extraScrapeConfigs }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{- define "prometheus.alerts" -}}
groups:
{{- with .Values.alerts }}
- name: alerts
  rules:
  {{- range $name, $rule := . }}
  - alert: {{ quote $name }}
    {{- range $field, $value := $rule }}
    {{ $field }}: {{ toRawJson $value }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}
