image:
  repository: quay.io/prometheus/prometheus
  # A tag, or `TAG@sha256:DIGEST`.
  tag: v3.14.0
  pullPolicy: IfNotPresent
imagePullSecrets: []

scrapeIntervalSeconds: 15

nodeExporter:
  enabled: true
  port: 9100

# More exporters, by job name. Their `instance` label is the name of the node.
#   gpu:
#     port: 9400
#     path: /metrics
#     namespace: gpu-operator     # scrape the pods of this namespace; without it, the nodes themselves
#     selector: {app: exporter}   # labels of those pods or nodes
scrapeJobs: {}

# Entries of scrape_configs, in Prometheus's own format.
extraScrapeConfigs: []

# Programs with no metrics to scrape: app.kubernetes.io/name to namespace.
# `up{job="NAME-ready"}` has one series for each of their pods that is ready.
readinessJobs: {}

# Alerting rules by name, each with `expr` and optionally `for`, `labels` and `annotations`.
alerts: {}
# Where to send alerts, each as HOST:PORT.
alertmanagers: []

retention: 2d
# Such as 8GB. Empty sets no limit.
retentionSize: ""

# Without storage, history is lost when the pod moves. With it, Prometheus is a StatefulSet.
storage:
  enabled: false
  size: 10Gi
  # Empty takes the cluster's default.
  className: ""

# More than one adds a disruption budget, and spreads them over nodes and zones. Each scrapes everything.
replicas: 1

networkPolicy:
  enabled: false
  # Who may query. The API has no authentication of its own.
  from:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: custom-metrics

resources:
  requests:
    cpu: 100m
    memory: 256Mi
  limits:
    memory: 2Gi

priorityClassName: ""
nodeSelector:
  kubernetes.io/os: linux
# It prefers workers, and falls back on the control plane.
tolerations:
  - key: node-role.kubernetes.io/control-plane
    operator: Exists
    effect: NoSchedule
