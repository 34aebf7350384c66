"""The objects that kubeadm and the API server put into every cluster. A user's manifest may take one over."""

from __future__ import annotations

from typing import NamedTuple

from gitops_gen.support.kube.objects import Obj, dig, identity
from gitops_gen.support.kube.scope import BUILT_IN_NAMESPACES


class Maker(NamedTuple):
    name: str
    phase: str = ""  # the phase of `kubeadm init` that writes the object, if one phase alone does


_KUBEADM, _API_SERVER = Maker("kubeadm"), Maker("the API server")
_RBAC, _FLOW_CONTROL = "rbac.authorization.k8s.io", "flowcontrol.apiserver.k8s.io"

# Each entry has a group, some kinds, a namespace and some names. Every one of the kinds has every one of the names.
_OBJECTS = {
    Maker("kubeadm", "addon coredns"): (
        ("", "ConfigMap ServiceAccount", "kube-system", "coredns"),
        ("", "Service", "kube-system", "kube-dns"),
        ("apps", "Deployment", "kube-system", "coredns"),
        (_RBAC, "ClusterRole ClusterRoleBinding", "", "system:coredns"),
    ),
    Maker("kubeadm", "addon kube-proxy"): (
        ("", "ConfigMap ServiceAccount", "kube-system", "kube-proxy"),
        ("apps", "DaemonSet", "kube-system", "kube-proxy"),
        (_RBAC, "Role RoleBinding", "kube-system", "kube-proxy"),
        (_RBAC, "ClusterRoleBinding", "", "kubeadm:node-proxier"),
    ),
    Maker("kubeadm", "upload-config kubeadm"): (
        ("", "ConfigMap", "kube-system", "kubeadm-config"),
        (_RBAC, "Role RoleBinding", "kube-system", "kubeadm:nodes-kubeadm-config"),
    ),
    Maker("kubeadm", "upload-config kubelet"): (
        ("", "ConfigMap", "kube-system", "kubelet-config"),
        (_RBAC, "Role RoleBinding", "kube-system", "kubeadm:kubelet-config"),
    ),
    Maker("kubeadm", "bootstrap-token"): (
        ("", "ConfigMap", "kube-public", "cluster-info"),
        (_RBAC, "Role RoleBinding", "kube-public", "kubeadm:bootstrap-signer-clusterinfo"),
        (_RBAC, "ClusterRole ClusterRoleBinding", "", "kubeadm:get-nodes"),
        (
            *(_RBAC, "ClusterRoleBinding", ""),
            "kubeadm:kubelet-bootstrap kubeadm:node-autoapprove-bootstrap "
            "kubeadm:node-autoapprove-certificate-rotation",
        ),
    ),
    _API_SERVER: (
        ("", "Namespace", "", " ".join(BUILT_IN_NAMESPACES)),
        ("", "Service Endpoints", "default", "kubernetes"),
        (
            *("", "ConfigMap", "kube-system"),
            "extension-apiserver-authentication kube-apiserver-legacy-service-account-token-tracking",
        ),
        ("discovery.k8s.io", "EndpointSlice", "default", "kubernetes"),
        ("networking.k8s.io", "ServiceCIDR", "", "kubernetes"),
        ("scheduling.k8s.io", "PriorityClass", "", "system-cluster-critical system-node-critical"),
        (_FLOW_CONTROL, "FlowSchema PriorityLevelConfiguration", "", "catch-all exempt global-default"),
        (
            *(_FLOW_CONTROL, "FlowSchema", ""),
            "endpoint-controller kube-controller-manager kube-scheduler kube-system-service-accounts probes "
            "service-accounts system-leader-election system-node-high system-nodes workload-leader-election",
        ),
        (
            *(_FLOW_CONTROL, "PriorityLevelConfiguration", ""),
            "leader-election node-high system workload-high workload-low",
        ),
        (
            *(_RBAC, "ClusterRole ClusterRoleBinding", ""),
            "cluster-admin system:basic-user system:cluster-trust-bundle-discovery system:discovery "
            "system:kube-controller-manager system:kube-dns system:kube-scheduler system:monitoring system:node "
            "system:node-proxier system:public-info-viewer system:service-account-issuer-discovery "
            "system:volume-scheduler",
        ),
        (
            *(_RBAC, "ClusterRole", ""),
            "admin edit view system:aggregate-to-admin system:aggregate-to-edit system:aggregate-to-view "
            "system:auth-delegator system:heapster system:kube-aggregator system:kubelet-api-admin "
            "system:node-bootstrapper system:node-problem-detector system:persistent-volume-provisioner",
        ),
        (
            *(_RBAC, "Role RoleBinding", "kube-system"),
            "system::leader-locking-kube-controller-manager system::leader-locking-kube-scheduler",
        ),
        (_RBAC, "Role", "kube-system", "extension-apiserver-authentication-reader"),
        (_RBAC, "RoleBinding", "kube-system", "system::extension-apiserver-authentication-reader"),
    ),
}
_MAKERS = {
    (group, kind, namespace, name): maker
    for maker, entries in _OBJECTS.items()
    for group, kinds, namespace, names in entries
    for kind in kinds.split()
    for name in names.split()
}
# Releases of Kubernetes add to these families. Plain `system:` is not listed, because add-ons use that prefix too.
_RBAC_PREFIXES = {"kubeadm:": _KUBEADM, "system:controller:": _API_SERVER, "system:certificates.k8s.io:": _API_SERVER}


def maker_of(obj: Obj) -> Maker | None:
    """Return the program that creates this object in a new cluster, if that is kubeadm or the API server."""
    group, kind, namespace, name = key = identity(obj)
    if maker := _MAKERS.get(key):
        return maker
    if group == _RBAC and namespace in ("", "kube-system", "kube-public"):
        return next((maker for prefix, maker in _RBAC_PREFIXES.items() if name.startswith(prefix)), None)
    is_local_api = (group, kind) == ("apiregistration.k8s.io", "APIService") and not dig(obj, "spec", "service")
    return _API_SERVER if is_local_api else None
