image:
  repository: registry.k8s.io/prometheus-adapter/prometheus-adapter
  # A tag, or `TAG@sha256:DIGEST`.
  tag: v0.12.0
  pullPolicy: IfNotPresent
imagePullSecrets: []

prometheus:
  url: http://prometheus.monitoring.svc:9090
  # The label that holds the name of the node.
  nodeLabel: instance

# Node metrics by name. The metric is offered while `seriesQuery` finds a series. `metricsQuery` is
# the adapter's query template, and must give one sample for each node.
nodeMetrics:
  # Keep at least one: with no rule the adapter serves no API, which breaks discovery for the whole cluster.
  scrape_up:
    seriesQuery: up{instance!=""}
    metricsQuery: min by (<<.GroupBy>>) (<<.Series>>{<<.LabelMatchers>>})

# Rules in the adapter's own format, such as pod metrics for a HorizontalPodAutoscaler.
extraRules: []

# How soon a new series is noticed.
relistInterval: 30s

# tls.crt and tls.key for prometheus-adapter.NAMESPACE.svc.
tls:
  # A folder on every control-plane node, readable by user 10002. It keeps the adapter on those nodes.
  hostPath: /etc/kubernetes/tas/adapter
  # A Secret to use instead.
  existingSecret: ""

# How kube-apiserver verifies that certificate. With neither of these, it uses its system roots.
apiService:
  # The issuer's certificate, as PEM.
  caCertificate: ""
  # For example cert-manager.io/inject-ca-from.
  annotations: {}

# More than one adds a disruption budget, and spreads them over nodes and zones.
replicas: 1

networkPolicy:
  enabled: false
  # Who may call, such as an ipBlock of the control-plane nodes. Empty allows anyone, on the one port.
  from: []

resources:
  requests:
    cpu: 50m
    memory: 64Mi
  limits:
    memory: 512Mi

priorityClassName: system-cluster-critical
nodeSelector:
  kubernetes.io/os: linux
tolerations:
  - key: node-role.kubernetes.io/control-plane
    operator: Exists
    effect: NoSchedule
