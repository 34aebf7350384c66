apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: tas
  labels:
    {{- include "tas.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: tas
subjects:
  - kind: ServiceAccount
    name: tas
    namespace: {{ .Release.Namespace | quote }}
