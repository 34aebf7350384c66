gitops-gen.encryption:
  secret: include('secretKey', description="Name a Secret in the cluster's namespace that holds the whole EncryptionConfiguration.")
  prepare: bool(required=False, description='Set it to true for the first of the two rollouts that introduce a key. The EncryptionConfiguration must then read with the new key, and not yet write with it.')

gitops-gen.backup:
  schedule: str(min=1, max=200, default='0 */6 * * *', description='When to take a snapshot, as five cron fields in UTC.')
  keep: int(min=1, max=100000, default=28, description='How many snapshots stay in the bucket.')
  s3: include('gitops-gen.s3', description='Name the S3 bucket that stores the snapshots.')

gitops-gen.s3:
  bucket: str(pattern='[a-z0-9][-a-z0-9.]{1,61}[a-z0-9]', example='etcd-snapshots', description='The name of an existing bucket.')
  prefix: str(pattern='[-a-zA-Z0-9_][-a-zA-Z0-9_.]*(/[-a-zA-Z0-9_][-a-zA-Z0-9_.]*)*/?', max=512, required=False, example='clusters/prod', description="A folder in the bucket that no other cluster uses. Defaults to the cluster's name.")
  endpoint: str(pattern='https?://([-a-zA-Z0-9.]+|\\[[0-9a-fA-F:]+\\])(:[0-9]{1,5})?/?', max=256, required=False, example='https://s3.example.com', description='The address of an S3 server other than AWS.')
  region: str(pattern='[-a-zA-Z0-9]+', max=64, required=False, example='eu-west-1', description="The bucket's region. On aws, it defaults to the cluster's region.")
  secretRef: str(pattern='[a-z0-9]([-a-z0-9.]*[a-z0-9])?', max=253, required=False, example='etcd-backup', description="A Secret in the workload cluster's `kube-system`, with `AWS_ACCESS_KEY_ID`, `AWS_SECRET_ACCESS_KEY` and optionally `ca.crt`. Without it, the backup job uses the machine's IAM role on AWS.")
