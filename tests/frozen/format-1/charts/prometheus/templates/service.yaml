apiVersion: v1
kind: Service
metadata:
  {{- include "prometheus.metadata" . | nindent 2 }}
spec:
  selector:
    app.kubernetes.io/name: prometheus
  {{- if gt (int .Values.replicas) 1 }}
  {{- /* Replicas hold slightly different samples, so a client stays with one. */}}
  sessionAffinity: ClientIP
  {{- end }}
  ports:
    - name: http
      port: 9090
      targetPort: http
      protocol: TCP
