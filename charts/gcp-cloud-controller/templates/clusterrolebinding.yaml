apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: gcp-cloud-controller
  labels:
    {{- include "gcp-cloud-controller.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gcp-cloud-controller
{{ include "gcp-cloud-controller.subjects" . }}
