{{- define "tas.labels" -}}
app.kubernetes.io/name: tas
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "tas.metadata" -}}
name: tas
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "tas.labels" . | nindent 2 }}
{{- end }}

{{- /* The schema of one strategy, given the most rules that TAS reads from it, if there is a limit. */}}
{{- define "tas.strategy" -}}
type: object
required: [rules]
properties:
  policyName:
    type: string
    description: TAS overwrites this with the name of the policy.
  logicalOperator:
    type: string
    enum: [anyOf, allOf]
    description: Whether one rule must hold, which is the default, or all of them.
  rules:
    type: array
    {{- with . }}
    maxItems: {{ . }}
    {{- end }}
    items:
      type: object
      required: [metricname, operator]
      properties:
        metricname:
          type: string
          pattern: ^[-\w]+$
          description: A node metric of the custom metrics API.
        operator:
          type: string
          enum: [LessThan, GreaterThan, Equals]
        target:
          type: integer
          format: int64
          description: What the metric is compared with. Absent means 0.
        labels:
          type: array
          description: For labeling, the labels of a node where the rule holds, each as KEY=VALUE.
          items:
            type: string
            pattern: ^[^=/]+=[^=]*$
{{- end }}
