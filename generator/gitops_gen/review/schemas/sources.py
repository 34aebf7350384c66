"""Where upstream publishes the CRDs against which the rendered output is checked."""

from __future__ import annotations

_RELEASES = {
    ("kubernetes-sigs/cluster-api", "v1.14.0"): [
        "core-components.yaml",
        "bootstrap-components.yaml",
        "control-plane-components.yaml",
        "infrastructure-components-development.yaml",
    ],
    ("kubernetes-sigs/cluster-api-provider-aws", "v2.11.1"): ["infrastructure-components.yaml"],
    ("kubernetes-sigs/cluster-api-provider-azure", "v1.26.0"): ["infrastructure-components.yaml"],
    ("kubernetes-sigs/cluster-api-provider-gcp", "v1.12.0"): ["infrastructure-components.yaml"],
    ("kubernetes-sigs/cluster-api-provider-openstack", "v0.14.7"): ["infrastructure-components.yaml"],
    ("kubernetes-sigs/cluster-api-provider-vsphere", "v1.16.1"): ["infrastructure-components.yaml"],
    ("metal3-io/cluster-api-provider-metal3", "v1.13.2"): ["infrastructure-components.yaml"],
    ("fluxcd/source-controller", "v1.9.1"): ["source-controller.crds.yaml"],
    ("fluxcd/kustomize-controller", "v1.9.4"): ["kustomize-controller.crds.yaml"],
    ("fluxcd/helm-controller", "v1.6.3"): ["helm-controller.crds.yaml"],
    ("cert-manager/cert-manager", "v1.21.1"): ["cert-manager.crds.yaml"],
}
_SOURCE_FILES = {
    ("argoproj/argo-cd", "v3.5.1"): ["manifests/crds/application-crd.yaml", "manifests/crds/appproject-crd.yaml"],
    ("kubernetes-sigs/node-feature-discovery", "v0.19.0"): ["deployment/base/nfd-crds/nfd-api-crds.yaml"],
}

URLS = (
    *(
        f"https://github.com/{repo}/releases/download/{tag}/{asset}"
        for (repo, tag), assets in _RELEASES.items()
        for asset in assets
    ),
    *(
        f"https://raw.githubusercontent.com/{repo}/{tag}/{path}"
        for (repo, tag), paths in _SOURCE_FILES.items()
        for path in paths
    ),
)
