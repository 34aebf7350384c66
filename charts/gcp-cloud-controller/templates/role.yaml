{{- /* Wherever it runs, it keeps its lease and the cluster's ID in kube-system. */ -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: gcp-cloud-controller
  namespace: kube-system
  labels:
    {{- include "gcp-cloud-controller.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [create]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [extension-apiserver-authentication, ingress-uid]
    verbs: [get, list, watch]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [cloud-controller-manager]
    verbs: [get, update]
