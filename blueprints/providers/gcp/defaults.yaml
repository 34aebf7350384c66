network:
  cni: calico
  services: 10.96.0.0/12  # a new network takes 10.128.0.0/9
controlPlane:
  controllerManager:
    extraArgs:
      cloud-provider: external
