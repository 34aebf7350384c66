apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: gcp-cloud-controller
  namespace: kube-system
  labels:
    {{- include "gcp-cloud-controller.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: gcp-cloud-controller
{{ include "gcp-cloud-controller.subjects" . }}
