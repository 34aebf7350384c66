{{- if .Values.networkPolicy.enabled }}
{{- /* The caller, kube-apiserver, is on the host network, which no pod selector can name. */}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "prometheus-adapter.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: prometheus-adapter
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: 6443
          protocol: TCP
      {{- with .Values.networkPolicy.from }}
      from:
        {{- toYaml . | nindent 8 }}
      {{- end }}
{{- end }}
