{{- /* Lets the adapter read the CA that signs kube-apiserver's proxy certificate. */}}
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: prometheus-adapter
  namespace: kube-system
  labels:
    {{- include "prometheus-adapter.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: extension-apiserver-authentication-reader
subjects:
  - kind: ServiceAccount
    name: prometheus-adapter
    namespace: {{ .Release.Namespace | quote }}
