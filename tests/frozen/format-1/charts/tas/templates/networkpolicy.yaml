{{- if .Values.networkPolicy.enabled }}
{{- /* The caller, kube-scheduler, is on the host network, which no pod selector can name. */}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "tas.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: tas
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: 9001
          protocol: TCP
      {{- with .Values.networkPolicy.from }}
      from:
        {{- toYaml . | nindent 8 }}
      {{- end }}
{{- end }}
