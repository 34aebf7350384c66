apiVersion: apps/v1
kind: DaemonSet
metadata:
  {{- include "gcp-cloud-controller.metadata" . | nindent 2 }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: gcp-cloud-controller
  template:
    metadata:
      labels:
        {{- include "gcp-cloud-controller.labels" . | nindent 8 }}
      annotations:
        checksum/config: {{ include "gcp-cloud-controller.config" . | sha256sum | quote }}
    spec:
      serviceAccountName: gcp-cloud-controller
      priorityClassName: system-node-critical
      {{- /* It starts before the CNI and the cluster's DNS, on a node that is not ready. */}}
      hostNetwork: true
      dnsPolicy: Default
      nodeSelector:
        node-role.kubernetes.io/control-plane: ""
      tolerations:
        - operator: Exists
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: cloud-controller-manager
          image: {{ printf "%s:%s" .Values.image.repository .Values.image.tag | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [/cloud-controller-manager]
          args:
            - --cloud-provider=gce
            - --cloud-config=/etc/gce/cloud.conf
            - {{ printf "--cluster-name=%s" .Values.clusterName | quote }}
            {{- /* Its address allocator fails to start unless it is to allocate, so it is left out. */}}
            - --controllers=cloud-node,cloud-node-lifecycle,service
            - --configure-cloud-routes=false
            - --bind-address=127.0.0.1
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          livenessProbe:
            httpGet:
              host: 127.0.0.1
              port: 10258
              path: /healthz
              scheme: HTTPS
            initialDelaySeconds: 30
            timeoutSeconds: 15
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: config
              mountPath: /etc/gce
              readOnly: true
      volumes:
        - name: config
          configMap:
            name: gcp-cloud-controller
