image:
  repository: docker.io/intel/telemetry-aware-scheduling
  # A tag, or `TAG@sha256:DIGEST`.
  tag: 0.7.0
  pullPolicy: IfNotPresent
imagePullSecrets: []

# The node metrics that policies use. TAS may read these and no others.
metrics: []

# Let TAS label nodes, which the `deschedule` and `labeling` strategies need.
labelNodes: true

# How often metrics are read and nodes are labelled.
syncPeriodSeconds: 5
logLevel: 1

# tls.crt and tls.key for tas-service.NAMESPACE.svc, and ca.crt to verify the scheduler.
tls:
  # A folder on every control-plane node, readable by user 10001. It keeps TAS on those nodes.
  hostPath: /etc/kubernetes/tas/server
  # A Secret to use instead.
  existingSecret: ""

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
