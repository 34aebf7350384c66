apiVersion: gitops-gen/v1
kind: ClusterConfig
name: demo
kubernetesVersion: v1.34.3
overlays: [hardened]
provider: {name: docker}
gitops: {engine: none, delivery: helm}

# company.py serves these names, and only its proxy can resolve them.
network:
  proxy: {url: "http://10.77.0.1:3128"}
controlPlane:
  oidc: {issuerURL: "https://login.corp.example", clientID: kubernetes, adminGroups: [platform]}
  encryption:
    secret: {name: company, key: config.yaml}
  backup:
    schedule: "0 0 29 2 *"  # the test starts the job
    s3: {bucket: etcd, endpoint: "https://s3.corp.example", secretRef: s3}
  schedulable: true  # so that a pod has two nodes to choose from
  patches:
    - control-plane/marks.yaml
    - {path: control-plane/etcd.yaml, target: etcd}
    - control-plane/patience.yaml
  # Longer time-outs, for emulation.
  apiServer:
    extraArgs: {etcd-healthcheck-timeout: 30s, etcd-readycheck-timeout: 30s}
  controllerManager:
    extraArgs:
      leader-elect-lease-duration: 120s
      leader-elect-renew-deadline: 100s
      leader-elect-retry-period: 15s
      node-monitor-grace-period: 5m
  scheduler:
    configuration:
      leaderElection: {leaseDuration: 120s, renewDeadline: 100s, retryPeriod: 15s}
  etcd:
    extraArgs: {heartbeat-interval: 1000, election-timeout: 10000}
nodeDefaults:
  healthCheck: {startupTimeout: 2h, notReadyTimeout: 2h}
  kubeletArgs: {housekeeping-interval: 60s}
  trustedCAs:
    - secret: {name: company, key: ca.crt}
  registryMirrors: {registry.example.com: "https://mirror.corp.example/v2/project"}

nodes:
  - role: control-plane
    replicas: 1
  - name: general
    role: worker
    replicas: 1
    labels: {example.com/team: payments, node-role.kubernetes.io/general: ""}
    taints: ["example.com/batch=yes:PreferNoSchedule"]
    kubeletArgs: {max-pods: 77}
    kubelet: {systemReserved: {cpu: 0.1, memory: 64Mi}}
    ntp: [10.77.0.1]
    files:
      # cloud-init passes its data through Jinja and YAML, and both must leave this text alone.
      - path: /etc/example/text
        content: "{{ not_jinja }} {% neither %} $HOME `id` 'a' \"b\" \\n é: # \ttab  \n\n  last line"
        owner: daemon:daemon
        permissions: "0640"
    preKubeadmCommands:
      - 'echo "before: $(ls /etc/kubernetes | grep -c kubelet.conf)" >>/var/log/order'
    postKubeadmCommands:
      - 'echo "after: $(ls /etc/kubernetes | grep -c kubelet.conf)" >>/var/log/order'

telemetry:
  metrics:
    health_metric: {query: node_health_metric, default: 0}
  policies:
    healthy:
      dontschedule: [health_metric > 0]
      scheduleonmetric: lowest health_metric
