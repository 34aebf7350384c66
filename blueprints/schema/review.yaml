review:
  ci: enum('github', 'gitlab', 'none', default='github', description='Which CI workflow `new-cluster` writes.')
  toolSource: str(min=1, required=False, description='Where CI installs gitops-gen from.')
  failOn: enum('safe', 'disruptive', 'destructive', 'blocked', default='blocked', description='The level at which `plan` exits 1, and so CI fails. `--fail-on` overrides it.')
  accept: list(str(min=1), required=False, description='The ids of blocked changes that `plan` lets pass, and of warnings that are no longer printed.')
