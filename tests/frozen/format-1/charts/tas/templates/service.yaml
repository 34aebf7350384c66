apiVersion: v1
kind: Service
metadata:
  name: tas-service
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "tas.labels" . | nindent 4 }}
spec:
  selector:
    app.kubernetes.io/name: tas
  ports:
    - name: https
      port: 9001
      targetPort: https
      protocol: TCP
