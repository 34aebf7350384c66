network:
  cni: kindnet
