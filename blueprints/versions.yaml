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

  # The catalogue.
  aws-csi: 2.64.0
  azure-csi: 1.34.5
  cert-manager: v1.21.1
  envoy-gateway: v1.9.0
  external-dns: 1.21.1
  external-secrets: 2.9.0
  gpu-operator: v26.7.0
  kube-prometheus-stack: 88.5.3
  metallb: 0.16.1
  metrics-server: 3.13.1
  openstack-csi: 2.36.0

  # A management cluster.
  argo-cd: 10.1.1
  cluster-api-operator: 0.28.0
  flux2: 2.18.3

# What a management cluster installs. Each other provider's version is in `clusterctl` of its provider.yaml.
providers:
  cluster-api: v1.14.0
  metal3-ipam: v1.13.2

# For a minor on which upstream does not test the version above, the version that takes its place.
olderCharts:
  calico: {"1.31": v3.30.7, "1.32": v3.31.7, "1.33": v3.31.7}
  cert-manager: {"1.31": v1.19.6, "1.32": v1.20.3}
  # Cilium can be upgraded only by one minor at a time.
  cilium: {"1.31": 1.18.17, "1.32": 1.19.12}
  descheduler: {"1.31": 0.31.0, "1.32": 0.32.2, "1.33": 0.33.0, "1.34": 0.34.0, "1.35": 0.35.1}
  envoy-gateway: {"1.31": v1.6.7, "1.32": v1.8.3}
  # Upstream tested only its 0.x versions below 1.34, and those get no more fixes.
  external-secrets: {"1.31": 2.6.0, "1.32": 2.6.0, "1.33": 2.6.0, "1.34": 2.6.0, "1.35": 2.8.0}
  gpu-operator: {"1.31": v25.10.1, "1.32": v26.3.3}
  openstack-csi: {"1.31": 2.31.8, "1.32": 2.32.2, "1.33": 2.33.1, "1.34": 2.34.3, "1.35": 2.35.0}

# By version of a chart, the tag of an image that it brings. `show images` needs these, because no object in git has them.
chartImages:
  cilium-envoy:
    1.18.17: v1.38.9-1794525428-787f14010d2a4ee23e811891f59b40baf56d04cd@sha256:711f7c0b1653b84dec7dc9fc19333abc93a0283474e40e6cb542bfb0d7a2527b
    1.19.12: v1.39.6-1797429936-be3ad306cce229ce1db92133f22896ce20ebaae8@sha256:1e8c95f83ea8b4837790e8277d0cacf585e8dfca29bcb0807967bc1a2c6e8411
    1.20.1: v1.37.5-1786810558-766ccfb37260a43e9d228837aa84ce3faf9f64e7@sha256:75b8094c7127736a2ffd2dce3945e0931cb6df21b0372ff661940eca26730b91
  envoy: {v1.6.7: distroless-v1.36.6, v1.8.3: distroless-v1.38.3, v1.9.0: distroless-v1.39.0}
  tigera-operator: {v3.30.7: v1.38.13, v3.31.7: v1.40.15, v3.32.1: v1.42.3}

# The oldest minor on which upstream tests the version under `charts`. A cluster of the first edition has that version
# on an older minor too, because a running CNI must not be downgraded, and gets a warning.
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
