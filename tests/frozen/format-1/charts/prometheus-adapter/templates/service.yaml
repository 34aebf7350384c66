apiVersion: v1
kind: Service
metadata:
  {{- include "prometheus-adapter.metadata" . | nindent 2 }}
spec:
  selector:
    app.kubernetes.io/name: prometheus-adapter
  ports:
    - name: https
      port: 443
      targetPort: https
      protocol: TCP
