review:
  ci: enum('github', 'gitlab', 'none', default='github', description='Which CI workflow `new-cluster` writes.')
  toolSource: str(min=1, required=False, description='Where CI installs gitops-gen from.')
  accept: list(str(min=1), required=False, description='Ids of blocked changes that a reviewer has waved through.')
