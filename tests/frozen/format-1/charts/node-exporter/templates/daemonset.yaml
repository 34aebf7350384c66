apiVersion: apps/v1
kind: DaemonSet
metadata:
  {{- include "node-exporter.metadata" . | nindent 2 }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: node-exporter
  updateStrategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 10%
  template:
    metadata:
      labels:
        {{- include "node-exporter.labels" . | nindent 8 }}
      {{- with .Values.textFiles }}
      annotations:
        checksum/config: {{ toJson . | sha256sum | quote }}
      {{- end }}
    spec:
      serviceAccountName: node-exporter
      priorityClassName: {{ .Values.priorityClassName | quote }}
      hostNetwork: true
      nodeSelector:
        {{- toYaml .Values.nodeSelector | nindent 8 }}
      tolerations:
        {{- toYaml .Values.tolerations | nindent 8 }}
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      securityContext:
        runAsNonRoot: {{ not .Values.runAsRoot }}
        runAsUser: {{ ternary 0 65534 .Values.runAsRoot }}
        runAsGroup: 65534
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: node-exporter
          image: {{ printf "%s:%s" .Values.image.repository .Values.image.tag | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - --web.listen-address=[$(HOST_IP)]:{{ int .Values.port }}
            - --path.rootfs=/host
            - --path.procfs=/host/proc
            - --path.sysfs=/host/sys
            - --path.udev.data=/host/run/udev/data
            - --collector.filesystem.mount-points-exclude=^/(dev|proc|sys|run|var/lib/(kubelet|containerd)/.+)($|/)
            - --collector.textfile.directory=/textfile/node
            {{- if .Values.textFiles }}
            - --collector.textfile.directory=/textfile/cluster
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ toJson . }}
            {{- end }}
          env:
            - name: HOST_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.hostIP
          ports:
            - name: metrics
              containerPort: {{ int .Values.port }}
              protocol: TCP
          readinessProbe:
            httpGet:
              path: /
              port: metrics
          livenessProbe:
            httpGet:
              path: /
              port: metrics
            timeoutSeconds: 5
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: host
              mountPath: /host
              mountPropagation: HostToContainer
              readOnly: true
            - name: node-text-files
              mountPath: /textfile/node
              readOnly: true
            {{- if .Values.textFiles }}
            - name: cluster-text-files
              mountPath: /textfile/cluster
              readOnly: true
            {{- end }}
      volumes:
        - name: host
          hostPath:
            path: /
        - name: node-text-files
          hostPath:
            path: {{ .Values.textFileDirectory | quote }}
            type: DirectoryOrCreate
        {{- if .Values.textFiles }}
        - name: cluster-text-files
          configMap:
            name: node-exporter
        {{- end }}
