"""A cluster of one provider, with all that the catalogue offers to it."""

from support import variants

MIRROR = "registry.example.com/mirror"
EVERYWHERE = (
    *("cert-manager", "envoy-gateway", "external-dns", "external-secrets"),
    *("gpu-operator", "kube-prometheus-stack", "metrics-server"),
)
ADDRESSES = """
apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata: {name: services, namespace: metallb-system}
spec: {addresses: [ADDRESSES]}
"""


def with_catalogue(new, provider, *settings):
    on = [f"addons.{name}.enabled=true" for name in EVERYWHERE]
    on += ["addons.csi.enabled=true"] if provider in ("aws", "azure", "openstack") else []
    if provider not in ("aws", "azure", "gcp"):
        on += ["addons.external-dns.values.provider.name=rfc2136", "addons.metallb.values.loadBalancerClass=metallb"]
    repo = variants.create(new, provider, *on, *settings)
    if provider not in ("aws", "azure", "gcp"):
        repo.write("resources/workload/addresses.yaml", ADDRESSES.replace("ADDRESSES", "198.51.100.0/26")).render()
    return repo
