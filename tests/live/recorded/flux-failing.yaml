apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: demo
  namespace: demo
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
    topology.internal.cluster.x-k8s.io/upgrade-step: v1.35.0
  creationTimestamp: "2027-01-01T10:42:39Z"
  finalizers:
  - cluster.cluster.x-k8s.io
  generation: 4
  labels:
    cluster.x-k8s.io/cluster-name: demo
    gitops-gen/cluster: demo
    kustomize.toolkit.fluxcd.io/name: demo-cluster
    kustomize.toolkit.fluxcd.io/namespace: flux-system
    topology.cluster.x-k8s.io/owned: ""
  resourceVersion: "1176"
  uid: "28040a33-a80e-4553-b512-c34d31e0aab7"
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
    port: 28969
  controlPlaneRef:
    kind: KubeadmControlPlane
    name: demo-km44t
    apiGroup: controlplane.cluster.x-k8s.io
  infrastructureRef:
    kind: DevCluster
    name: demo-fxsr9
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
  - lastTransitionTime: "2027-01-01T10:43:19Z"
    message: |-
      * TopologyReconciled:
        * Cluster is upgrading to v1.35.0
            * MachineDeployment demo-general-s8568 upgrade to version v1.35.0 deferred using defer-upgrade or hold-upgrade-sequence annotations
    observedGeneration: 4
    reason: Available
    status: "True"
    type: Available
  - lastTransitionTime: "2027-01-01T10:43:14Z"
    message: ""
    observedGeneration: 4
    reason: ProbeSucceeded
    status: "True"
    type: RemoteConnectionProbe
  - lastTransitionTime: "2027-01-01T10:42:41Z"
    message: ""
    observedGeneration: 4
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-01T10:43:14Z"
    message: ""
    observedGeneration: 3
    reason: Initialized
    status: "True"
    type: ControlPlaneInitialized
  - lastTransitionTime: "2027-01-01T10:43:14Z"
    message: ""
    observedGeneration: 4
    reason: Available
    status: "True"
    type: ControlPlaneAvailable
  - lastTransitionTime: "2027-01-01T10:43:19Z"
    message: ""
    observedGeneration: 4
    reason: Available
    status: "True"
    type: WorkersAvailable
  - lastTransitionTime: "2027-01-01T10:43:43Z"
    message: |-
      Cluster is upgrading to v1.35.0
        * MachineDeployment demo-general-s8568 upgrade to version v1.35.0 deferred using defer-upgrade or hold-upgrade-sequence annotations
    observedGeneration: 4
    reason: MachineDeploymentsUpgradeDeferred
    status: "False"
    type: TopologyReconciled
  - lastTransitionTime: "2027-01-01T10:44:00Z"
    message: ""
    observedGeneration: 4
    reason: NotRollingOut
    status: "False"
    type: RollingOut
  - lastTransitionTime: "2027-01-01T10:42:41Z"
    message: ""
    observedGeneration: 4
    reason: NotRemediating
    status: "False"
    type: Remediating
  - lastTransitionTime: "2027-01-01T10:44:00Z"
    message: ""
    observedGeneration: 4
    reason: NotScalingDown
    status: "False"
    type: ScalingDown
  - lastTransitionTime: "2027-01-01T10:42:49Z"
    message: ""
    observedGeneration: 4
    reason: NotScalingUp
    status: "False"
    type: ScalingUp
  - lastTransitionTime: "2027-01-01T10:44:00Z"
    message: ""
    observedGeneration: 4
    reason: Ready
    status: "True"
    type: ControlPlaneMachinesReady
  - lastTransitionTime: "2027-01-01T10:43:18Z"
    message: ""
    observedGeneration: 4
    reason: Ready
    status: "True"
    type: WorkerMachinesReady
  - lastTransitionTime: "2027-01-01T10:44:00Z"
    message: ""
    observedGeneration: 4
    reason: UpToDate
    status: "True"
    type: ControlPlaneMachinesUpToDate
  - lastTransitionTime: "2027-01-01T10:42:41Z"
    message: ""
    observedGeneration: 4
    reason: UpToDate
    status: "True"
    type: WorkerMachinesUpToDate
  - lastTransitionTime: "2027-01-01T10:42:40Z"
    message: ""
    observedGeneration: 4
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-01T10:42:41Z"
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
      - lastTransitionTime: "2027-01-01T10:43:14Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-01T10:43:14Z"
        status: "True"
        type: ControlPlaneInitialized
      - lastTransitionTime: "2027-01-01T10:43:14Z"
        status: "True"
        type: ControlPlaneReady
      - lastTransitionTime: "2027-01-01T10:42:41Z"
        status: "True"
        type: InfrastructureReady
      - lastTransitionTime: "2027-01-01T10:44:00Z"
        message: |-
          Cluster is upgrading to v1.35.0
            * MachineDeployment demo-general-s8568 upgrade to version v1.35.0 deferred using defer-upgrade or hold-upgrade-sequence annotations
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
    kustomize.toolkit.fluxcd.io/prune: disabled
  creationTimestamp: "2027-01-01T10:42:37Z"
  generation: 1
  labels:
    kustomize.toolkit.fluxcd.io/name: demo-class
    kustomize.toolkit.fluxcd.io/namespace: flux-system
  resourceVersion: "669"
  uid: "8b5884bd-39fe-429f-af05-259d4a81359d"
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
  - lastTransitionTime: "2027-01-01T10:42:39Z"
    message: ""
    observedGeneration: 1
    reason: RefVersionsUpToDate
    status: "True"
    type: RefVersionsUpToDate
  - lastTransitionTime: "2027-01-01T10:42:39Z"
    message: ""
    observedGeneration: 1
    reason: VariablesReady
    status: "True"
    type: VariablesReady
  - lastTransitionTime: "2027-01-01T10:42:37Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-01T10:42:39Z"
        status: "True"
        type: RefVersionsUpToDate
      - lastTransitionTime: "2027-01-01T10:42:39Z"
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
  name: demo-km44t
  namespace: demo
  annotations:
    cluster.x-k8s.io/cloned-from-groupkind: KubeadmControlPlaneTemplate.controlplane.cluster.x-k8s.io
    cluster.x-k8s.io/cloned-from-name: control-plane-63fe6ac8
  creationTimestamp: "2027-01-01T10:42:40Z"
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
    uid: "28040a33-a80e-4553-b512-c34d31e0aab7"
  resourceVersion: "1171"
  uid: "988cb28b-676b-4a33-a489-bf9124855f99"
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
        name: demo-7gqhl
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
  - lastTransitionTime: "2027-01-01T10:43:14Z"
    message: ""
    observedGeneration: 2
    reason: Available
    status: "True"
    type: Available
  - lastTransitionTime: "2027-01-01T10:42:45Z"
    message: ""
    observedGeneration: 2
    reason: Available
    status: "True"
    type: CertificatesAvailable
  - lastTransitionTime: "2027-01-01T10:43:13Z"
    message: ""
    observedGeneration: 2
    reason: Initialized
    status: "True"
    type: Initialized
  - lastTransitionTime: "2027-01-01T10:42:45Z"
    message: Waiting for Cluster control plane to be initialized
    observedGeneration: 1
    reason: InspectionFailed
    status: Unknown
    type: EtcdClusterHealthy
  - lastTransitionTime: "2027-01-01T10:44:00Z"
    message: ""
    observedGeneration: 2
    reason: Healthy
    status: "True"
    type: ControlPlaneComponentsHealthy
  - lastTransitionTime: "2027-01-01T10:44:00Z"
    message: ""
    observedGeneration: 2
    reason: NotRollingOut
    status: "False"
    type: RollingOut
  - lastTransitionTime: "2027-01-01T10:42:45Z"
    message: ""
    observedGeneration: 2
    reason: NotRemediating
    status: "False"
    type: Remediating
  - lastTransitionTime: "2027-01-01T10:44:00Z"
    message: ""
    observedGeneration: 2
    reason: NotScalingDown
    status: "False"
    type: ScalingDown
  - lastTransitionTime: "2027-01-01T10:42:46Z"
    message: ""
    observedGeneration: 2
    reason: NotScalingUp
    status: "False"
    type: ScalingUp
  - lastTransitionTime: "2027-01-01T10:44:00Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: MachinesReady
  - lastTransitionTime: "2027-01-01T10:44:00Z"
    message: ""
    observedGeneration: 2
    reason: UpToDate
    status: "True"
    type: MachinesUpToDate
  - lastTransitionTime: "2027-01-01T10:42:42Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-01T10:42:45Z"
    message: ""
    observedGeneration: 2
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-01T10:44:00Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-01T10:43:13Z"
        status: "True"
        type: Available
      - lastTransitionTime: "2027-01-01T10:42:45Z"
        status: "True"
        type: CertificatesAvailable
      - lastTransitionTime: "2027-01-01T10:44:00Z"
        status: "True"
        type: ControlPlaneComponentsHealthy
      - lastTransitionTime: "2027-01-01T10:43:14Z"
        status: "True"
        type: EtcdClusterHealthy
      - lastTransitionTime: "2027-01-01T10:42:46Z"
        status: "True"
        type: MachinesCreated
      - lastTransitionTime: "2027-01-01T10:44:00Z"
        status: "True"
        type: MachinesReady
      - lastTransitionTime: "2027-01-01T10:44:00Z"
        status: "True"
        type: MachinesSpecUpToDate
      - lastTransitionTime: "2027-01-01T10:44:00Z"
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
  name: demo-general-s8568
  namespace: demo
  annotations:
    machinedeployment.clusters.x-k8s.io/revision: "1"
  creationTimestamp: "2027-01-01T10:42:40Z"
  finalizers:
  - machinedeployment.topology.cluster.x-k8s.io
  - cluster.x-k8s.io/machinedeployment
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
    topology.cluster.x-k8s.io/deployment-name: general
    topology.cluster.x-k8s.io/owned: ""
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: demo
    uid: "28040a33-a80e-4553-b512-c34d31e0aab7"
  resourceVersion: "929"
  uid: f377d4f2-5afd-419a-828c-163fea7c4083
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
          name: demo-general-rw49l
          apiGroup: bootstrap.cluster.x-k8s.io
      clusterName: demo
      infrastructureRef:
        kind: DevMachineTemplate
        name: demo-general-2zrtn
        apiGroup: infrastructure.cluster.x-k8s.io
      version: v1.34.3
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2027-01-01T10:43:18Z"
    message: ""
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Available
  - lastTransitionTime: "2027-01-01T10:42:43Z"
    message: ""
    observedGeneration: 1
    reason: NotRollingOut
    status: "False"
    type: RollingOut
  - lastTransitionTime: "2027-01-01T10:42:43Z"
    message: ""
    observedGeneration: 1
    reason: NotRemediating
    status: "False"
    type: Remediating
  - lastTransitionTime: "2027-01-01T10:42:43Z"
    message: ""
    observedGeneration: 1
    reason: NotScalingDown
    status: "False"
    type: ScalingDown
  - lastTransitionTime: "2027-01-01T10:42:49Z"
    message: ""
    observedGeneration: 1
    reason: NotScalingUp
    status: "False"
    type: ScalingUp
  - lastTransitionTime: "2027-01-01T10:43:18Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: MachinesReady
  - lastTransitionTime: "2027-01-01T10:42:43Z"
    message: ""
    observedGeneration: 1
    reason: UpToDate
    status: "True"
    type: MachinesUpToDate
  - lastTransitionTime: "2027-01-01T10:42:42Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-01T10:42:43Z"
    message: ""
    observedGeneration: 1
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      availableReplicas: 1
      conditions:
      - lastTransitionTime: "2027-01-01T10:43:18Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-01T10:43:18Z"
        status: "True"
        type: Available
      - lastTransitionTime: "2027-01-01T10:43:18Z"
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
  name: demo-general-s8568-pjt4f
  namespace: demo
  annotations:
    cluster.x-k8s.io/disable-machine-create: "false"
    machinedeployment.clusters.x-k8s.io/desired-replicas: "1"
    machinedeployment.clusters.x-k8s.io/max-replicas: "2"
    machinedeployment.clusters.x-k8s.io/revision: "1"
  creationTimestamp: "2027-01-01T10:42:43Z"
  finalizers:
  - cluster.x-k8s.io/machineset
  - machineset.topology.cluster.x-k8s.io
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: demo
    cluster.x-k8s.io/deployment-name: demo-general-s8568
    machine-template-hash: "480625838-pjt4f"
    topology.cluster.x-k8s.io/deployment-name: general
    topology.cluster.x-k8s.io/owned: ""
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: MachineDeployment
    name: demo-general-s8568
    blockOwnerDeletion: true
    controller: true
    uid: f377d4f2-5afd-419a-828c-163fea7c4083
  resourceVersion: "925"
  uid: dfc3e443-fb25-43b1-9653-13ba298782b4
spec:
  clusterName: demo
  replicas: 1
  selector:
    matchLabels:
      cluster.x-k8s.io/cluster-name: demo
      machine-template-hash: "480625838-pjt4f"
      topology.cluster.x-k8s.io/deployment-name: general
      topology.cluster.x-k8s.io/owned: ""
  template:
    metadata:
      labels:
        cluster.x-k8s.io/cluster-name: demo
        machine-template-hash: "480625838-pjt4f"
        topology.cluster.x-k8s.io/deployment-name: general
        topology.cluster.x-k8s.io/owned: ""
    spec:
      bootstrap:
        configRef:
          kind: KubeadmConfigTemplate
          name: demo-general-rw49l
          apiGroup: bootstrap.cluster.x-k8s.io
      clusterName: demo
      infrastructureRef:
        kind: DevMachineTemplate
        name: demo-general-2zrtn
        apiGroup: infrastructure.cluster.x-k8s.io
      version: v1.34.3
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2027-01-01T10:42:45Z"
    message: ""
    observedGeneration: 1
    reason: NotRemediating
    status: "False"
    type: Remediating
  - lastTransitionTime: "2027-01-01T10:42:45Z"
    message: ""
    observedGeneration: 1
    reason: NotScalingDown
    status: "False"
    type: ScalingDown
  - lastTransitionTime: "2027-01-01T10:42:48Z"
    message: ""
    observedGeneration: 1
    reason: NotScalingUp
    status: "False"
    type: ScalingUp
  - lastTransitionTime: "2027-01-01T10:43:17Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: MachinesReady
  - lastTransitionTime: "2027-01-01T10:42:45Z"
    message: ""
    observedGeneration: 1
    reason: UpToDate
    status: "True"
    type: MachinesUpToDate
  - lastTransitionTime: "2027-01-01T10:42:44Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-01T10:42:45Z"
    message: ""
    observedGeneration: 1
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      availableReplicas: 1
      conditions:
      - lastTransitionTime: "2027-01-01T10:43:17Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-01T10:42:48Z"
        status: "True"
        type: MachinesCreated
      - lastTransitionTime: "2027-01-01T10:43:16Z"
        status: "True"
        type: MachinesReady
      - lastTransitionTime: "2027-01-01T10:43:17Z"
        status: "True"
        type: Resized
      fullyLabeledReplicas: 1
      readyReplicas: 1
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  selector: cluster.x-k8s.io/cluster-name=demo,machine-template-hash=480625838-pjt4f,topology.cluster.x-k8s.io/deployment-name=general,topology.cluster.x-k8s.io/owned=
  upToDateReplicas: 1
  versions:
  - replicas: 1
    version: v1.34.3
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: demo-general-s8568-pjt4f-pps7g
  namespace: demo
  creationTimestamp: "2027-01-01T10:42:47Z"
  finalizers:
  - machine.cluster.x-k8s.io
  generation: 3
  labels:
    cluster.x-k8s.io/cluster-name: demo
    cluster.x-k8s.io/deployment-name: demo-general-s8568
    cluster.x-k8s.io/set-name: demo-general-s8568-pjt4f
    machine-template-hash: "480625838-pjt4f"
    topology.cluster.x-k8s.io/deployment-name: general
    topology.cluster.x-k8s.io/owned: ""
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: MachineSet
    name: demo-general-s8568-pjt4f
    blockOwnerDeletion: true
    controller: true
    uid: dfc3e443-fb25-43b1-9653-13ba298782b4
  resourceVersion: "941"
  uid: "1ae1da00-79c4-4625-94f7-f66f22aa79d7"
spec:
  bootstrap:
    configRef:
      kind: KubeadmConfig
      name: demo-general-s8568-pjt4f-pps7g
      apiGroup: bootstrap.cluster.x-k8s.io
    dataSecretName: demo-general-s8568-pjt4f-pps7g
  clusterName: demo
  deletion:
    nodeDeletionTimeoutSeconds: 10
  infrastructureRef:
    kind: DevMachine
    name: demo-general-s8568-pjt4f-pps7g
    apiGroup: infrastructure.cluster.x-k8s.io
  providerID: stand-in:///demo/demo-general-s8568-pjt4f-pps7g
  version: v1.34.3
status:
  conditions:
  - lastTransitionTime: "2027-01-01T10:43:17Z"
    message: ""
    observedGeneration: 3
    reason: Available
    status: "True"
    type: Available
  - lastTransitionTime: "2027-01-01T10:43:17Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-01T10:42:48Z"
    message: ""
    observedGeneration: 3
    reason: UpToDate
    status: "True"
    type: UpToDate
  - lastTransitionTime: "2027-01-01T10:43:14Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: BootstrapConfigReady
  - lastTransitionTime: "2027-01-01T10:43:16Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-01T10:43:17Z"
    message: ""
    observedGeneration: 3
    reason: NodeHealthy
    status: "True"
    type: NodeHealthy
  - lastTransitionTime: "2027-01-01T10:43:17Z"
    message: ""
    observedGeneration: 3
    reason: NodeReady
    status: "True"
    type: NodeReady
  - lastTransitionTime: "2027-01-01T10:43:25Z"
    message: ""
    observedGeneration: 3
    reason: HealthCheckSucceeded
    status: "True"
    type: HealthCheckSucceeded
  - lastTransitionTime: "2027-01-01T10:42:48Z"
    message: ""
    observedGeneration: 3
    reason: NotUpdating
    status: "False"
    type: Updating
  - lastTransitionTime: "2027-01-01T10:42:47Z"
    message: ""
    observedGeneration: 3
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-01T10:42:48Z"
    message: ""
    observedGeneration: 3
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-01T10:43:16Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-01T10:43:16Z"
        status: "True"
        type: BootstrapReady
      - lastTransitionTime: "2027-01-01T10:43:25Z"
        status: "True"
        type: HealthCheckSucceeded
      - lastTransitionTime: "2027-01-01T10:43:16Z"
        status: "True"
        type: InfrastructureReady
      - lastTransitionTime: "2027-01-01T10:43:17Z"
        status: "True"
        type: NodeHealthy
  initialization:
    bootstrapDataSecretCreated: true
    infrastructureProvisioned: true
  lastUpdated: "2027-01-01T10:43:16Z"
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
    name: demo-general-s8568-pjt4f-pps7g
  observedGeneration: 3
  phase: Running
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: demo-km44t-n2dr8
  namespace: demo
  annotations:
    pre-terminate.delete.hook.machine.cluster.x-k8s.io/kcp-cleanup: ""
  creationTimestamp: "2027-01-01T10:43:43Z"
  finalizers:
  - machine.cluster.x-k8s.io
  generation: 3
  labels:
    cluster.x-k8s.io/cluster-name: demo
    cluster.x-k8s.io/control-plane: ""
    cluster.x-k8s.io/control-plane-name: demo-km44t
    topology.cluster.x-k8s.io/owned: ""
  ownerReferences:
  - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    kind: KubeadmControlPlane
    name: demo-km44t
    blockOwnerDeletion: true
    controller: true
    uid: "988cb28b-676b-4a33-a489-bf9124855f99"
  resourceVersion: "1151"
  uid: a58437d3-f645-43c6-94bb-a34238fb01e7
spec:
  bootstrap:
    configRef:
      kind: KubeadmConfig
      name: demo-km44t-n2dr8
      apiGroup: bootstrap.cluster.x-k8s.io
    dataSecretName: demo-km44t-n2dr8
  clusterName: demo
  deletion:
    nodeDeletionTimeoutSeconds: 10
  infrastructureRef:
    kind: DevMachine
    name: demo-km44t-n2dr8
    apiGroup: infrastructure.cluster.x-k8s.io
  providerID: stand-in:///demo/demo-km44t-n2dr8
  readinessGates:
  - conditionType: NodeKubeadmLabelsAndTaintsSet
  - conditionType: APIServerPodHealthy
  - conditionType: ControllerManagerPodHealthy
  - conditionType: SchedulerPodHealthy
  version: v1.35.0
status:
  conditions:
  - lastTransitionTime: "2027-01-01T10:43:56Z"
    message: ""
    observedGeneration: 3
    reason: Available
    status: "True"
    type: Available
  - lastTransitionTime: "2027-01-01T10:43:56Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-01T10:43:44Z"
    message: ""
    observedGeneration: 3
    reason: UpToDate
    status: "True"
    type: UpToDate
  - lastTransitionTime: "2027-01-01T10:43:48Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: BootstrapConfigReady
  - lastTransitionTime: "2027-01-01T10:43:50Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: InfrastructureReady
  - lastTransitionTime: "2027-01-01T10:43:51Z"
    message: ""
    observedGeneration: 3
    reason: NodeHealthy
    status: "True"
    type: NodeHealthy
  - lastTransitionTime: "2027-01-01T10:43:51Z"
    message: ""
    observedGeneration: 3
    reason: NodeReady
    status: "True"
    type: NodeReady
  - lastTransitionTime: "2027-01-01T10:43:55Z"
    message: ""
    observedGeneration: 3
    reason: Set
    status: "True"
    type: NodeKubeadmLabelsAndTaintsSet
  - lastTransitionTime: "2027-01-01T10:43:55Z"
    message: ""
    observedGeneration: 3
    reason: Running
    status: "True"
    type: APIServerPodHealthy
  - lastTransitionTime: "2027-01-01T10:43:55Z"
    message: ""
    observedGeneration: 3
    reason: Running
    status: "True"
    type: ControllerManagerPodHealthy
  - lastTransitionTime: "2027-01-01T10:43:55Z"
    message: ""
    observedGeneration: 3
    reason: Running
    status: "True"
    type: SchedulerPodHealthy
  - lastTransitionTime: "2027-01-01T10:43:54Z"
    message: ""
    observedGeneration: 3
    reason: HealthCheckSucceeded
    status: "True"
    type: HealthCheckSucceeded
  - lastTransitionTime: "2027-01-01T10:43:46Z"
    message: ""
    observedGeneration: 3
    reason: NotUpdating
    status: "False"
    type: Updating
  - lastTransitionTime: "2027-01-01T10:43:45Z"
    message: ""
    observedGeneration: 3
    reason: NotPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2027-01-01T10:43:46Z"
    message: ""
    observedGeneration: 3
    reason: NotDeleting
    status: "False"
    type: Deleting
  deprecated:
    v1beta1:
      conditions:
      - lastTransitionTime: "2027-01-01T10:43:50Z"
        status: "True"
        type: Ready
      - lastTransitionTime: "2027-01-01T10:43:55Z"
        status: "True"
        type: APIServerPodHealthy
      - lastTransitionTime: "2027-01-01T10:43:50Z"
        status: "True"
        type: BootstrapReady
      - lastTransitionTime: "2027-01-01T10:43:55Z"
        status: "True"
        type: ControllerManagerPodHealthy
      - lastTransitionTime: "2027-01-01T10:43:54Z"
        status: "True"
        type: HealthCheckSucceeded
      - lastTransitionTime: "2027-01-01T10:43:50Z"
        status: "True"
        type: InfrastructureReady
      - lastTransitionTime: "2027-01-01T10:43:50Z"
        status: "True"
        type: NodeHealthy
      - lastTransitionTime: "2027-01-01T10:43:55Z"
        status: "True"
        type: SchedulerPodHealthy
  initialization:
    bootstrapDataSecretCreated: true
    infrastructureProvisioned: true
  lastUpdated: "2027-01-01T10:43:50Z"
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
    name: demo-km44t-n2dr8
  observedGeneration: 3
  phase: Running
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: kindnet
  namespace: demo
  annotations:
    reconcile.fluxcd.io/requestedAt: "1798800210.4083595"
  creationTimestamp: "2027-01-01T10:42:38Z"
  finalizers:
  - finalizers.fluxcd.io
  generation: 1
  labels:
    kustomize.toolkit.fluxcd.io/name: demo-addons
    kustomize.toolkit.fluxcd.io/namespace: flux-system
  resourceVersion: "1212"
  uid: "3c962d76-9ab4-4ea6-9ea7-5a27b09488f2"
spec:
  path: "./rendered/workload/kindnet"
  deletionPolicy: Orphan
  dependsOn:
  - name: demo-cluster
    namespace: flux-system
  force: false
  interval: "10m"
  kubeConfig:
    secretRef:
      name: demo-kubeconfig
  prune: true
  retryInterval: "30s"
  sourceRef:
    kind: GitRepository
    name: demo
    namespace: flux-system
  timeout: "3m"
status:
  conditions:
  - lastTransitionTime: "2027-01-01T10:44:07Z"
    message: dependency 'flux-system/demo-cluster' is not ready
    observedGeneration: 1
    reason: DependencyNotReady
    status: "False"
    type: Ready
  history:
  - metadata:
      revision: main@sha1:43dcd215225712f92de86c830daabe6d3c7a6db6
    digest: sha256:de2c5a9ca1d8f43b555b737f980104ffaae3c2be47eceaab9857c5639b28f8eb
    firstReconciled: "2027-01-01T10:43:16Z"
    lastReconciled: "2027-01-01T10:43:48Z"
    lastReconciledDuration: "923.210128ms"
    lastReconciledStatus: ReconciliationSucceeded
    totalReconciliations: 3
  inventory:
    entries:
    - id: "_kindnet_rbac.authorization.k8s.io_ClusterRole"
      v: v1
    - id: "_kindnet_rbac.authorization.k8s.io_ClusterRoleBinding"
      v: v1
    - id: kube-system_kindnet__ServiceAccount
      v: v1
    - id: kube-system_kindnet_apps_DaemonSet
      v: v1
  lastAppliedRevision: main@sha1:43dcd215225712f92de86c830daabe6d3c7a6db6
  lastAttemptedRevision: main@sha1:43dcd215225712f92de86c830daabe6d3c7a6db6
  lastHandledReconcileAt: "1798800210.4083595"
  observedGeneration: 1
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: demo-addons
  namespace: flux-system
  annotations:
    reconcile.fluxcd.io/requestedAt: "1798800210.430418"
  creationTimestamp: "2027-01-01T10:42:33Z"
  finalizers:
  - finalizers.fluxcd.io
  generation: 1
  labels:
    kustomize.toolkit.fluxcd.io/name: demo-root
    kustomize.toolkit.fluxcd.io/namespace: flux-system
  resourceVersion: "1215"
  uid: "2b58a15e-9e71-4e76-a4e3-dfb2c84cf04d"
spec:
  path: "./rendered/gitops/addons"
  deletionPolicy: Delete
  dependsOn:
  - name: demo-templates
  force: false
  interval: "10m"
  prune: true
  retryInterval: "30s"
  sourceRef:
    kind: GitRepository
    name: demo
    namespace: flux-system
  timeout: "3m"
status:
  conditions:
  - lastTransitionTime: "2027-01-01T10:44:07Z"
    message: 'Applied revision: main@sha1:6d2d772d90b52c6829a27560c45d0f60d7c90672'
    observedGeneration: 1
    reason: ReconciliationSucceeded
    status: "True"
    type: Ready
  history:
  - metadata:
      revision: main@sha1:6d2d772d90b52c6829a27560c45d0f60d7c90672
    digest: sha256:a4e91f93692869b24eae7c9ad5e8e29d5576dc68c21d8e915c797fb81b14c89d
    firstReconciled: "2027-01-01T10:42:38Z"
    lastReconciled: "2027-01-01T10:44:07Z"
    lastReconciledDuration: "869.673562ms"
    lastReconciledStatus: ReconciliationSucceeded
    totalReconciliations: 4
  inventory:
    entries:
    - id: demo_kindnet_kustomize.toolkit.fluxcd.io_Kustomization
      v: v1
  lastAppliedRevision: main@sha1:6d2d772d90b52c6829a27560c45d0f60d7c90672
  lastAttemptedRevision: main@sha1:6d2d772d90b52c6829a27560c45d0f60d7c90672
  lastHandledReconcileAt: "1798800210.430418"
  observedGeneration: 1
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: demo-class
  namespace: flux-system
  annotations:
    reconcile.fluxcd.io/requestedAt: "1798800210.461928"
  creationTimestamp: "2027-01-01T10:42:33Z"
  finalizers:
  - finalizers.fluxcd.io
  generation: 1
  labels:
    kustomize.toolkit.fluxcd.io/name: demo-root
    kustomize.toolkit.fluxcd.io/namespace: flux-system
  resourceVersion: "1219"
  uid: b903083e-805b-4216-9745-8d7f0dc00c0b
spec:
  path: "./rendered/management/class"
  deletionPolicy: Orphan
  dependsOn:
  - name: demo-templates
  force: false
  interval: "10m"
  prune: true
  retryInterval: "30s"
  sourceRef:
    kind: GitRepository
    name: demo
    namespace: flux-system
  timeout: "3m"
status:
  conditions:
  - lastTransitionTime: "2027-01-01T10:44:08Z"
    message: 'Applied revision: main@sha1:6d2d772d90b52c6829a27560c45d0f60d7c90672'
    observedGeneration: 1
    reason: ReconciliationSucceeded
    status: "True"
    type: Ready
  history:
  - metadata:
      revision: main@sha1:6d2d772d90b52c6829a27560c45d0f60d7c90672
    digest: sha256:a54045f0a7516d157727ed554319c664e72674c5306b430ccf1d9ab1b4b942fb
    firstReconciled: "2027-01-01T10:42:37Z"
    lastReconciled: "2027-01-01T10:44:08Z"
    lastReconciledDuration: "1.576780893s"
    lastReconciledStatus: ReconciliationSucceeded
    totalReconciliations: 4
  inventory:
    entries:
    - id: demo_demo_cluster.x-k8s.io_ClusterClass
      v: v1beta2
  lastAppliedRevision: main@sha1:6d2d772d90b52c6829a27560c45d0f60d7c90672
  lastAttemptedRevision: main@sha1:6d2d772d90b52c6829a27560c45d0f60d7c90672
  lastHandledReconcileAt: "1798800210.461928"
  observedGeneration: 1
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: demo-cluster
  namespace: flux-system
  annotations:
    reconcile.fluxcd.io/requestedAt: "1798800210.5089605"
  creationTimestamp: "2027-01-01T10:42:33Z"
  finalizers:
  - finalizers.fluxcd.io
  generation: 1
  labels:
    kustomize.toolkit.fluxcd.io/name: demo-root
    kustomize.toolkit.fluxcd.io/namespace: flux-system
  resourceVersion: "1229"
  uid: c713b40c-9720-43b0-ad4d-7ccfdab05657
spec:
  path: "./rendered/management/cluster"
  deletionPolicy: Orphan
  dependsOn:
  - name: demo-class
  force: false
  healthCheckExprs:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    current: has(status.conditions) && status.conditions.exists(c, c.type == 'ControlPlaneInitialized' && c.status == 'True')
  healthChecks:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: demo
    namespace: demo
  interval: "10m"
  prune: true
  retryInterval: "30s"
  sourceRef:
    kind: GitRepository
    name: demo
    namespace: flux-system
  timeout: "3m"
status:
  conditions:
  - lastTransitionTime: "2027-01-01T10:44:10Z"
    message: Detecting drift for revision main@sha1:6d2d772d90b52c6829a27560c45d0f60d7c90672 with a timeout of 3m0s
    observedGeneration: 1
    reason: ProgressingWithRetry
    status: "True"
    type: Reconciling
  - lastTransitionTime: "2027-01-01T10:44:10Z"
    message: |
      Cluster/demo/demo dry-run failed (Invalid): admission webhook "validate.cluster.cluster.x-k8s.io" denied the request: Cluster.cluster.x-k8s.io "demo" is invalid: spec.topology.version: Invalid value: "v1.33.1": version cannot be decreased from "1.35.0" to "1.33.1"
    observedGeneration: 1
    reason: ReconciliationFailed
    status: "False"
    type: Ready
  - lastTransitionTime: "2027-01-01T10:43:47Z"
    message: Health check passed in 5.111778949s
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Healthy
  history:
  - metadata:
      revision: main@sha1:6d2d772d90b52c6829a27560c45d0f60d7c90672
    digest: sha256:ba188ba61ed3c26ff076124125fcf47f01278fc1ce4b61ff7679dada613fde9e
    firstReconciled: "2027-01-01T10:44:10Z"
    lastReconciled: "2027-01-01T10:44:10Z"
    lastReconciledDuration: "1.103551726s"
    lastReconciledStatus: ReconciliationFailed
    totalReconciliations: 1
  - metadata:
      revision: main@sha1:43dcd215225712f92de86c830daabe6d3c7a6db6
    digest: sha256:5fb2ae9f2f16bc816bc3de13212b64b76c37fe27f06205c23f5f433cbcf4818d
    firstReconciled: "2027-01-01T10:43:47Z"
    lastReconciled: "2027-01-01T10:43:47Z"
    lastReconciledDuration: "5.963852782s"
    lastReconciledStatus: ReconciliationSucceeded
    totalReconciliations: 1
  - metadata:
      revision: main@sha1:83d76a47d889b86013ff848974cd084084d4afc2
    digest: sha256:d9e0746259f332dd915087b77a40fbc6fecf96958d7c1700deb3d6d963f1830a
    firstReconciled: "2027-01-01T10:43:15Z"
    lastReconciled: "2027-01-01T10:43:33Z"
    lastReconciledDuration: "3.082058434s"
    lastReconciledStatus: ReconciliationSucceeded
    totalReconciliations: 2
  inventory:
    entries:
    - id: demo_demo_cluster.x-k8s.io_Cluster
      v: v1beta2
  lastAppliedRevision: main@sha1:43dcd215225712f92de86c830daabe6d3c7a6db6
  lastAttemptedRevision: main@sha1:6d2d772d90b52c6829a27560c45d0f60d7c90672
  lastHandledReconcileAt: "1798800210.5089605"
  observedGeneration: 1
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: demo-root
  namespace: flux-system
  annotations:
    reconcile.fluxcd.io/requestedAt: "1798800210.5435853"
  creationTimestamp: "2027-01-01T10:42:31Z"
  finalizers:
  - finalizers.fluxcd.io
  generation: 1
  resourceVersion: "1199"
  uid: "0ddbb9a7-f72f-4739-a528-d6b67677c089"
spec:
  path: "./rendered/gitops"
  deletionPolicy: Orphan
  force: false
  interval: "10m"
  prune: true
  retryInterval: "30s"
  sourceRef:
    kind: GitRepository
    name: demo
    namespace: flux-system
  timeout: "3m"
status:
  conditions:
  - lastTransitionTime: "2027-01-01T10:44:05Z"
    message: 'Applied revision: main@sha1:6d2d772d90b52c6829a27560c45d0f60d7c90672'
    observedGeneration: 1
    reason: ReconciliationSucceeded
    status: "True"
    type: Ready
  history:
  - metadata:
      revision: main@sha1:6d2d772d90b52c6829a27560c45d0f60d7c90672
    digest: sha256:78bec36ffd1a7863aa4f73b2e93fd3bc9bd391ce63904780d1bc2fc67a5285cf
    firstReconciled: "2027-01-01T10:42:33Z"
    lastReconciled: "2027-01-01T10:44:05Z"
    lastReconciledDuration: "995.207805ms"
    lastReconciledStatus: ReconciliationSucceeded
    totalReconciliations: 4
  inventory:
    entries:
    - id: flux-system_demo-addons_kustomize.toolkit.fluxcd.io_Kustomization
      v: v1
    - id: flux-system_demo-class_kustomize.toolkit.fluxcd.io_Kustomization
      v: v1
    - id: flux-system_demo-cluster_kustomize.toolkit.fluxcd.io_Kustomization
      v: v1
    - id: flux-system_demo-templates_kustomize.toolkit.fluxcd.io_Kustomization
      v: v1
  lastAppliedRevision: main@sha1:6d2d772d90b52c6829a27560c45d0f60d7c90672
  lastAttemptedRevision: main@sha1:6d2d772d90b52c6829a27560c45d0f60d7c90672
  lastHandledReconcileAt: "1798800210.5435853"
  observedGeneration: 1
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: demo-templates
  namespace: flux-system
  annotations:
    reconcile.fluxcd.io/requestedAt: "1798800210.5936975"
  creationTimestamp: "2027-01-01T10:42:33Z"
  finalizers:
  - finalizers.fluxcd.io
  generation: 1
  labels:
    kustomize.toolkit.fluxcd.io/name: demo-root
    kustomize.toolkit.fluxcd.io/namespace: flux-system
  resourceVersion: "1203"
  uid: "513f9171-0337-4366-be4c-a6e9aa8882d5"
spec:
  path: "./rendered/management/templates"
  deletionPolicy: Orphan
  force: false
  interval: "10m"
  prune: true
  retryInterval: "30s"
  sourceRef:
    kind: GitRepository
    name: demo
    namespace: flux-system
  timeout: "3m"
status:
  conditions:
  - lastTransitionTime: "2027-01-01T10:44:06Z"
    message: 'Applied revision: main@sha1:6d2d772d90b52c6829a27560c45d0f60d7c90672'
    observedGeneration: 1
    reason: ReconciliationSucceeded
    status: "True"
    type: Ready
  history:
  - metadata:
      revision: main@sha1:6d2d772d90b52c6829a27560c45d0f60d7c90672
    digest: sha256:c9bc2946d655b451fd335b1e1b5b1bca118fe71517b2a7ab832e9331a8938032
    firstReconciled: "2027-01-01T10:42:35Z"
    lastReconciled: "2027-01-01T10:44:06Z"
    lastReconciledDuration: "1.789783645s"
    lastReconciledStatus: ReconciliationSucceeded
    totalReconciliations: 4
  inventory:
    entries:
    - id: "_demo__Namespace"
      v: v1
    - id: demo_pool-general-fec0ce4e_bootstrap.cluster.x-k8s.io_KubeadmConfigTemplate
      v: v1beta2
    - id: demo_control-plane-63fe6ac8_controlplane.cluster.x-k8s.io_KubeadmControlPlaneTemplate
      v: v1beta2
    - id: demo_cluster-6b8eae53_infrastructure.cluster.x-k8s.io_DevClusterTemplate
      v: v1beta2
    - id: demo_control-plane-91d69181_infrastructure.cluster.x-k8s.io_DevMachineTemplate
      v: v1beta2
    - id: demo_pool-general-91d69181_infrastructure.cluster.x-k8s.io_DevMachineTemplate
      v: v1beta2
  lastAppliedRevision: main@sha1:6d2d772d90b52c6829a27560c45d0f60d7c90672
  lastAttemptedRevision: main@sha1:6d2d772d90b52c6829a27560c45d0f60d7c90672
  lastHandledReconcileAt: "1798800210.5936975"
  observedGeneration: 1
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: demo
  namespace: flux-system
  annotations:
    reconcile.fluxcd.io/requestedAt: "1798800243.9028492"
  creationTimestamp: "2027-01-01T10:42:31Z"
  finalizers:
  - finalizers.fluxcd.io
  generation: 1
  resourceVersion: "1183"
  uid: "20ea10b4-b0e3-45be-8bf3-8db2c003a91f"
spec:
  interval: "1m"
  ref:
    branch: main
  secretRef:
    name: demo-git
  timeout: "60s"
  url: https://git.example.com/demo.git
status:
  artifact:
    path: gitrepository/flux-system/demo/6d2d772d90b52c6829a27560c45d0f60d7c90672.tar.gz
    digest: sha256:9e36bd7f8968642571901f6f8521e5dd609934b3603f87c036892187e686714d
    lastUpdateTime: "2027-01-01T10:44:04Z"
    revision: main@sha1:6d2d772d90b52c6829a27560c45d0f60d7c90672
    size: 24685
    url: http://127.0.0.1:11909/gitrepository/flux-system/demo/6d2d772d90b52c6829a27560c45d0f60d7c90672.tar.gz
  conditions:
  - lastTransitionTime: "2027-01-01T10:44:04Z"
    message: stored artifact for revision 'main@sha1:6d2d772d90b52c6829a27560c45d0f60d7c90672'
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-01T10:44:04Z"
    message: stored artifact for revision 'main@sha1:6d2d772d90b52c6829a27560c45d0f60d7c90672'
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: ArtifactInStorage
  lastHandledReconcileAt: "1798800243.9028492"
  observedGeneration: 1
