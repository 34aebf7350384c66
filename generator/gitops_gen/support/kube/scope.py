"""Which kinds live outside namespaces."""

from __future__ import annotations

import re
from collections.abc import Iterable

from gitops_gen.support.kube.objects import Obj, dig, of_kind

BUILT_IN_NAMESPACES = frozenset({"default", "kube-system", "kube-public", "kube-node-lease"})

_CALICO = "BGPConfiguration BGPPeer FelixConfiguration GlobalNetworkPolicy GlobalNetworkSet IPPool"
_CLUSTER_SCOPED = {
    "": "Namespace Node PersistentVolume",
    "admissionregistration.k8s.io": (
        "MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration "
        "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration"
    ),
    "apiextensions.k8s.io": "CustomResourceDefinition",
    "apiregistration.k8s.io": "APIService",
    "certificates.k8s.io": "CertificateSigningRequest ClusterTrustBundle",
    "flowcontrol.apiserver.k8s.io": "FlowSchema PriorityLevelConfiguration",
    "networking.k8s.io": "IPAddress IngressClass ServiceCIDR",
    "node.k8s.io": "RuntimeClass",
    "rbac.authorization.k8s.io": "ClusterRole ClusterRoleBinding",
    "resource.k8s.io": "DeviceClass ResourceSlice",
    "scheduling.k8s.io": "PriorityClass",
    "storage.k8s.io": "CSIDriver CSINode StorageClass VolumeAttachment VolumeAttributesClass",
    # Custom kinds whose definitions may be in a chart that is only referenced, or installed by an operator.
    "cert-manager.io": "ClusterIssuer",
    "cilium.io": "CiliumClusterwideNetworkPolicy CiliumL2AnnouncementPolicy CiliumLoadBalancerIPPool",
    "crd.projectcalico.org": _CALICO,
    "external-secrets.io": "ClusterExternalSecret ClusterPushSecret ClusterSecretStore",
    "gateway.networking.k8s.io": "GatewayClass",
    "karpenter.k8s.aws": "EC2NodeClass",
    "karpenter.sh": "NodePool",
    "keda.sh": "ClusterTriggerAuthentication",
    "kueue.x-k8s.io": "ClusterQueue ResourceFlavor WorkloadPriorityClass",
    "kyverno.io": "ClusterCleanupPolicy ClusterPolicy",
    "nvidia.com": "ClusterPolicy",
    "projectcalico.org": _CALICO,
    "snapshot.storage.k8s.io": "VolumeSnapshotClass VolumeSnapshotContent",
    "templates.gatekeeper.sh": "ConstraintTemplate",
    "trust.cert-manager.io": "Bundle",
    "infrastructure.cluster.x-k8s.io": (
        "AWSClusterControllerIdentity AWSClusterRoleIdentity AWSClusterStaticIdentity "
        "OpenStackClusterIdentity VSphereClusterIdentity VSphereDeploymentZone VSphereFailureDomain"
    ),
    "nfd.k8s-sigs.io": "NodeFeatureRule",
    "operator.tigera.io": "APIServer Goldmane Installation Whisker",
}
_KNOWN = frozenset((group, kind) for group, kinds in _CLUSTER_SCOPED.items() for kind in kinds.split())


def sounds_cluster_scoped(group: str, kind: str) -> bool:
    """Return whether the kind's name suggests that it takes no namespace.

    By convention, ClusterThing is the Thing of the whole cluster. In Cluster API it is a Thing about clusters.
    """
    return "." in group and not group.endswith("cluster.x-k8s.io") and re.match("Cluster[A-Z]", kind) is not None


def cluster_scoped_kinds(objects: Iterable[Obj] = ()) -> frozenset[tuple[str, str]]:
    """Return the (group, kind) pairs that take no namespace: the known ones, and those that `objects` define."""
    return _KNOWN | {
        (str(dig(crd, "spec", "group")), str(dig(crd, "spec", "names", "kind")))
        for crd in of_kind(objects, "CustomResourceDefinition")
        if dig(crd, "spec", "scope") == "Cluster"
    }
