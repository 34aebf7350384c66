apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "tas.metadata" . | nindent 2 }}
spec:
  {{- /* TAS elects no leader, so a second replica would fight over node labels. */}}
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: tas
  template:
    metadata:
      labels:
        {{- include "tas.labels" . | nindent 8 }}
    spec:
      serviceAccountName: tas
      priorityClassName: {{ .Values.priorityClassName | quote }}
      nodeSelector:
        {{- toYaml .Values.nodeSelector | nindent 8 }}
      tolerations:
        {{- toYaml .Values.tolerations | nindent 8 }}
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- if not .Values.tls.existingSecret }}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - key: node-role.kubernetes.io/control-plane
                    operator: Exists
      {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: tas
          image: {{ printf "%s:%s" .Values.image.repository .Values.image.tag | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - --port=9001
            - --cert=/tls/tls.crt
            - --key=/tls/tls.key
            - --cacert=/tls/ca.crt
            - --syncPeriod={{ int .Values.syncPeriodSeconds }}s
            - --v={{ int .Values.logLevel }}
          ports:
            - name: https
              containerPort: 9001
              protocol: TCP
          {{- /* There is no health endpoint. TAS listens at once, but passes every node until it has read the metrics. */}}
          readinessProbe:
            tcpSocket:
              port: https
            initialDelaySeconds: {{ mul 2 .Values.syncPeriodSeconds }}
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: tls
              mountPath: /tls
              readOnly: true
      volumes:
        - name: tls
          {{- if .Values.tls.existingSecret }}
          secret:
            secretName: {{ .Values.tls.existingSecret | quote }}
          {{- else }}
          hostPath:
            path: {{ .Values.tls.hostPath | quote }}
            type: Directory
          {{- end }}
