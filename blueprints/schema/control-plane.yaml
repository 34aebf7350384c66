controlPlane:
  apiServer: section('component', description='Settings for kube-apiserver.')
  controllerManager: section('component', description='Settings for kube-controller-manager.')
  scheduler: section('scheduler', description='Settings for kube-scheduler.')
  etcd: section('component', description='Settings for etcd, unless etcd is external.')
  patches: list(any(str(min=1), include('staticPodPatch')), required=False, max=200, description='Files or folders of patches for the static pods and the kubelet configuration.')
  schedulable: bool(required=False, description='Run workloads on the control plane. Defaults to true when there is no pool of workers.')
  certSANs: list(str(min=1, max=253), required=False, max=90, added=True, description="More host names and addresses for the API server's certificate.")
  serviceAccountIssuer: str(pattern='https://[^/?#@\\s]+(/[^?#\\s]*)?', max=1024, required=False, added=True, example='https://oidc.example.com/prod', description='The issuer of ServiceAccount tokens. A change makes every existing token invalid.')
  oidc: any(include('gitops-gen.issuer'), list(include('gitops-gen.issuer'), max=64), required=False, added=True, description='Single sign-on, with one issuer or a list of them.')
  limitAnonymous: bool(required=False, added=True, description='If true, the API server admits anonymous requests only for health checks and for joining nodes. It needs Kubernetes 1.32 or later.')
  audit: include('gitops-gen.audit', required=False, added=True, description='An audit log on each control-plane machine.')
  encryption: include('gitops-gen.encryption', required=False, added=True, description='Encryption of Secrets in etcd.')
  backup: include('gitops-gen.backup', required=False, added=True, description='Snapshots of etcd, sent to S3 on a schedule.')

component: &component
  extraArgs: flags(required=False, description='Flags by name. `null` removes a default.')
  extraVolumes: list(include('gitops-gen.volume'), required=False, max=50, added=True, description="Paths on the machine to mount into the component's pod. etcd cannot have any.")
  extraEnvs: any(map(str(max=10240)), list(include('gitops-gen.variable'), max=100), required=False, added=True, description='Environment variables.')

gitops-gen.volume:
  name: name(example='webhooks', description='The name of the volume.')
  hostPath: str(pattern='/[!-~]*', max=512, example='/etc/webhooks', description='The path on the machine.')
  mountPath: str(pattern='/[!-~]*', max=512, required=False, example='/etc/webhooks', description='The path in the pod. Defaults to `hostPath`.')
  readOnly: bool(default=True, description='If false, the pod can write to the volume.')
  pathType: enum('DirectoryOrCreate', 'Directory', 'FileOrCreate', 'File', 'Socket', required=False, description='What must exist at `hostPath`. Without this key, the path is not checked.')

gitops-gen.variable:
  name: str(min=1, max=256, example='GOMEMLIMIT', description='The name of the variable.')
  value: str(max=10240, example='4GiB', description='The value of the variable.')

staticPodPatch:
  path: str(min=1, description='Give the path of a file that holds a JSON 6902 patch.')
  target: str(min=1, description='Name the component that the patch applies to.')

scheduler:
  <<: *component
  configuration: values(required=False, description='More fields for the KubeSchedulerConfiguration, such as `profiles`.')
