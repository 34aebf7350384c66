gitops:
  engine: enum('argocd', 'flux', 'none', default='argocd', description='The program that syncs the repository to the management cluster.')
  delivery: enum('sync', 'crs', 'helm', required=False, description='How add-ons reach the workload cluster. Defaults to `sync`, or to `crs` with no engine.')
  repoURL: str(min=1, required=False, description='Where the engine clones this repository from.')
  revision: str(min=1, default='main', description='The branch, tag or commit to sync.')
  path: str(min=1, default='.', description='The folder of cluster.yaml within the git repository.')
  namespace: name(required=False, description="The engine's namespace. Defaults to `argocd` or `flux-system`.")
  secretRef: str(min=1, required=False, description="The Secret with Flux's git credentials, in the engine's namespace.")
  crossNamespaceRefs: bool(default=True, description="Set it to false if Flux runs with `--no-cross-namespace-refs`. The cluster's namespace then gets its own Flux source, and needs a copy of the Secret in `secretRef`.")

addon:
  enabled: bool(required=False, description='Turn the add-on on or off.')
  values: values(required=False, description='Helm values, merged over the values that gitops-gen sets.')
  valuesFiles: list(str(min=1), required=False, max=50, added=True, description='Files of Helm values in this repository. A later file wins, and `values` wins over all of them.')
  valuesFrom: list(include('gitops-gen.valuesFrom'), required=False, max=50, added=True, description='Helm values that Flux reads from Secrets. The chart then stays a referenced chart, and every other value overrides these.')
  secretRef: str(pattern='[a-z0-9]([-a-z0-9.]*[a-z0-9])?', max=253, required=False, added=True, example='chart-login', description="The Secret with the engine's login to the chart's repository.")
  identity: include('gitops-gen.identity', required=False, added=True, description='How an add-on of the catalogue signs in to the cloud.')
  namespace: name(required=False, description='The namespace to install into.')
  delivery: enum('sync', 'crs', 'helm', required=False, description='Overrides `gitops.delivery` for this add-on.')
  chart: str(min=1, required=False, description='A chart name in `repo`, an `oci://` address, or a folder in this repository.')
  repo: str(min=1, required=False, description='An HTTP or OCI chart repository.')
  version: str(min=1, required=False, description='The exact version of a remote chart.')
  dependsOn: list(name(), required=False, description='Add-ons to install first.')
  apiVersions: list(str(pattern='([-a-z0-9.]+/)?v[0-9][a-z0-9]*(/[A-Z][A-Za-z0-9]*)?', example='monitoring.coreos.com/v1/ServiceMonitor'), required=False, description='More APIs to list in `.Capabilities` when gitops-gen renders the chart, as `group/version` or `group/version/Kind`.')
  podSecurity: enum('privileged', 'baseline', 'restricted', required=False, description="The Pod Security level of the add-on's namespace. Defaults to the strictest level that the add-on's pods pass. For an operator, the default is no stricter than `podSecurity.enforce`.")

gitops-gen.valuesFrom:
  secret: include('gitops-gen.valuesSecret', description="Name a Secret in the cluster's namespace on the management cluster.")

gitops-gen.valuesSecret:
  name: str(pattern='[a-z0-9]([-a-z0-9.]*[a-z0-9])?', max=253, example='shop-values', description='The name of the Secret.')
  key: str(pattern='[-._a-zA-Z0-9]+', max=253, default='values.yaml', example='values.yaml', description='The key that holds the values, as YAML.')

gitops-gen.identity:
  secretRef: str(pattern='[a-z0-9]([-a-z0-9.]*[a-z0-9])?', max=253, required=False, example='dns-login', description="A Secret in the add-on's namespace. `show secrets` lists its keys.")
  role: str(pattern='arn:aws[-a-z]*:iam::[0-9]{12}:role/[-a-zA-Z0-9+=,.@_/]+', max=2048, required=False, example='arn:aws:iam::111122223333:role/external-dns', description='On aws, an IAM role that trusts `controlPlane.serviceAccountIssuer`.')

secrets:
  allow: list(str(pattern='[-a-z0-9]+/[-a-z0-9.]+', example='monitoring/dashboards'), required=False, description='Secrets and other objects, as `namespace/name`, that hold nothing secret.')
  sops: include('sops', required=False, description="Flux's decryption settings.")

sops:
  secretRef: str(min=1, description='Name the Secret that holds the decryption key.')
