# yaml-language-server: $schema=cluster.schema.json
apiVersion: gitops-gen/v1
kind: ClusterConfig
name: prod-eu
kubernetesVersion: v1.34.3
provider:
  name: aws
  region: eu-west-1
gitops:
  engine: flux
  repoURL: ssh://git@git.example.com/platform/prod-eu.git
  secretRef: prod-eu-deploy-key
network:
  pods: 192.168.0.0/16
  services: 10.128.0.0/12
  cni: calico
nodeDefaults:
  machine:
    instanceType: m6i.large
nodes:
  - role: control-plane
    replicas: 3
  - name: general
    role: worker
    replicas: 5
    zones: [eu-west-1a, eu-west-1b, eu-west-1c]
    labels:
      example.com/tier: general
  - name: gpu
    role: worker
    autoscale: {min: 2, max: 7}
    zones: [eu-west-1a, eu-west-1b]
    machine:
      instanceType: g5.xlarge
    taints:
      - example.com/gpu=true:NoSchedule
  - name: old
    role: worker
    enabled: false
telemetry:
  metrics:
    temperature:
      query: node_hwmon_temp_celsius
      aggregate: max
  policies:
    cool:
      namespace: ml
      dontschedule:
        - temperature > 80
      deschedule:
        allOf:
          - temperature > 90
      scheduleonmetric: lowest temperature
cells:
  inference:
    pools: [gpu]
    namespaces: [ml]
    policy: cool
  vector:
    features:
      cpu: [AVX512F]
overlays:
  - hardened
addons:
  tas:
    delivery: crs
  web:
    chart: web
    repo: https://charts.example.com
    version: 1.0.0
review:
  ci: none
controlPlane:
  patches:
    - pods
