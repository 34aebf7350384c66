image:
  repository: quay.io/prometheus/node-exporter
  # A tag, or `TAG@sha256:DIGEST`.
  tag: v1.12.1
  pullPolicy: IfNotPresent
imagePullSecrets: []

# The port on each node's own address.
port: 9100

# The folder on each node whose *.prom files are published as metrics.
textFileDirectory: /var/lib/node-exporter/textfile
# More such files, the same on every node: NAME (without .prom) to content.
textFiles: {}

# Linux shows the CPU's energy counters (RAPL) to root alone. Root can also read the node's private keys.
runAsRoot: false

extraArgs: []

resources:
  requests:
    cpu: 20m
    memory: 32Mi
  limits:
    memory: 128Mi

priorityClassName: system-node-critical
nodeSelector:
  kubernetes.io/os: linux
tolerations:
  - operator: Exists
