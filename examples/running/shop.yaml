# The Cluster API objects of a cluster that already runs, for: gitops-gen import running/shop.yaml
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: shop, namespace: fleet, labels: {team: retail}}
spec:
  clusterNetwork:
    pods: {cidrBlocks: [10.64.0.0/16]}
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: shop-masters}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DevCluster, name: shop}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevCluster
metadata: {name: shop, namespace: fleet}
spec:
  backend:
    docker:
      loadBalancer: {imageTag: one}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata: {name: shop-masters, namespace: fleet}
spec:
  replicas: 1
  version: v1.33.4
  machineTemplate:
    spec:
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DevMachineTemplate, name: shop-masters}
  kubeadmConfigSpec:
    clusterConfiguration:
      apiServer:
        extraArgs: [{name: profiling, value: "false"}, {name: event-ttl, value: 2h}]
    preKubeadmCommands: ['echo "${HOSTNAME}" >/etc/name']
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevMachineTemplate
metadata: {name: shop-masters, namespace: fleet}
spec: {template: {spec: {backend: {docker: {customImage: example.com/node:large}}}}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata: {name: shop-web, namespace: fleet}
spec:
  clusterName: shop
  replicas: 2
  selector: {matchLabels: {pool: web}}
  template:
    metadata: {labels: {pool: web}}
    spec:
      clusterName: shop
      version: v1.33.4
      deletion: {nodeDrainTimeoutSeconds: 90}
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: shop-web}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DevMachineTemplate, name: shop-web}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevMachineTemplate
metadata: {name: shop-web, namespace: fleet}
spec: {template: {spec: {backend: {docker: {customImage: example.com/node:small}}}}}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata: {name: shop-web, namespace: fleet}
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          kubeletExtraArgs: [{name: max-pods, value: "50"}, {name: event-qps, value: "5"}]
