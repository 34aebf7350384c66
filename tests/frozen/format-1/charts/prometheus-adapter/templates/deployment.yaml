apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "prometheus-adapter.metadata" . | nindent 2 }}
spec:
  replicas: {{ int .Values.replicas }}
  selector:
    matchLabels:
      app.kubernetes.io/name: prometheus-adapter
  template:
    metadata:
      labels:
        {{- include "prometheus-adapter.labels" . | nindent 8 }}
      annotations:
        checksum/config: {{ include "prometheus-adapter.config" . | sha256sum | quote }}
    spec:
      serviceAccountName: prometheus-adapter
      priorityClassName: {{ .Values.priorityClassName | quote }}
      nodeSelector:
        {{- toYaml .Values.nodeSelector | nindent 8 }}
      tolerations:
        {{- toYaml .Values.tolerations | nindent 8 }}
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- if or (not .Values.tls.existingSecret) (gt (int .Values.replicas) 1) }}
      affinity:
        {{- if not .Values.tls.existingSecret }}
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - key: node-role.kubernetes.io/control-plane
                    operator: Exists
        {{- end }}
        {{- if gt (int .Values.replicas) 1 }}
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
            - weight: 100
              podAffinityTerm:
                topologyKey: {{ . }}
                labelSelector:
                  matchLabels:
                    app.kubernetes.io/name: prometheus-adapter
            {{- end }}
        {{- end }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10002
        runAsGroup: 10002
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: prometheus-adapter
          image: {{ printf "%s:%s" .Values.image.repository .Values.image.tag | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - --config=/config/config.yaml
            - {{ printf "--prometheus-url=%s" .Values.prometheus.url | quote }}
            {{- /* A query names every node, which is too long for a URL in a large cluster. */}}
            - --prometheus-verb=POST
            - --metrics-relist-interval={{ .Values.relistInterval }}
            - --metrics-max-age=10m
            - --secure-port=6443
            - --tls-cert-file=/tls/tls.crt
            - --tls-private-key-file=/tls/tls.key
            - --tls-min-version=VersionTLS13
          ports:
            - name: https
              containerPort: 6443
              protocol: TCP
          startupProbe:
            httpGet:
              scheme: HTTPS
              path: /livez
              port: https
            periodSeconds: 5
            failureThreshold: 36
          readinessProbe:
            httpGet:
              scheme: HTTPS
              path: /readyz
              port: https
            timeoutSeconds: 5
          livenessProbe:
            httpGet:
              scheme: HTTPS
              path: /livez
              port: https
            timeoutSeconds: 5
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: config
              mountPath: /config
              readOnly: true
            - name: tls
              mountPath: /tls
              readOnly: true
      volumes:
        - name: config
          configMap:
            name: prometheus-adapter
        - name: tls
          {{- if .Values.tls.existingSecret }}
          secret:
            secretName: {{ .Values.tls.existingSecret | quote }}
          {{- else }}
          hostPath:
            path: {{ .Values.tls.hostPath | quote }}
            type: Directory
          {{- end }}
