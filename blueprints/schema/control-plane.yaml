controlPlane:
  apiServer: section('component', description='kube-apiserver.')
  controllerManager: section('component', description='kube-controller-manager.')
  scheduler: section('scheduler', description='kube-scheduler.')
  etcd: section('component', description='etcd, unless it is external.')
  patches: list(any(str(min=1), include('staticPodPatch')), required=False, max=200, description='Files or folders of patches for the static pods and the kubelet configuration.')
  schedulable: bool(required=False, description='Run workloads on the control plane. Defaults to true when there is no pool of workers.')

component: &component
  extraArgs: flags(required=False, description='Flags by name. `null` removes a default.')

staticPodPatch:
  path: str(min=1, description='A file that holds a JSON 6902 patch.')
  target: str(min=1, description='What it patches.')

scheduler:
  <<: *component
  configuration: values(required=False, description='More fields for the KubeSchedulerConfiguration, such as `profiles`.')
