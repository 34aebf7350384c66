apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: demo
  namespace: demo
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/tracking-id: demo-cluster:cluster.x-k8s.io/Cluster:demo/demo
    kustomize.toolkit.fluxcd.io/prune: disabled
    topology.internal.cluster.x-k8s.io/upgrade-step: v1.35.0
  creationTimestamp: "2027-01-01T11:01:41Z"
  finalizers:
  - cluster.cluster.x-k8s.io
  generation: 4
  labels:
    cluster.x-k8s.io/cluster-name: demo
    gitops-gen/cluster: demo
    topology.cluster.x-k8s.io/owned: ""
  resourceVersion: "1056"
  uid: "07b27f43-34a7-4e93-94d8-81671760ae86"
spec:
  clusterNetwork:
    pods:
      cidrBlocks:
      - "192.168.0.0/16"
    serviceDomain: cluster.local
    services:
      cidrBlocks:
      - "10.128.0.0/12"
  controlPlaneEndpoint:
    host: localhost
    port: 15935
  controlPlaneRef:
    kind: KubeadmControlPlane
    name: demo-grg98
    apiGroup: controlplane.cluster.x-k8s.io
  infrastructureRef:
    kind: DevCluster
    name: demo-l2czk
    apiGroup: infrastructure.cluster.x-k8s.io
  topology:
    classRef:
      name: demo
    controlPlane:
      replicas: 1
    version: v1.35.0
    workers:
      machineDeployments:
      - name: general
        class: general
        metadata:
          annotations:
            topology.cluster.x-k8s.io/defer-upgrade: ""
        replicas: 1
status:
  conditions:
  - lastTransitionTime: "2027-01-01T11:02:23Z"
    message: |-
      * TopologyReconciled:
        * Cluster is upgrading to v1.35.0
            * MachineDeployment demo-general-nw2xc upgrade to version v1.35.0 deferred using defer-upgrade or hold-upgrade-sequence annotations
    observedGeneration: 4
    reason: Available
    status: "True"
    type: Available
  - lastTransitionTime: "2027-01-01T11:02:18Z"
    message: ""
    observedGeneration: 4
    reason: ProbeSucceeded
    status: "True"
    type: RemoteConnectionProbe
  - lastTransitionTime: "2027-01-01T11:01:47Z"
    message: ""
    observedGeneration: 4
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-01T11:02:19Z"
    message: ""
    observedGeneration: 3
    reason: Initialized
    status: "True"
    type: ControlPlaneInitialized
  - lastTransitionTime: "2027-01-01T11:02:20Z"
    message: ""
    observedGeneration: 4
    reason: Available
    status: "True"
    type: ControlPlaneAvailable
  - lastTransitionTime: "2027-01-01T11:02:23Z"
    message: ""
    observedGeneration: 4
    reason: Available
    status: "True"
    type: WorkersAvailable
  - lastTransitionTime: "2027-01-01T11:02:36Z"
    message: |-
      Cluster is upgrading to v1.35.0
        * MachineDeployment demo-general-nw2xc upgrade to version v1.35.0 deferred using defer-upgrade or hold-upgrade-sequence annotations
    observedGeneration: 4
    reason: MachineDeploymentsUpgradeDeferred
    status: "False"
    type: TopologyReconciled
  - lastTransitionTime: "2027-01-01T11:02:54Z"
    message: ""
    observedGeneration: 4
    reason: NotRollingOut
    status: "False"
    type: RollingOut
  - lastTransitionTime: "2027-01-01T11:01:47Z"
    message: ""
    observedGeneration: 4
    reason: NotRemediating
    status: "False"
    type: Remediating
  - lastTransitionTime: "2027-01-01T11:02:54Z"
    message: ""
    observedGeneration: 4
    reason: NotScalingDown
    status: "False"
    type: ScalingDown
  - lastTransitionTime: "2027-01-01T11:02:10Z"
    message: ""
    observedGeneration: 4
    reason: NotScalingUp
    status: "False"
    type: ScalingUp
  - lastTransitionTime: "2027-01-01T11:02:54Z"
    message: ""
    observedGeneration: 4
    reason: Ready
    status: "True"
    type: ControlPlaneMachinesReady
  - lastTransitionTime: "2027-01-01T11:02:22Z"
    message: ""
    observedGeneration: 4
    reason: Ready
    status: "True"
    type: WorkerMachinesReady
  - lastTransitionTime: "2027-01-01T11:02:54Z"
    message: ""
    observedGeneration: 4
    reason: UpToDate
    status: "True"
    type: ControlPlaneMachinesUpToDate
  - lastTransitionTime: "2027-01-01T11:01:47Z"
    message: ""
    observedGeneration: 4
    reason: UpToDate
    status: "True"
    type: WorkerMachinesUpToDate
  - lastTransitionTime: "2027-01-01T11:01:46Z"
    message: ""
    observedGeneration: 4
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-01T11:01:47Z"
    message: ""
    observedGeneration: 4
    reason: NotDeleting
    status: "False"
    type: Deleting
  controlPlane:
    availableReplicas: 1
    desiredReplicas: 1
    readyReplicas: 1
    replicas: 1
    upToDateReplicas: 1
    versions:
    - replicas: 1
      version: v1.35.0
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-01T11:02:19Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-01T11:02:19Z"
        status: "True"
        type: ControlPlaneInitialized
      - lastTransitionTime: "2027-01-01T11:02:19Z"
        status: "True"
        type: ControlPlaneReady
      - lastTransitionTime: "2027-01-01T11:01:47Z"
        status: "True"
        type: InfrastructureReady
      - lastTransitionTime: "2027-01-01T11:02:54Z"
        message: |-
          Cluster is upgrading to v1.35.0
            * MachineDeployment demo-general-nw2xc upgrade to version v1.35.0 deferred using defer-upgrade or hold-upgrade-sequence annotations
        reason: MachineDeploymentsUpgradeDeferred
        severity: Info
        status: "False"
        type: TopologyReconciled
  initialization:
    controlPlaneInitialized: true
    infrastructureProvisioned: true
  observedGeneration: 4
  phase: Provisioned
  workers:
    availableReplicas: 1
    desiredReplicas: 1
    readyReplicas: 1
    replicas: 1
    upToDateReplicas: 1
    upgradePlan:
    - version: v1.35.0
    versions:
    - replicas: 1
      version: v1.34.3
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata:
  name: demo
  namespace: demo
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/tracking-id: demo-cluster:cluster.x-k8s.io/ClusterClass:demo/demo
    kustomize.toolkit.fluxcd.io/prune: disabled
  creationTimestamp: "2027-01-01T11:01:43Z"
  generation: 1
  resourceVersion: "659"
  uid: e4eb64ab-386d-46f3-84df-fd5bcb4f266d
spec:
  controlPlane:
    healthCheck:
      checks:
        nodeStartupTimeoutSeconds: 900
        unhealthyNodeConditions:
        - status: Unknown
          timeoutSeconds: 300
          type: Ready
        - status: "False"
          timeoutSeconds: 1800
          type: Ready
      remediation:
        triggerIf:
          unhealthyLessThanOrEqualTo: 1
    machineInfrastructure:
      templateRef:
        apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
        kind: DevMachineTemplate
        name: control-plane-91d69181
    templateRef:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlaneTemplate
      name: control-plane-63fe6ac8
  infrastructure:
    templateRef:
      apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      kind: DevClusterTemplate
      name: cluster-6b8eae53
  patches:
  - name: machine-image
    definitions:
    - jsonPatches:
      - path: /spec/template/spec/backend/docker/customImage
        op: add
        valueFrom:
          variable: machineImage
      selector:
        apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
        kind: DevMachineTemplate
        matchResources:
          controlPlane: true
          machineDeploymentClass:
            names:
            - general
    enabledIf: '{{ if .machineImage }}true{{ end }}'
  - name: node-taints
    definitions:
    - jsonPatches:
      - path: /spec/template/spec/joinConfiguration/nodeRegistration/taints
        op: add
        valueFrom:
          variable: nodeTaints
      selector:
        apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
        kind: KubeadmConfigTemplate
        matchResources:
          machineDeploymentClass:
            names:
            - general
    enabledIf: '{{ if .nodeTaints }}true{{ end }}'
  variables:
  - name: machineImage
    required: false
    schema:
      openAPIV3Schema:
        type: string
  - name: nodeTaints
    required: false
    schema:
      openAPIV3Schema:
        items:
          properties:
            effect:
              type: string
            key:
              type: string
            value:
              type: string
          type: object
        type: array
  workers:
    machineDeployments:
    - class: general
      bootstrap:
        templateRef:
          apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
          kind: KubeadmConfigTemplate
          name: pool-general-fec0ce4e
      healthCheck:
        checks:
          nodeStartupTimeoutSeconds: 900
          unhealthyNodeConditions:
          - status: Unknown
            timeoutSeconds: 300
            type: Ready
          - status: "False"
            timeoutSeconds: 1800
            type: Ready
        remediation:
          maxInFlight: 1
          triggerIf:
            unhealthyLessThanOrEqualTo: 1
      infrastructure:
        templateRef:
          apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
          kind: DevMachineTemplate
          name: pool-general-91d69181
status:
  conditions:
  - lastTransitionTime: "2027-01-01T11:01:45Z"
    message: ""
    observedGeneration: 1
    reason: RefVersionsUpToDate
    status: "True"
    type: RefVersionsUpToDate
  - lastTransitionTime: "2027-01-01T11:01:45Z"
    message: ""
    observedGeneration: 1
    reason: VariablesReady
    status: "True"
    type: VariablesReady
  - lastTransitionTime: "2027-01-01T11:01:43Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-01T11:01:45Z"
        status: "True"
        type: RefVersionsUpToDate
      - lastTransitionTime: "2027-01-01T11:01:45Z"
        status: "True"
        type: VariablesReconciled
  observedGeneration: 1
  variables:
  - name: machineImage
    definitions:
    - from: inline
      required: false
      schema:
        openAPIV3Schema:
          type: string
    definitionsConflict: false
  - name: nodeTaints
    definitions:
    - from: inline
      required: false
      schema:
        openAPIV3Schema:
          items:
            properties:
              effect:
                type: string
              key:
                type: string
              value:
                type: string
            type: object
          type: array
    definitionsConflict: false
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  name: demo-grg98
  namespace: demo
  annotations:
    cluster.x-k8s.io/cloned-from-groupkind: KubeadmControlPlaneTemplate.controlplane.cluster.x-k8s.io
    cluster.x-k8s.io/cloned-from-name: control-plane-63fe6ac8
  creationTimestamp: "2027-01-01T11:01:46Z"
  finalizers:
  - kubeadm.controlplane.cluster.x-k8s.io
  generation: 2
  labels:
    cluster.x-k8s.io/cluster-name: demo
    topology.cluster.x-k8s.io/owned: ""
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: demo
    blockOwnerDeletion: true
    controller: true
    uid: "07b27f43-34a7-4e93-94d8-81671760ae86"
  resourceVersion: "1052"
  uid: "9e8c688b-74f3-4cc6-9b58-ab450c945835"
spec:
  kubeadmConfigSpec:
    clusterConfiguration:
      apiServer:
        certSANs:
        - localhost
        - "127.0.0.1"
        - "0.0.0.0"
        - host.docker.internal
        extraArgs:
        - name: admission-control-config-file
          value: /etc/kubernetes/admission/config.yaml
        - name: tls-cipher-suites
          value: TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256,TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256
        - name: tls-min-version
          value: VersionTLS12
        extraVolumes:
        - name: admission
          hostPath: /etc/kubernetes/admission
          mountPath: /etc/kubernetes/admission
          pathType: Directory
          readOnly: true
      etcd:
        external:
          caFile: /etc/kubernetes/pki/etcd/ca.crt
          certFile: /etc/kubernetes/pki/apiserver-etcd-client.crt
          endpoints:
          - https://etcd.example.com:2379
          keyFile: /etc/kubernetes/pki/apiserver-etcd-client.key
    files:
    - path: /etc/kubernetes/admission/config.yaml
      content: |
        apiVersion: apiserver.config.k8s.io/v1
        kind: AdmissionConfiguration
        plugins:
        - name: PodSecurity
          configuration:
            apiVersion: pod-security.admission.config.k8s.io/v1
            kind: PodSecurityConfiguration
            defaults:
              audit: baseline
              audit-version: latest
              enforce: baseline
              enforce-version: latest
              warn: baseline
              warn-version: latest
            exemptions:
              namespaces:
              - kube-system
      owner: root:root
      permissions: "0644"
    initConfiguration:
      nodeRegistration:
        kubeletExtraArgs:
        - name: eviction-hard
          value: nodefs.available<0%,nodefs.inodesFree<0%,imagefs.available<0%
    joinConfiguration:
      nodeRegistration:
        kubeletExtraArgs:
        - name: eviction-hard
          value: nodefs.available<0%,nodefs.inodesFree<0%,imagefs.available<0%
  machineTemplate:
    metadata:
      labels:
        cluster.x-k8s.io/cluster-name: demo
        topology.cluster.x-k8s.io/owned: ""
    spec:
      infrastructureRef:
        kind: DevMachineTemplate
        name: demo-mk7mx
        apiGroup: infrastructure.cluster.x-k8s.io
  replicas: 1
  rollout:
    before:
      certificatesExpiryDays: 30
    strategy:
      rollingUpdate:
        maxSurge: 1
      type: RollingUpdate
  version: v1.35.0
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2027-01-01T11:02:20Z"
    message: ""
    observedGeneration: 2
    reason: Available
    status: "True"
    type: Available
  - lastTransitionTime: "2027-01-01T11:01:53Z"
    message: ""
    observedGeneration: 2
    reason: Available
    status: "True"
    type: CertificatesAvailable
  - lastTransitionTime: "2027-01-01T11:02:18Z"
    message: ""
    observedGeneration: 2
    reason: Initialized
    status: "True"
    type: Initialized
  - lastTransitionTime: "2027-01-01T11:01:54Z"
    message: Waiting for Cluster control plane to be initialized
    observedGeneration: 1
    reason: InspectionFailed
    status: Unknown
    type: EtcdClusterHealthy
  - lastTransitionTime: "2027-01-01T11:02:53Z"
    message: ""
    observedGeneration: 2
    reason: Healthy
    status: "True"
    type: ControlPlaneComponentsHealthy
  - lastTransitionTime: "2027-01-01T11:02:53Z"
    message: ""
    observedGeneration: 2
    reason: NotRollingOut
    status: "False"
    type: RollingOut
  - lastTransitionTime: "2027-01-01T11:01:54Z"
    message: ""
    observedGeneration: 2
    reason: NotRemediating
    status: "False"
    type: Remediating
  - lastTransitionTime: "2027-01-01T11:02:53Z"
    message: ""
    observedGeneration: 2
    reason: NotScalingDown
    status: "False"
    type: ScalingDown
  - lastTransitionTime: "2027-01-01T11:01:54Z"
    message: ""
    observedGeneration: 2
    reason: NotScalingUp
    status: "False"
    type: ScalingUp
  - lastTransitionTime: "2027-01-01T11:02:53Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: MachinesReady
  - lastTransitionTime: "2027-01-01T11:02:53Z"
    message: ""
    observedGeneration: 2
    reason: UpToDate
    status: "True"
    type: MachinesUpToDate
  - lastTransitionTime: "2027-01-01T11:01:48Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-01T11:01:54Z"
    message: ""
    observedGeneration: 2
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-01T11:02:53Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-01T11:02:18Z"
        status: "True"
        type: Available
      - lastTransitionTime: "2027-01-01T11:01:53Z"
        status: "True"
        type: CertificatesAvailable
      - lastTransitionTime: "2027-01-01T11:02:53Z"
        status: "True"
        type: ControlPlaneComponentsHealthy
      - lastTransitionTime: "2027-01-01T11:02:19Z"
        status: "True"
        type: EtcdClusterHealthy
      - lastTransitionTime: "2027-01-01T11:01:54Z"
        status: "True"
        type: MachinesCreated
      - lastTransitionTime: "2027-01-01T11:02:53Z"
        status: "True"
        type: MachinesReady
      - lastTransitionTime: "2027-01-01T11:02:53Z"
        status: "True"
        type: MachinesSpecUpToDate
      - lastTransitionTime: "2027-01-01T11:02:53Z"
        status: "True"
        type: Resized
      readyReplicas: 1
      unavailableReplicas: 0
      updatedReplicas: 1
  initialization:
    controlPlaneInitialized: true
  observedGeneration: 2
  readyReplicas: 1
  replicas: 1
  selector: cluster.x-k8s.io/cluster-name=demo,cluster.x-k8s.io/control-plane
  upToDateReplicas: 1
  version: v1.35.0
  versions:
  - replicas: 1
    version: v1.35.0
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: demo-general-nw2xc
  namespace: demo
  annotations:
    machinedeployment.clusters.x-k8s.io/revision: "1"
  creationTimestamp: "2027-01-01T11:01:46Z"
  finalizers:
  - cluster.x-k8s.io/machinedeployment
  - machinedeployment.topology.cluster.x-k8s.io
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
    topology.cluster.x-k8s.io/deployment-name: general
    topology.cluster.x-k8s.io/owned: ""
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: demo
    uid: "07b27f43-34a7-4e93-94d8-81671760ae86"
  resourceVersion: "919"
  uid: ce2337ce-b883-4606-9a52-c01740ba1e9d
spec:
  clusterName: demo
  remediation:
    maxInFlight: 1
  replicas: 1
  rollout:
    strategy:
      rollingUpdate:
        maxSurge: 1
        maxUnavailable: 0
      type: RollingUpdate
  selector:
    matchLabels:
      cluster.x-k8s.io/cluster-name: demo
      topology.cluster.x-k8s.io/deployment-name: general
      topology.cluster.x-k8s.io/owned: ""
  template:
    metadata:
      labels:
        cluster.x-k8s.io/cluster-name: demo
        topology.cluster.x-k8s.io/deployment-name: general
        topology.cluster.x-k8s.io/owned: ""
    spec:
      bootstrap:
        configRef:
          kind: KubeadmConfigTemplate
          name: demo-general-cd2jl
          apiGroup: bootstrap.cluster.x-k8s.io
      clusterName: demo
      infrastructureRef:
        kind: DevMachineTemplate
        name: demo-general-c2jqf
        apiGroup: infrastructure.cluster.x-k8s.io
      version: v1.34.3
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2027-01-01T11:02:23Z"
    message: ""
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Available
  - lastTransitionTime: "2027-01-01T11:01:48Z"
    message: ""
    observedGeneration: 1
    reason: NotRollingOut
    status: "False"
    type: RollingOut
  - lastTransitionTime: "2027-01-01T11:01:48Z"
    message: ""
    observedGeneration: 1
    reason: NotRemediating
    status: "False"
    type: Remediating
  - lastTransitionTime: "2027-01-01T11:01:48Z"
    message: ""
    observedGeneration: 1
    reason: NotScalingDown
    status: "False"
    type: ScalingDown
  - lastTransitionTime: "2027-01-01T11:02:10Z"
    message: ""
    observedGeneration: 1
    reason: NotScalingUp
    status: "False"
    type: ScalingUp
  - lastTransitionTime: "2027-01-01T11:02:22Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: MachinesReady
  - lastTransitionTime: "2027-01-01T11:01:48Z"
    message: ""
    observedGeneration: 1
    reason: UpToDate
    status: "True"
    type: MachinesUpToDate
  - lastTransitionTime: "2027-01-01T11:01:47Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-01T11:01:48Z"
    message: ""
    observedGeneration: 1
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      availableReplicas: 1
      conditions:
      - lastTransitionTime: "2027-01-01T11:02:24Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-01T11:02:24Z"
        status: "True"
        type: Available
      - lastTransitionTime: "2027-01-01T11:02:24Z"
        status: "True"
        type: MachineSetReady
      readyReplicas: 1
      unavailableReplicas: 0
      updatedReplicas: 1
  observedGeneration: 1
  phase: Running
  readyReplicas: 1
  replicas: 1
  selector: cluster.x-k8s.io/cluster-name=demo,topology.cluster.x-k8s.io/deployment-name=general,topology.cluster.x-k8s.io/owned=
  upToDateReplicas: 1
  versions:
  - replicas: 1
    version: v1.34.3
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineSet
metadata:
  name: demo-general-nw2xc-4x7br
  namespace: demo
  annotations:
    cluster.x-k8s.io/disable-machine-create: "false"
    machinedeployment.clusters.x-k8s.io/desired-replicas: "1"
    machinedeployment.clusters.x-k8s.io/max-replicas: "2"
    machinedeployment.clusters.x-k8s.io/revision: "1"
  creationTimestamp: "2027-01-01T11:01:48Z"
  finalizers:
  - machineset.topology.cluster.x-k8s.io
  - cluster.x-k8s.io/machineset
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
    cluster.x-k8s.io/deployment-name: demo-general-nw2xc
    machine-template-hash: "3864613573-4x7br"
    topology.cluster.x-k8s.io/deployment-name: general
    topology.cluster.x-k8s.io/owned: ""
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: MachineDeployment
    name: demo-general-nw2xc
    blockOwnerDeletion: true
    controller: true
    uid: ce2337ce-b883-4606-9a52-c01740ba1e9d
  resourceVersion: "914"
  uid: "624df2d9-3e66-4e8e-be4d-e68a39f88d66"
spec:
  clusterName: demo
  replicas: 1
  selector:
    matchLabels:
      cluster.x-k8s.io/cluster-name: demo
      machine-template-hash: "3864613573-4x7br"
      topology.cluster.x-k8s.io/deployment-name: general
      topology.cluster.x-k8s.io/owned: ""
  template:
    metadata:
      labels:
        cluster.x-k8s.io/cluster-name: demo
        machine-template-hash: "3864613573-4x7br"
        topology.cluster.x-k8s.io/deployment-name: general
        topology.cluster.x-k8s.io/owned: ""
    spec:
      bootstrap:
        configRef:
          kind: KubeadmConfigTemplate
          name: demo-general-cd2jl
          apiGroup: bootstrap.cluster.x-k8s.io
      clusterName: demo
      infrastructureRef:
        kind: DevMachineTemplate
        name: demo-general-c2jqf
        apiGroup: infrastructure.cluster.x-k8s.io
      version: v1.34.3
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2027-01-01T11:01:52Z"
    message: ""
    observedGeneration: 1
    reason: NotRemediating
    status: "False"
    type: Remediating
  - lastTransitionTime: "2027-01-01T11:01:52Z"
    message: ""
    observedGeneration: 1
    reason: NotScalingDown
    status: "False"
    type: ScalingDown
  - lastTransitionTime: "2027-01-01T11:02:09Z"
    message: ""
    observedGeneration: 1
    reason: NotScalingUp
    status: "False"
    type: ScalingUp
  - lastTransitionTime: "2027-01-01T11:02:22Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: MachinesReady
  - lastTransitionTime: "2027-01-01T11:01:52Z"
    message: ""
    observedGeneration: 1
    reason: UpToDate
    status: "True"
    type: MachinesUpToDate
  - lastTransitionTime: "2027-01-01T11:01:50Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-01T11:01:52Z"
    message: ""
    observedGeneration: 1
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      availableReplicas: 1
      conditions:
      - lastTransitionTime: "2027-01-01T11:02:23Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-01T11:02:09Z"
        status: "True"
        type: MachinesCreated
      - lastTransitionTime: "2027-01-01T11:02:22Z"
        status: "True"
        type: MachinesReady
      - lastTransitionTime: "2027-01-01T11:02:23Z"
        status: "True"
        type: Resized
      fullyLabeledReplicas: 1
      readyReplicas: 1
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  selector: cluster.x-k8s.io/cluster-name=demo,machine-template-hash=3864613573-4x7br,topology.cluster.x-k8s.io/deployment-name=general,topology.cluster.x-k8s.io/owned=
  upToDateReplicas: 1
  versions:
  - replicas: 1
    version: v1.34.3
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: demo-general-nw2xc-4x7br-2mlxk
  namespace: demo
  creationTimestamp: "2027-01-01T11:02:09Z"
  finalizers:
  - machine.cluster.x-k8s.io
  generation: 3
  labels:
    cluster.x-k8s.io/cluster-name: demo
    cluster.x-k8s.io/deployment-name: demo-general-nw2xc
    cluster.x-k8s.io/set-name: demo-general-nw2xc-4x7br
    machine-template-hash: "3864613573-4x7br"
    topology.cluster.x-k8s.io/deployment-name: general
    topology.cluster.x-k8s.io/owned: ""
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: MachineSet
    name: demo-general-nw2xc-4x7br
    blockOwnerDeletion: true
    controller: true
    uid: "624df2d9-3e66-4e8e-be4d-e68a39f88d66"
  resourceVersion: "924"
  uid: c87a0731-fb9e-4bf2-a466-0cbc54a18f0d
spec:
  bootstrap:
    configRef:
      kind: KubeadmConfig
      name: demo-general-nw2xc-4x7br-2mlxk
      apiGroup: bootstrap.cluster.x-k8s.io
    dataSecretName: demo-general-nw2xc-4x7br-2mlxk
  clusterName: demo
  deletion:
    nodeDeletionTimeoutSeconds: 10
  infrastructureRef:
    kind: DevMachine
    name: demo-general-nw2xc-4x7br-2mlxk
    apiGroup: infrastructure.cluster.x-k8s.io
  providerID: stand-in:///demo/demo-general-nw2xc-4x7br-2mlxk
  version: v1.34.3
status:
  conditions:
  - lastTransitionTime: "2027-01-01T11:02:21Z"
    message: ""
    observedGeneration: 3
    reason: Available
    status: "True"
    type: Available
  - lastTransitionTime: "2027-01-01T11:02:21Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-01T11:02:10Z"
    message: ""
    observedGeneration: 3
    reason: UpToDate
    status: "True"
    type: UpToDate
  - lastTransitionTime: "2027-01-01T11:02:19Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: BootstrapConfigReady
  - lastTransitionTime: "2027-01-01T11:02:21Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-01T11:02:21Z"
    message: ""
    observedGeneration: 3
    reason: NodeHealthy
    status: "True"
    type: NodeHealthy
  - lastTransitionTime: "2027-01-01T11:02:21Z"
    message: ""
    observedGeneration: 3
    reason: NodeReady
    status: "True"
    type: NodeReady
  - lastTransitionTime: "2027-01-01T11:02:31Z"
    message: ""
    observedGeneration: 3
    reason: HealthCheckSucceeded
    status: "True"
    type: HealthCheckSucceeded
  - lastTransitionTime: "2027-01-01T11:02:10Z"
    message: ""
    observedGeneration: 3
    reason: NotUpdating
    status: "False"
    type: Updating
  - lastTransitionTime: "2027-01-01T11:02:09Z"
    message: ""
    observedGeneration: 3
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-01T11:02:10Z"
    message: ""
    observedGeneration: 3
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-01T11:02:21Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-01T11:02:21Z"
        status: "True"
        type: BootstrapReady
      - lastTransitionTime: "2027-01-01T11:02:31Z"
        status: "True"
        type: HealthCheckSucceeded
      - lastTransitionTime: "2027-01-01T11:02:21Z"
        status: "True"
        type: InfrastructureReady
      - lastTransitionTime: "2027-01-01T11:02:21Z"
        status: "True"
        type: NodeHealthy
  initialization:
    bootstrapDataSecretCreated: true
    infrastructureProvisioned: true
  lastUpdated: "2027-01-01T11:02:21Z"
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: v1.34.3
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
  nodeRef:
    name: demo-general-nw2xc-4x7br-2mlxk
  observedGeneration: 3
  phase: Running
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: demo-grg98-5p94l
  namespace: demo
  annotations:
    pre-terminate.delete.hook.machine.cluster.x-k8s.io/kcp-cleanup: ""
  creationTimestamp: "2027-01-01T11:02:37Z"
  finalizers:
  - machine.cluster.x-k8s.io
  generation: 3
  labels:
    cluster.x-k8s.io/cluster-name: demo
    cluster.x-k8s.io/control-plane: ""
    cluster.x-k8s.io/control-plane-name: demo-grg98
    topology.cluster.x-k8s.io/owned: ""
  ownerReferences:
  - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    kind: KubeadmControlPlane
    name: demo-grg98
    blockOwnerDeletion: true
    controller: true
    uid: "9e8c688b-74f3-4cc6-9b58-ab450c945835"
  resourceVersion: "1022"
  uid: "4e42ca3c-da2e-42d0-b83b-86ddd00e77ff"
spec:
  bootstrap:
    configRef:
      kind: KubeadmConfig
      name: demo-grg98-5p94l
      apiGroup: bootstrap.cluster.x-k8s.io
    dataSecretName: demo-grg98-5p94l
  clusterName: demo
  deletion:
    nodeDeletionTimeoutSeconds: 10
  infrastructureRef:
    kind: DevMachine
    name: demo-grg98-5p94l
    apiGroup: infrastructure.cluster.x-k8s.io
  providerID: stand-in:///demo/demo-grg98-5p94l
  readinessGates:
  - conditionType: NodeKubeadmLabelsAndTaintsSet
  - conditionType: APIServerPodHealthy
  - conditionType: ControllerManagerPodHealthy
  - conditionType: SchedulerPodHealthy
  version: v1.35.0
status:
  conditions:
  - lastTransitionTime: "2027-01-01T11:02:49Z"
    message: ""
    observedGeneration: 3
    reason: Available
    status: "True"
    type: Available
  - lastTransitionTime: "2027-01-01T11:02:49Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-01T11:02:38Z"
    message: ""
    observedGeneration: 3
    reason: UpToDate
    status: "True"
    type: UpToDate
  - lastTransitionTime: "2027-01-01T11:02:41Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: BootstrapConfigReady
  - lastTransitionTime: "2027-01-01T11:02:43Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-01T11:02:43Z"
    message: ""
    observedGeneration: 3
    reason: NodeHealthy
    status: "True"
    type: NodeHealthy
  - lastTransitionTime: "2027-01-01T11:02:43Z"
    message: ""
    observedGeneration: 3
    reason: NodeReady
    status: "True"
    type: NodeReady
  - lastTransitionTime: "2027-01-01T11:02:49Z"
    message: ""
    observedGeneration: 3
    reason: Set
    status: "True"
    type: NodeKubeadmLabelsAndTaintsSet
  - lastTransitionTime: "2027-01-01T11:02:49Z"
    message: ""
    observedGeneration: 3
    reason: Running
    status: "True"
    type: APIServerPodHealthy
  - lastTransitionTime: "2027-01-01T11:02:49Z"
    message: ""
    observedGeneration: 3
    reason: Running
    status: "True"
    type: ControllerManagerPodHealthy
  - lastTransitionTime: "2027-01-01T11:02:49Z"
    message: ""
    observedGeneration: 3
    reason: Running
    status: "True"
    type: SchedulerPodHealthy
  - lastTransitionTime: "2027-01-01T11:02:46Z"
    message: ""
    observedGeneration: 3
    reason: HealthCheckSucceeded
    status: "True"
    type: HealthCheckSucceeded
  - lastTransitionTime: "2027-01-01T11:02:39Z"
    message: ""
    observedGeneration: 3
    reason: NotUpdating
    status: "False"
    type: Updating
  - lastTransitionTime: "2027-01-01T11:02:38Z"
    message: ""
    observedGeneration: 3
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-01T11:02:39Z"
    message: ""
    observedGeneration: 3
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-01T11:02:43Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-01T11:02:49Z"
        status: "True"
        type: APIServerPodHealthy
      - lastTransitionTime: "2027-01-01T11:02:43Z"
        status: "True"
        type: BootstrapReady
      - lastTransitionTime: "2027-01-01T11:02:49Z"
        status: "True"
        type: ControllerManagerPodHealthy
      - lastTransitionTime: "2027-01-01T11:02:46Z"
        status: "True"
        type: HealthCheckSucceeded
      - lastTransitionTime: "2027-01-01T11:02:43Z"
        status: "True"
        type: InfrastructureReady
      - lastTransitionTime: "2027-01-01T11:02:43Z"
        status: "True"
        type: NodeHealthy
      - lastTransitionTime: "2027-01-01T11:02:49Z"
        status: "True"
        type: SchedulerPodHealthy
  initialization:
    bootstrapDataSecretCreated: true
    infrastructureProvisioned: true
  lastUpdated: "2027-01-01T11:02:43Z"
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: v1.35.0
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
  nodeRef:
    name: demo-grg98-5p94l
  observedGeneration: 3
  phase: Running
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: demo-cluster
  namespace: argocd
  annotations:
    argocd.argoproj.io/compare-options: ServerSideDiff=false
    argocd.argoproj.io/tracking-id: demo-root:argoproj.io/Application:argocd/demo-cluster
  creationTimestamp: "2027-01-01T11:01:34Z"
  generation: 29
  resourceVersion: "1071"
  uid: dbcf6815-14b5-4c99-931e-02985ec0fc50
operation:
  initiatedBy:
    automated: true
  retry:
    backoff:
      duration: "5s"
      factor: 2
      maxDuration: "1m"
    limit: -1
    refresh: true
  sync:
    prune: true
    revision: "2c84842b4f5a7c6eccd4b9f409d81ec2ff2db6d5"
    source:
      path: rendered/management
      repoURL: http://127.0.0.1:32909/demo
      targetRevision: main
    syncOptions:
    - ServerSideApply=true
    - SkipDryRunOnMissingResource=true
spec:
  destination:
    namespace: demo
    server: https://kubernetes.default.svc
  project: demo-cluster
  source:
    path: rendered/management
    repoURL: https://git.example.com/demo.git
    targetRevision: main
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    retry:
      backoff:
        duration: "5s"
        factor: 2
        maxDuration: "1m"
      limit: -1
      refresh: true
    syncOptions:
    - ServerSideApply=true
    - SkipDryRunOnMissingResource=true
status:
  controllerNamespace: argocd
  health:
    lastTransitionTime: "2027-01-01T11:01:48Z"
    status: Healthy
  history:
  - deployStartedAt: "2027-01-01T11:01:35Z"
    deployedAt: "2027-01-01T11:01:44Z"
    id: 0
    initiatedBy:
      automated: true
    revision: a798c5cba4c883746d079124b797a6e786a8eff8
    source:
      path: rendered/management
      repoURL: http://127.0.0.1:32909/demo
      targetRevision: main
  - deployStartedAt: "2027-01-01T11:02:33Z"
    deployedAt: "2027-01-01T11:02:36Z"
    id: 1
    initiatedBy:
      automated: true
    revision: bb7424d8097a74a345bfee3a085ee92133087853
    source:
      path: rendered/management
      repoURL: http://127.0.0.1:32909/demo
      targetRevision: main
  operationState:
    finishedAt: "2027-01-01T11:03:06Z"
    message: 'one or more synchronization tasks completed unsuccessfully, reason: admission webhook "validate.cluster.cluster.x-k8s.io" denied the request: Cluster.cluster.x-k8s.io "demo" is invalid: spec.topology.version: Invalid value: "v1.33.1": version cannot be decreased from "1.35.0" to "1.33.1". Retrying attempt #1 at 11:03AM.'
    operation:
      initiatedBy:
        automated: true
      retry:
        backoff:
          duration: "5s"
          factor: 2
          maxDuration: "1m"
        limit: -1
        refresh: true
      sync:
        prune: true
        revision: "2c84842b4f5a7c6eccd4b9f409d81ec2ff2db6d5"
        source:
          path: rendered/management
          repoURL: http://127.0.0.1:32909/demo
          targetRevision: main
        syncOptions:
        - ServerSideApply=true
        - SkipDryRunOnMissingResource=true
    phase: Running
    retryCount: 1
    startedAt: "2027-01-01T11:03:02Z"
    syncResult:
      resources:
      - kind: Namespace
        name: demo
        namespace: demo
        group: ""
        hookPhase: Succeeded
        message: namespace/demo serverside-applied
        status: Synced
        syncPhase: Sync
        version: v1
      - kind: ServiceAccount
        name: argocd-registration
        namespace: demo
        group: ""
        hookPhase: Succeeded
        message: serviceaccount/argocd-registration serverside-applied
        status: Synced
        syncPhase: Sync
        version: v1
      - kind: CronJob
        name: argocd-registration
        namespace: demo
        group: batch
        hookPhase: Succeeded
        images:
        - ghcr.io/fluxcd/flux-cli:v2.9.4
        message: CronJob has not been scheduled yet
        status: Synced
        syncPhase: Sync
        version: v1
      - kind: DevClusterTemplate
        name: cluster-6b8eae53
        namespace: demo
        group: infrastructure.cluster.x-k8s.io
        hookPhase: Succeeded
        message: devclustertemplate.infrastructure.cluster.x-k8s.io/cluster-6b8eae53 serverside-applied
        status: Synced
        syncPhase: Sync
        version: v1beta2
      - kind: KubeadmControlPlaneTemplate
        name: control-plane-63fe6ac8
        namespace: demo
        group: controlplane.cluster.x-k8s.io
        hookPhase: Succeeded
        message: kubeadmcontrolplanetemplate.controlplane.cluster.x-k8s.io/control-plane-63fe6ac8 serverside-applied
        status: Synced
        syncPhase: Sync
        version: v1beta2
      - kind: DevMachineTemplate
        name: control-plane-91d69181
        namespace: demo
        group: infrastructure.cluster.x-k8s.io
        hookPhase: Succeeded
        message: devmachinetemplate.infrastructure.cluster.x-k8s.io/control-plane-91d69181 serverside-applied
        status: Synced
        syncPhase: Sync
        version: v1beta2
      - kind: ClusterClass
        name: demo
        namespace: demo
        group: cluster.x-k8s.io
        hookPhase: Succeeded
        message: clusterclass.cluster.x-k8s.io/demo serverside-applied
        status: Synced
        syncPhase: Sync
        version: v1beta2
      - kind: Cluster
        name: demo
        namespace: demo
        group: cluster.x-k8s.io
        hookPhase: Failed
        message: 'admission webhook "validate.cluster.cluster.x-k8s.io" denied the request: Cluster.cluster.x-k8s.io "demo" is invalid: spec.topology.version: Invalid value: "v1.33.1": version cannot be decreased from "1.35.0" to "1.33.1"'
        status: SyncFailed
        syncPhase: Sync
        version: v1beta2
      - kind: DevMachineTemplate
        name: pool-general-91d69181
        namespace: demo
        group: infrastructure.cluster.x-k8s.io
        hookPhase: Succeeded
        message: devmachinetemplate.infrastructure.cluster.x-k8s.io/pool-general-91d69181 serverside-applied
        status: Synced
        syncPhase: Sync
        version: v1beta2
      - kind: KubeadmConfigTemplate
        name: pool-general-fec0ce4e
        namespace: demo
        group: bootstrap.cluster.x-k8s.io
        hookPhase: Succeeded
        message: kubeadmconfigtemplate.bootstrap.cluster.x-k8s.io/pool-general-fec0ce4e serverside-applied
        status: Synced
        syncPhase: Sync
        version: v1beta2
      revision: "2c84842b4f5a7c6eccd4b9f409d81ec2ff2db6d5"
      source:
        path: rendered/management
        repoURL: http://127.0.0.1:32909/demo
        targetRevision: main
  reconciledAt: "2027-01-01T11:02:59Z"
  resourceHealthSource: appTree
  resources:
  - kind: Namespace
    name: demo
    status: Synced
    version: v1
  - kind: ServiceAccount
    name: argocd-registration
    namespace: demo
    status: Synced
    version: v1
  - kind: CronJob
    name: argocd-registration
    namespace: demo
    group: batch
    status: Synced
    version: v1
  - kind: KubeadmConfigTemplate
    name: pool-general-fec0ce4e
    namespace: demo
    group: bootstrap.cluster.x-k8s.io
    status: Synced
    version: v1beta2
  - kind: Cluster
    name: demo
    namespace: demo
    group: cluster.x-k8s.io
    status: OutOfSync
    version: v1beta2
  - kind: ClusterClass
    name: demo
    namespace: demo
    group: cluster.x-k8s.io
    status: Synced
    version: v1beta2
  - kind: KubeadmControlPlaneTemplate
    name: control-plane-63fe6ac8
    namespace: demo
    group: controlplane.cluster.x-k8s.io
    status: Synced
    version: v1beta2
  - kind: DevClusterTemplate
    name: cluster-6b8eae53
    namespace: demo
    group: infrastructure.cluster.x-k8s.io
    status: Synced
    version: v1beta2
  - kind: DevMachineTemplate
    name: control-plane-91d69181
    namespace: demo
    group: infrastructure.cluster.x-k8s.io
    status: Synced
    version: v1beta2
  - kind: DevMachineTemplate
    name: pool-general-91d69181
    namespace: demo
    group: infrastructure.cluster.x-k8s.io
    status: Synced
    version: v1beta2
  sourceHydrator: {}
  sourceType: Kustomize
  summary: {}
  sync:
    comparedTo:
      destination:
        namespace: demo
        server: https://kubernetes.default.svc
      source:
        path: rendered/management
        repoURL: http://127.0.0.1:32909/demo
        targetRevision: main
    revision: "2c84842b4f5a7c6eccd4b9f409d81ec2ff2db6d5"
    status: OutOfSync
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: demo-kindnet
  namespace: argocd
  annotations:
    argocd.argoproj.io/compare-options: ServerSideDiff=true
    argocd.argoproj.io/tracking-id: demo-root:argoproj.io/Application:argocd/demo-kindnet
  creationTimestamp: "2027-01-01T11:01:34Z"
  generation: 15
  resourceVersion: "1063"
  uid: "83440120-b45c-44a7-aaa0-7d4ba1b7c58c"
spec:
  destination:
    name: demo
    namespace: kube-system
  project: demo-addons
  source:
    path: rendered/workload/kindnet
    repoURL: https://git.example.com/demo.git
    targetRevision: main
  syncPolicy:
    automated:
      prune: false
      selfHeal: true
    retry:
      backoff:
        duration: "5s"
        factor: 2
        maxDuration: "1m"
      limit: -1
      refresh: true
    syncOptions:
    - ServerSideApply=true
    - SkipDryRunOnMissingResource=true
status:
  controllerNamespace: argocd
  health:
    lastTransitionTime: "2027-01-01T11:02:05Z"
    status: Healthy
  history:
  - deployStartedAt: "2027-01-01T11:01:58Z"
    deployedAt: "2027-01-01T11:02:02Z"
    id: 0
    initiatedBy:
      automated: true
    revision: a798c5cba4c883746d079124b797a6e786a8eff8
    source:
      path: rendered/workload/kindnet
      repoURL: http://127.0.0.1:32909/demo
      targetRevision: main
  operationState:
    finishedAt: "2027-01-01T11:02:03Z"
    message: successfully synced (all tasks run)
    operation:
      initiatedBy:
        automated: true
      retry:
        backoff:
          duration: "5s"
          factor: 2
          maxDuration: "1m"
        limit: -1
        refresh: true
      sync:
        revision: a798c5cba4c883746d079124b797a6e786a8eff8
        source:
          path: rendered/workload/kindnet
          repoURL: http://127.0.0.1:32909/demo
          targetRevision: main
        syncOptions:
        - ServerSideApply=true
        - SkipDryRunOnMissingResource=true
    phase: Succeeded
    startedAt: "2027-01-01T11:01:58Z"
    syncResult:
      resources:
      - kind: ServiceAccount
        name: kindnet
        namespace: kube-system
        group: ""
        hookPhase: Running
        message: serviceaccount/kindnet serverside-applied
        status: Synced
        syncPhase: Sync
        version: v1
      - kind: ClusterRole
        name: kindnet
        namespace: kube-system
        group: rbac.authorization.k8s.io
        hookPhase: Running
        message: clusterrole.rbac.authorization.k8s.io/kindnet serverside-applied
        status: Synced
        syncPhase: Sync
        version: v1
      - kind: ClusterRoleBinding
        name: kindnet
        namespace: kube-system
        group: rbac.authorization.k8s.io
        hookPhase: Running
        message: clusterrolebinding.rbac.authorization.k8s.io/kindnet serverside-applied
        status: Synced
        syncPhase: Sync
        version: v1
      - kind: DaemonSet
        name: kindnet
        namespace: kube-system
        group: apps
        hookPhase: Running
        images:
        - docker.io/kindest/kindnetd:v20250214-acbabc1a
        message: daemonset.apps/kindnet serverside-applied
        status: Synced
        syncPhase: Sync
        version: v1
      revision: a798c5cba4c883746d079124b797a6e786a8eff8
      source:
        path: rendered/workload/kindnet
        repoURL: http://127.0.0.1:32909/demo
        targetRevision: main
  reconciledAt: "2027-01-01T11:02:59Z"
  resourceHealthSource: appTree
  resources:
  - kind: ServiceAccount
    name: kindnet
    namespace: kube-system
    status: Synced
    version: v1
  - kind: DaemonSet
    name: kindnet
    namespace: kube-system
    group: apps
    status: Synced
    version: v1
  - kind: ClusterRole
    name: kindnet
    group: rbac.authorization.k8s.io
    status: Synced
    version: v1
  - kind: ClusterRoleBinding
    name: kindnet
    group: rbac.authorization.k8s.io
    status: Synced
    version: v1
  sourceHydrator: {}
  sourceType: Kustomize
  summary: {}
  sync:
    comparedTo:
      destination:
        name: demo
        namespace: kube-system
      source:
        path: rendered/workload/kindnet
        repoURL: http://127.0.0.1:32909/demo
        targetRevision: main
    revision: "2c84842b4f5a7c6eccd4b9f409d81ec2ff2db6d5"
    status: Synced
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: demo-root
  namespace: argocd
  annotations:
    argocd.argoproj.io/compare-options: ServerSideDiff=false
  creationTimestamp: "2027-01-01T11:01:17Z"
  generation: 12
  resourceVersion: "1062"
  uid: "5539a2a9-f7aa-4786-b0cb-7350f011bcaf"
spec:
  destination:
    namespace: argocd
    server: https://kubernetes.default.svc
  project: demo-root
  source:
    path: rendered/gitops
    repoURL: https://git.example.com/demo.git
    targetRevision: main
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    retry:
      backoff:
        duration: "5s"
        factor: 2
        maxDuration: "1m"
      limit: -1
      refresh: true
    syncOptions:
    - ServerSideApply=true
    - SkipDryRunOnMissingResource=true
status:
  controllerNamespace: argocd
  health:
    lastTransitionTime: "2027-01-01T11:01:34Z"
    status: Healthy
  history:
  - deployStartedAt: "2027-01-01T11:01:28Z"
    deployedAt: "2027-01-01T11:01:34Z"
    id: 0
    initiatedBy:
      automated: true
    revision: a798c5cba4c883746d079124b797a6e786a8eff8
    source:
      path: rendered/gitops
      repoURL: http://127.0.0.1:32909/demo
      targetRevision: main
  operationState:
    finishedAt: "2027-01-01T11:01:35Z"
    message: successfully synced (all tasks run)
    operation:
      initiatedBy:
        automated: true
      retry:
        backoff:
          duration: "5s"
          factor: 2
          maxDuration: "1m"
        limit: -1
        refresh: true
      sync:
        prune: true
        revision: a798c5cba4c883746d079124b797a6e786a8eff8
        source:
          path: rendered/gitops
          repoURL: http://127.0.0.1:32909/demo
          targetRevision: main
        syncOptions:
        - ServerSideApply=true
        - SkipDryRunOnMissingResource=true
    phase: Succeeded
    startedAt: "2027-01-01T11:01:28Z"
    syncResult:
      resources:
      - kind: Role
        name: demo-registration
        namespace: argocd
        group: rbac.authorization.k8s.io
        hookPhase: Running
        message: role.rbac.authorization.k8s.io/demo-registration serverside-applied
        status: Synced
        syncPhase: Sync
        version: v1
      - kind: RoleBinding
        name: demo-registration
        namespace: argocd
        group: rbac.authorization.k8s.io
        hookPhase: Running
        message: rolebinding.rbac.authorization.k8s.io/demo-registration serverside-applied
        status: Synced
        syncPhase: Sync
        version: v1
      - kind: AppProject
        name: demo-addons
        namespace: argocd
        group: argoproj.io
        hookPhase: Running
        message: appproject.argoproj.io/demo-addons serverside-applied
        status: Synced
        syncPhase: Sync
        version: v1alpha1
      - kind: AppProject
        name: demo-cluster
        namespace: argocd
        group: argoproj.io
        hookPhase: Running
        message: appproject.argoproj.io/demo-cluster serverside-applied
        status: Synced
        syncPhase: Sync
        version: v1alpha1
      - kind: Application
        name: demo-kindnet
        namespace: argocd
        group: argoproj.io
        hookPhase: Running
        message: application.argoproj.io/demo-kindnet serverside-applied
        status: Synced
        syncPhase: Sync
        version: v1alpha1
      - kind: Application
        name: demo-cluster
        namespace: argocd
        group: argoproj.io
        hookPhase: Running
        message: application.argoproj.io/demo-cluster serverside-applied
        status: Synced
        syncPhase: Sync
        version: v1alpha1
      revision: a798c5cba4c883746d079124b797a6e786a8eff8
      source:
        path: rendered/gitops
        repoURL: http://127.0.0.1:32909/demo
        targetRevision: main
  reconciledAt: "2027-01-01T11:02:59Z"
  resourceHealthSource: appTree
  resources:
  - kind: AppProject
    name: demo-addons
    namespace: argocd
    group: argoproj.io
    status: Synced
    version: v1alpha1
  - kind: AppProject
    name: demo-cluster
    namespace: argocd
    group: argoproj.io
    status: Synced
    version: v1alpha1
  - kind: Application
    name: demo-cluster
    namespace: argocd
    group: argoproj.io
    status: Synced
    version: v1alpha1
  - kind: Application
    name: demo-kindnet
    namespace: argocd
    group: argoproj.io
    status: Synced
    version: v1alpha1
  - kind: Role
    name: demo-registration
    namespace: argocd
    group: rbac.authorization.k8s.io
    status: Synced
    version: v1
  - kind: RoleBinding
    name: demo-registration
    namespace: argocd
    group: rbac.authorization.k8s.io
    status: Synced
    version: v1
  sourceHydrator: {}
  sourceType: Kustomize
  summary:
    isAppOfApps: true
  sync:
    comparedTo:
      destination:
        namespace: argocd
        server: https://kubernetes.default.svc
      source:
        path: rendered/gitops
        repoURL: http://127.0.0.1:32909/demo
        targetRevision: main
    revision: "2c84842b4f5a7c6eccd4b9f409d81ec2ff2db6d5"
    status: Synced
