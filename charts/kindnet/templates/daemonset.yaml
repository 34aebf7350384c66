apiVersion: apps/v1
kind: DaemonSet
metadata:
  {{- include "kindnet.metadata" . | nindent 2 }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: kindnet
  template:
    metadata:
      labels:
        {{- include "kindnet.labels" . | nindent 8 }}
    spec:
      serviceAccountName: kindnet
      priorityClassName: system-node-critical
      hostNetwork: true
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
        - operator: Exists
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      securityContext:
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: kindnet
          image: {{ printf "%s:%s" .Values.image.repository .Values.image.tag | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          env:
            - name: POD_SUBNET
              value: {{ join "," .Values.podSubnets | quote }}
            - name: HOST_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.hostIP
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            {{- /* On first use the image relinks its iptables commands to the backend that the host uses. */}}
            readOnlyRootFilesystem: false
            capabilities:
              drop: [ALL]
              add: [NET_ADMIN, NET_RAW]
          volumeMounts:
            - name: cni-config
              mountPath: /etc/cni/net.d
            - name: iptables-lock
              mountPath: /run/xtables.lock
            - name: kernel-modules
              mountPath: /lib/modules
              readOnly: true
      volumes:
        - name: cni-config
          hostPath:
            path: /etc/cni/net.d
            type: DirectoryOrCreate
        - name: iptables-lock
          hostPath:
            path: /run/xtables.lock
            type: FileOrCreate
        - name: kernel-modules
          hostPath:
            path: /lib/modules
