# The chart versions and image tags that templates write. An entry is one version, or a map by minor version of
# Kubernetes. The versions.yaml of a repository's own blueprint is merged over this one.
charts:
  aws-cloud-controller: 0.0.11
  azure-cloud-controller: 1.36.0
  # calico-crds is installed as a Helm release, which must fit in a Secret of 1,048,576 bytes. This version takes
  # 949,440, and 3.33 will not fit: deliver its CRDs as plain objects before you raise this.
  calico: v3.32.1
  cilium: 1.20.1
  cluster-autoscaler: 9.59.0
  descheduler: 0.36.0
  node-feature-discovery: 0.19.0
  openstack-cloud-controller: 2.36.0
  vsphere-cloud-controller: 1.36.0

# The oldest minor on which upstream tests the version above. An older cluster gets a warning.
testedFrom:
  calico: "1.34"
  cilium: "1.33"
  descheduler: "1.34"

images:
  busybox: 1.37.0
  # The backup job takes only etcdctl from this image.
  etcd: 3.6.5-0
  flux-cli: v2.9.4
  # This tag is in a file on the control-plane machines, so a change replaces them.
  kube-vip: v0.6.4
  pause: "3.10"
  rclone: 1.73.3

  # These are also the defaults in charts/NAME/values.yaml. Change both together.
  kindnet: v20250214-acbabc1a
  node-exporter: v1.12.1
  prometheus: v3.14.0
  prometheus-adapter: v0.12.0
  tas: 0.7.0

  # It simulates the scheduler, so its minor version is the cluster's.
  cluster-autoscaler:
    "1.31": v1.31.5
    "1.32": v1.32.7
    "1.33": v1.33.6
    "1.34": v1.34.5
    "1.35": v1.35.2
    "1.36": v1.36.1
  aws-cloud-controller:
    "1.31": v1.31.9
    "1.32": v1.32.8
    "1.33": v1.33.4
    "1.34": v1.34.3
    "1.35": v1.35.2
    "1.36": v1.36.1
  azure-cloud-controller:
    "1.31": v1.31.12
    "1.32": v1.32.17
    "1.33": v1.33.12
    "1.34": v1.34.9
    "1.35": v1.35.4
    "1.36": v1.36.0
  # Its major version is Kubernetes' minor. There is no 31: v32.2.5 is built on 1.31's cloud-provider library, while
  # v30 marks each new node's network as unavailable until a route controller, which we do not run, clears that.
  # The newest is also the default in charts/gcp-cloud-controller/values.yaml.
  gcp-cloud-controller:
    "1.31": v32.2.5
    "1.32": v32.2.5
    "1.33": v33.1.1
    "1.34": v34.2.0
    "1.35": v35.0.8
    "1.36": v36.0.7
  openstack-cloud-controller:
    "1.31": v1.31.0
    "1.32": v1.32.0
    "1.33": v1.33.0
    "1.34": v1.34.0
    "1.35": v1.35.0
    "1.36": v1.36.0
  vsphere-cloud-controller:
    "1.31": v1.31.0
    "1.32": v1.32.2
    "1.33": v1.33.0
    "1.34": v1.34.0
    "1.35": v1.35.0
    "1.36": v1.36.0
