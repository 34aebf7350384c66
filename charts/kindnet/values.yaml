image:
  repository: docker.io/kindest/kindnetd
  # A tag, or `TAG@sha256:DIGEST`.
  tag: v20250214-acbabc1a
  pullPolicy: IfNotPresent
imagePullSecrets: []

# The cluster's pod CIDRs: one, or one of each IP family.
podSubnets:
  - 192.168.0.0/16

resources:
  requests:
    cpu: 100m
    memory: 50Mi
  limits:
    memory: 256Mi
