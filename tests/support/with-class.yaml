apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata: {name: shop, namespace: fleet}
spec:
  topology:
    class: standard
    version: v1.33.4
    controlPlane: {replicas: 3}
    workers:
      machineDeployments:
        - {class: worker, name: web, replicas: 2}
        - class: worker
          name: batch
          metadata:
            annotations:
              cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "1"
              cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "9"
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: ClusterClass
metadata: {name: standard, namespace: fleet}
spec:
  infrastructure:
    ref: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: ShedClusterTemplate, name: standard}
  controlPlane:
    ref: {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KubeadmControlPlaneTemplate, name: standard}
    machineInfrastructure:
      ref: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: ShedMachineTemplate, name: large}
  workers:
    machineDeployments:
      - class: worker
        template:
          bootstrap:
            ref: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KubeadmConfigTemplate, name: standard}
          infrastructure:
            ref: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: ShedMachineTemplate, name: small}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: ShedClusterTemplate
metadata: {name: standard, namespace: fleet}
spec: {template: {spec: {identityRef: {name: shed-login}}}}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlaneTemplate
metadata: {name: standard, namespace: fleet}
spec:
  template:
    spec:
      kubeadmConfigSpec:
        clusterConfiguration:
          apiServer:
            extraArgs: {profiling: "false"}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: ShedMachineTemplate
metadata: {name: large, namespace: fleet}
spec: {template: {spec: {size: large}}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: ShedMachineTemplate
metadata: {name: small, namespace: fleet}
spec: {template: {spec: {size: small}}}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfigTemplate
metadata: {name: standard, namespace: fleet}
spec: {template: {spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {max-pods: "50"}}}}}}
