network:
  cni: calico
