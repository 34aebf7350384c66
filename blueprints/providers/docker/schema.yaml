machine:
  image: str(min=1, required=False, example='kindest/node:v1.34.3', description='The node image. Without it, the provider picks `kindest/node` by version.')
  mounts: list(include('mount'), required=False, description="Folders of the Docker host to mount into the machine.")

mount:
  hostPath: str(pattern='/.*', example='/srv/data', description='The path on the Docker host.')
  containerPath: str(pattern='/.*', example='/data', description='The path in the machine.')
  readOnly: bool(required=False, description='Mount the folder read-only.')
