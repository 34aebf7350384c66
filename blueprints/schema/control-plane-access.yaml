gitops-gen.issuer:
  issuerURL: str(pattern='https://[^/?#@\\s]+(/[^?#\\s]*)?', max=1024, example='https://login.example.com', description="The issuer's URL, exactly as in the `iss` claim of its tokens.")
  clientID: any(str(min=1, max=256), list(str(min=1, max=256), min=1, max=20), example='kubernetes', description='The audience that a token must have. With a list, a token must have one of the audiences.')
  usernameClaim: str(min=1, max=256, default='sub', description="The claim that holds the user's name.")
  usernamePrefix: str(max=256, default='oidc:', description='The prefix that is added to each user name.')
  groupsClaim: str(min=1, max=256, default='groups', description="The claim that lists the user's groups.")
  groupsPrefix: str(max=256, default='oidc:', description='The prefix that is added to each group name.')
  requiredClaims: map(str(max=1024), required=False, description='Claims that a token must have, with their values.')
  certificateAuthority: str(min=1, required=False, description="The issuer's CA, as PEM. Defaults to the CAs that the machine trusts.")
  adminGroups: list(str(min=1, max=256), required=False, max=100, description='The groups that get the ClusterRole `cluster-admin`, written without `groupsPrefix`. A change is made in place.')
  roles: map(list(str(min=1, max=256), max=100), key=str(pattern='[a-zA-Z0-9][-a-zA-Z0-9_.:]*', max=200, example='view'), required=False, description='A map from a ClusterRole to the groups that get it. A change is made in place.')

gitops-gen.audit:
  enabled: bool(default=True, description='Set it to false to turn off an audit log that an overlay or a fleet turned on.')
  policy: any(str(min=1), include('gitops-gen.auditPolicy'), required=False, description='Your own audit policy, or the path of a file that holds it.')
  maxAgeDays: int(min=1, max=36500, default=30, description='How long a rotated file is kept.')
  maxBackups: int(min=1, max=10000, default=10, description='How many rotated files are kept.')
  maxSizeMB: int(min=1, max=100000, default=100, description='The size at which the log is rotated.')

gitops-gen.auditPolicy:
  apiVersion: enum('audit.k8s.io/v1', default='audit.k8s.io/v1', description='The format of the policy.')
  kind: enum('Policy', default='Policy', description='The kind of the policy.')
  metadata: values(required=False, description='This key is accepted, and has no effect.')
  omitStages: &stages list(enum('RequestReceived', 'ResponseStarted', 'ResponseComplete', 'Panic'), required=False, description='The stages of a request that are not logged.')
  omitManagedFields: &managed bool(required=False, description='Leave `managedFields` out of logged bodies.')
  rules: list(include('gitops-gen.auditRule'), min=1, description='The first rule that matches a request decides how the request is logged.')

gitops-gen.auditRule:
  level: enum('None', 'Metadata', 'Request', 'RequestResponse', description='How much of a request is recorded.')
  users: list(str(min=1), required=False, description='Limit the rule to these users.')
  userGroups: list(str(min=1), required=False, description='Limit the rule to these groups.')
  verbs: list(str(min=1), required=False, description='Limit the rule to these verbs.')
  namespaces: list(str(), required=False, description='Limit the rule to these namespaces.')
  resources: list(include('gitops-gen.auditResources'), required=False, description='Limit the rule to these resources.')
  nonResourceURLs: list(str(pattern='[*]|/[^*]*[*]?', example='/healthz*'), required=False, description='Limit the rule to these URL paths.')
  omitStages: *stages
  omitManagedFields: *managed

gitops-gen.auditResources:
  group: str(default='', description='The API group. Empty text is the core group.')
  resources: list(str(min=1), required=False, description='The resources of that group. Defaults to all.')
  resourceNames: list(str(min=1), required=False, description='Limit the rule to objects with these names.')
