gitops-gen.issuer:
  issuerURL: str(pattern='https://[^/?#@\\s]+(/[^?#\\s]*)?', max=1024, example='https://login.example.com', description='The `iss` of its tokens, letter for letter.')
  clientID: any(str(min=1, max=256), list(str(min=1, max=256), min=1, max=20), example='kubernetes', description='The audience that a token must have, or one of which it must have.')
  usernameClaim: str(min=1, max=256, default='sub', description="The claim that holds the user's name.")
  usernamePrefix: str(max=256, default='oidc:', description="What goes before that name.")
  groupsClaim: str(min=1, max=256, default='groups', description="The claim that lists the user's groups.")
  groupsPrefix: str(max=256, default='oidc:', description='What goes before each group.')
  requiredClaims: map(str(max=1024), required=False, description='Claims that a token must have, with their values.')
  certificateAuthority: str(min=1, required=False, description="The issuer's CA, as PEM. Defaults to those that the machine trusts.")
  adminGroups: list(str(min=1, max=256), required=False, max=100, description='Groups that get the ClusterRole `cluster-admin`, without their prefix. These change in place.')
  roles: map(list(str(min=1, max=256), max=100), key=str(pattern='[a-zA-Z0-9][-a-zA-Z0-9_.:]*', max=200, example='view'), required=False, description='For any ClusterRole, the groups that get it. These change in place.')

gitops-gen.audit:
  enabled: bool(default=True, description='False turns off the log that a weaker layer asks for.')
  policy: any(str(min=1), include('gitops-gen.auditPolicy'), required=False, description='Your own policy, or the path of a file with it.')
  maxAgeDays: int(min=1, max=36500, default=30, description='How long a rotated file is kept.')
  maxBackups: int(min=1, max=10000, default=10, description='How many rotated files are kept.')
  maxSizeMB: int(min=1, max=100000, default=100, description='The size at which the log is rotated.')

gitops-gen.auditPolicy:
  apiVersion: enum('audit.k8s.io/v1', default='audit.k8s.io/v1', description='The format.')
  kind: enum('Policy', default='Policy', description='The kind.')
  metadata: values(required=False, description='It has no effect.')
  omitStages: &stages list(enum('RequestReceived', 'ResponseStarted', 'ResponseComplete', 'Panic'), required=False, description='Stages that leave no entry.')
  omitManagedFields: &managed bool(required=False, description='Leave `managedFields` out of bodies.')
  rules: list(include('gitops-gen.auditRule'), min=1, description='The first rule that fits a request decides.')

gitops-gen.auditRule:
  level: enum('None', 'Metadata', 'Request', 'RequestResponse', description='How much is recorded.')
  users: list(str(min=1), required=False, description='Only for these users.')
  userGroups: list(str(min=1), required=False, description='Only for these groups.')
  verbs: list(str(min=1), required=False, description='Only for these verbs.')
  namespaces: list(str(), required=False, description='Only in these namespaces.')
  resources: list(include('gitops-gen.auditResources'), required=False, description='Only for these resources.')
  nonResourceURLs: list(str(pattern='[*]|/[^*]*[*]?', example='/healthz*'), required=False, description='Only for these paths.')
  omitStages: *stages
  omitManagedFields: *managed

gitops-gen.auditResources:
  group: str(default='', description='The API group. Empty text is the core group.')
  resources: list(str(min=1), required=False, description='Its resources. Defaults to all.')
  resourceNames: list(str(min=1), required=False, description='Only objects of these names.')
