network:
  cni: calico
controlPlane:
  controllerManager:
    extraArgs:
      cloud-provider: external
