# Single sign-on, an audit log, encryption at rest and backups, in a company's own network.
apiVersion: gitops-gen/v1
kind: ClusterConfig
name: prod
kubernetesVersion: v1.34.3
overlays: [hardened]
provider:
  name: aws
  region: eu-west-1
  vpc: vpc-0123456789abcdef0
  nodeCIDR: 10.40.0.0/16
  subnets: [subnet-0000000000000000a, subnet-0000000000000000b, subnet-0000000000000000c]
  loadBalancer: internal
  tags: {cluster: "${gitops-gen:name}"}
gitops:
  engine: flux
  repoURL: https://git.example.com/platform/prod.git
network:
  proxy:
    url: http://proxy.example.com:3128
    noProxy: [.example.com]
controlPlane:
  certSANs: ["api.${gitops-gen:name}.example.com"]
  oidc:
    issuerURL: https://login.example.com
    clientID: kubernetes
    adminGroups: [platform]
    roles:
      view: [developers]
  encryption:
    secret: {name: encryption-1, key: config.yaml}
  backup:
    s3: {bucket: etcd-snapshots, secretRef: etcd-backup}
nodeDefaults:
  machine:
    instanceType: m6i.large
    images:
      v1.34.3: ami-00000000000001343
      v1.35.2: ami-00000000000001352
  ntp: [ntp.example.com]
  trustedCAs:
    - secret: {name: company-ca, key: ca.crt}
  registryMirrors:
    docker.io: https://harbor.example.com/v2/dockerhub
  users:
    - name: ops
      sudo: true
      sshKeys: ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA replace-me"]
  kubelet:
    systemReserved: {cpu: 200m, memory: 512Mi}
nodes:
  - role: control-plane
    replicas: 3
  - name: general
    role: worker
    replicas: 6
    zones: [eu-west-1a, eu-west-1b, eu-west-1c]
    machine:
      dataDisks:
        - {name: containerd, sizeGiB: 100, mountPath: /var/lib/containerd}
    rollout: {maxSurge: 2, drainTimeout: 10m}
