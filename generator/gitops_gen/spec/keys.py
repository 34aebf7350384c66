"""The type of each key of cluster.yaml and provider.yaml. tests/test_keys.py derives this file from the schemas."""

# ruff: noqa: UP013
from typing import Any, Literal, TypedDict

UpgradeKeys = TypedDict(
    "UpgradeKeys", {"order": list[str], "concurrency": int | None, "hold": list[str], "reached": str | None}
)
GitopsKeys = TypedDict(
    "GitopsKeys",
    {
        "engine": Literal["argocd", "flux", "none"],
        "delivery": Literal["sync", "crs", "helm"],
        "repoURL": str | None,
        "revision": str,
        "path": str,
        "namespace": str | None,
        "secretRef": str | None,
        "crossNamespaceRefs": bool,
    },
)
ProxyKeys = TypedDict("ProxyKeys", {"url": str, "noProxy": list[str]})
NetworkKeys = TypedDict(
    "NetworkKeys",
    {"pods": str, "services": str, "cni": Literal["kindnet", "calico", "cilium", "none"], "proxy": ProxyKeys | None},
)
AutoscaleKeys = TypedDict("AutoscaleKeys", {"min": int, "max": int})
SecretKeyKeys = TypedDict("SecretKeyKeys", {"name": str, "key": str})
FileKeys = TypedDict(
    "FileKeys", {"path": str, "content": str | None, "secret": SecretKeyKeys | None, "permissions": str, "owner": str}
)
HealthCheckKeys = TypedDict(
    "HealthCheckKeys",
    {"enabled": bool, "notReadyTimeout": str | None, "startupTimeout": str | None, "maxUnhealthy": str | None},
)
RolloutKeys = TypedDict(
    "RolloutKeys",
    {"maxSurge": str | None, "maxUnavailable": str | None, "drainTimeout": str | None, "replaceAfter": str | None},
)
UserKeys = TypedDict(
    "UserKeys", {"name": str, "sshKeys": list[str], "sudo": bool | None, "groups": list[str], "shell": str}
)
TrustedCAKeys = TypedDict("TrustedCAKeys", {"content": str | None, "secret": SecretKeyKeys | None})
NodeDefaultsKeys = TypedDict(
    "NodeDefaultsKeys",
    {
        "replicas": int | None,
        "autoscale": AutoscaleKeys | None,
        "zones": list[str],
        "machine": dict[str, Any],
        "labels": dict[str, str],
        "taints": list[str],
        "kubeletArgs": dict[str, str],
        "files": list[FileKeys],
        "preKubeadmCommands": list[str],
        "postKubeadmCommands": list[str],
        "healthCheck": HealthCheckKeys,
        "rollout": RolloutKeys,
        "kubelet": dict[str, Any],
        "users": list[UserKeys],
        "ntp": list[str],
        "trustedCAs": list[TrustedCAKeys],
        "registryMirrors": dict[str, str | list[str]],
    },
)
NodeKeys = TypedDict(
    "NodeKeys",
    {
        "replicas": int | None,
        "autoscale": AutoscaleKeys | None,
        "zones": list[str],
        "machine": dict[str, Any],
        "labels": dict[str, str],
        "taints": list[str],
        "kubeletArgs": dict[str, str],
        "files": list[FileKeys],
        "preKubeadmCommands": list[str],
        "postKubeadmCommands": list[str],
        "healthCheck": HealthCheckKeys,
        "rollout": RolloutKeys,
        "kubelet": dict[str, Any],
        "users": list[UserKeys],
        "ntp": list[str],
        "trustedCAs": list[TrustedCAKeys],
        "registryMirrors": dict[str, str | list[str]],
        "role": Literal["control-plane", "worker", "external-load-balancer", "external-etcd"],
        "name": str,
        "enabled": bool | None,
        "endpoint": str | None,
        "endpoints": list[str],
    },
)
VolumeKeys = TypedDict(
    "VolumeKeys",
    {
        "name": str,
        "hostPath": str,
        "mountPath": str | None,
        "readOnly": bool,
        "pathType": Literal["DirectoryOrCreate", "Directory", "FileOrCreate", "File", "Socket"] | None,
    },
)
VariableKeys = TypedDict("VariableKeys", {"name": str, "value": str})
ComponentKeys = TypedDict(
    "ComponentKeys",
    {
        "extraArgs": dict[str, str],
        "extraVolumes": list[VolumeKeys],
        "extraEnvs": dict[str, str] | list[VariableKeys] | None,
    },
)
SchedulerKeys = TypedDict(
    "SchedulerKeys",
    {
        "extraArgs": dict[str, str],
        "extraVolumes": list[VolumeKeys],
        "extraEnvs": dict[str, str] | list[VariableKeys] | None,
        "configuration": dict[str, Any],
    },
)
StaticPodPatchKeys = TypedDict("StaticPodPatchKeys", {"path": str, "target": str})
IssuerKeys = TypedDict(
    "IssuerKeys",
    {
        "issuerURL": str,
        "clientID": str | list[str],
        "usernameClaim": str,
        "usernamePrefix": str,
        "groupsClaim": str,
        "groupsPrefix": str,
        "requiredClaims": dict[str, str],
        "certificateAuthority": str | None,
        "adminGroups": list[str],
        "roles": dict[str, list[str]],
    },
)
AuditResourcesKeys = TypedDict("AuditResourcesKeys", {"group": str, "resources": list[str], "resourceNames": list[str]})
AuditRuleKeys = TypedDict(
    "AuditRuleKeys",
    {
        "level": Literal["None", "Metadata", "Request", "RequestResponse"],
        "users": list[str],
        "userGroups": list[str],
        "verbs": list[str],
        "namespaces": list[str],
        "resources": list[AuditResourcesKeys],
        "nonResourceURLs": list[str],
        "omitStages": list[Literal["RequestReceived", "ResponseStarted", "ResponseComplete", "Panic"]],
        "omitManagedFields": bool | None,
    },
)
AuditPolicyKeys = TypedDict(
    "AuditPolicyKeys",
    {
        "apiVersion": Literal["audit.k8s.io/v1"],
        "kind": Literal["Policy"],
        "metadata": dict[str, Any],
        "omitStages": list[Literal["RequestReceived", "ResponseStarted", "ResponseComplete", "Panic"]],
        "omitManagedFields": bool | None,
        "rules": list[AuditRuleKeys],
    },
)
AuditKeys = TypedDict(
    "AuditKeys",
    {"enabled": bool, "policy": str | AuditPolicyKeys | None, "maxAgeDays": int, "maxBackups": int, "maxSizeMB": int},
)
EncryptionKeys = TypedDict("EncryptionKeys", {"secret": SecretKeyKeys, "prepare": bool | None})
S3Keys = TypedDict(
    "S3Keys",
    {"bucket": str, "prefix": str | None, "endpoint": str | None, "region": str | None, "secretRef": str | None},
)
BackupKeys = TypedDict("BackupKeys", {"schedule": str, "keep": int, "s3": S3Keys})
ControlPlaneKeys = TypedDict(
    "ControlPlaneKeys",
    {
        "apiServer": ComponentKeys,
        "controllerManager": ComponentKeys,
        "scheduler": SchedulerKeys,
        "etcd": ComponentKeys,
        "patches": list[str | StaticPodPatchKeys],
        "schedulable": bool,
        "certSANs": list[str],
        "serviceAccountIssuer": str | None,
        "oidc": IssuerKeys | list[IssuerKeys] | None,
        "limitAnonymous": bool | None,
        "audit": AuditKeys | None,
        "encryption": EncryptionKeys | None,
        "backup": BackupKeys | None,
    },
)
PodSecurityKeys = TypedDict(
    "PodSecurityKeys",
    {
        "enabled": bool,
        "enforce": Literal["privileged", "baseline", "restricted"],
        "audit": Literal["privileged", "baseline", "restricted"],
        "warn": Literal["privileged", "baseline", "restricted"],
    },
)
ScrapeKeys = TypedDict("ScrapeKeys", {"port": int, "path": str, "namespace": str | None, "selector": dict[str, str]})
MetricKeys = TypedDict(
    "MetricKeys",
    {
        "query": str | None,
        "preset": Literal["load", "free_memory", "temperature", "power"] | None,
        "labels": dict[str, str],
        "rate": str | None,
        "aggregate": Literal["max", "min", "avg", "sum"],
        "scale": float | None,
        "default": float | None,
        "scrape": ScrapeKeys | None,
    },
)
ConditionsKeys = TypedDict("ConditionsKeys", {"anyOf": list[str], "allOf": list[str]})
LabelRuleKeys = TypedDict("LabelRuleKeys", {"when": str, "labels": dict[str, str]})
LabelConditionsKeys = TypedDict("LabelConditionsKeys", {"anyOf": list[LabelRuleKeys], "allOf": list[LabelRuleKeys]})
PolicyKeys = TypedDict(
    "PolicyKeys",
    {
        "namespace": str | list[str],
        "scheduleonmetric": str | list[str] | None,
        "dontschedule": str | list[str] | ConditionsKeys | None,
        "deschedule": str | list[str] | ConditionsKeys | None,
        "labeling": list[LabelRuleKeys] | LabelConditionsKeys | None,
    },
)
PrometheusKeys = TypedDict("PrometheusKeys", {"url": str, "nodeLabel": str})
TelemetryKeys = TypedDict(
    "TelemetryKeys",
    {
        "metrics": dict[str, MetricKeys],
        "policies": dict[str, PolicyKeys],
        "scrapeJobs": dict[str, ScrapeKeys],
        "textFiles": dict[str, str],
        "whenUnavailable": Literal["wait", "ignore"],
        "prometheus": PrometheusKeys | None,
    },
)
PciDeviceKeys = TypedDict("PciDeviceKeys", {"vendor": str | None, "device": str | None, "class": str | None})
KernelKeys = TypedDict("KernelKeys", {"minVersion": str | None, "modules": list[str], "config": list[str]})
FeatureTestKeys = TypedDict(
    "FeatureTestKeys",
    {
        "op": Literal[
            "In",
            "NotIn",
            "InRegexp",
            "Exists",
            "DoesNotExist",
            "Gt",
            "Ge",
            "Lt",
            "Le",
            "GtLt",
            "GeLe",
            "IsTrue",
            "IsFalse",
        ],
        "value": list[str],
        "type": Literal["version"] | None,
    },
)
FeatureTermKeys = TypedDict(
    "FeatureTermKeys",
    {"feature": str, "matchExpressions": dict[str, FeatureTestKeys], "matchName": FeatureTestKeys | None},
)
FeaturesKeys = TypedDict(
    "FeaturesKeys",
    {"cpu": list[str], "pci": list[PciDeviceKeys], "kernel": KernelKeys, "expressions": list[FeatureTermKeys]},
)
CellKeys = TypedDict(
    "CellKeys",
    {
        "pools": list[str],
        "zones": list[str],
        "features": FeaturesKeys,
        "policy": str | None,
        "namespaces": list[str],
        "dedicated": bool,
        "readers": list[str],
    },
)
ValuesSecretKeys = TypedDict("ValuesSecretKeys", {"name": str, "key": str})
ValuesFromKeys = TypedDict("ValuesFromKeys", {"secret": ValuesSecretKeys})
IdentityKeys = TypedDict("IdentityKeys", {"secretRef": str | None, "role": str | None})
AddonKeys = TypedDict(
    "AddonKeys",
    {
        "enabled": bool | None,
        "values": dict[str, Any],
        "valuesFiles": list[str],
        "valuesFrom": list[ValuesFromKeys],
        "secretRef": str | None,
        "identity": IdentityKeys | None,
        "namespace": str | None,
        "delivery": Literal["sync", "crs", "helm"] | None,
        "chart": str | None,
        "repo": str | None,
        "version": str | None,
        "dependsOn": list[str],
        "apiVersions": list[str],
        "podSecurity": Literal["privileged", "baseline", "restricted"] | None,
    },
)
GitSourceKeys = TypedDict("GitSourceKeys", {"git": str, "ref": str, "path": str | None})
ImagesKeys = TypedDict("ImagesKeys", {"mirror": str | None})
ChartsKeys = TypedDict("ChartsKeys", {"mirror": str | None, "secretRef": str | None})
ManagedProviderKeys = TypedDict(
    "ManagedProviderKeys",
    {
        "version": str | None,
        "kind": Literal["infrastructure", "ipam", "addon"],
        "secretRef": str | None,
        "featureGates": dict[str, bool],
    },
)
ManagementKeys = TypedDict(
    "ManagementKeys",
    {"providers": dict[str, ManagedProviderKeys], "version": str | None, "featureGates": dict[str, bool]},
)
SopsKeys = TypedDict("SopsKeys", {"secretRef": str})
SecretsKeys = TypedDict("SecretsKeys", {"allow": list[str], "sops": SopsKeys | None})
ReviewKeys = TypedDict(
    "ReviewKeys",
    {
        "ci": Literal["github", "gitlab", "none"],
        "toolSource": str | None,
        "failOn": Literal["safe", "disruptive", "destructive", "blocked"],
        "accept": list[str],
    },
)
Keys = TypedDict(
    "Keys",
    {
        "apiVersion": Literal["gitops-gen/v1"],
        "kind": Literal["ClusterConfig"],
        "name": str,
        "namespace": str | None,
        "edition": int | None,
        "kubernetesVersion": str,
        "upgrade": UpgradeKeys,
        "provider": dict[str, Any],
        "gitops": GitopsKeys,
        "network": NetworkKeys,
        "nodeDefaults": NodeDefaultsKeys,
        "nodes": list[NodeKeys],
        "controlPlane": ControlPlaneKeys,
        "podSecurity": PodSecurityKeys,
        "telemetry": TelemetryKeys,
        "cells": dict[str, CellKeys],
        "addons": dict[str, AddonKeys],
        "overlays": list[str | GitSourceKeys],
        "blueprint": str | GitSourceKeys | None,
        "resources": list[str],
        "images": ImagesKeys,
        "charts": ChartsKeys,
        "management": ManagementKeys,
        "secrets": SecretsKeys,
        "review": ReviewKeys,
        "settings": dict[str, Any],
    },
)
ImageFieldKeys = TypedDict("ImageFieldKeys", {"path": str, "schema": dict[str, Any]})
MachineTypesKeys = TypedDict("MachineTypesKeys", {"key": str, "arm64": str | None, "gpu": str | None})
RefusalKeys = TypedDict(
    "RefusalKeys",
    {"path": str | list[str], "values": list[Any], "eachItem": bool, "unless": list[dict[str, Any]], "reason": str},
)
DemandKeys = TypedDict(
    "DemandKeys",
    {
        "pattern": str | None,
        "longest": int | None,
        "suffix": str | None,
        "reserved": str | None,
        "message": str,
        "hint": str | None,
    },
)
ValidationKeys = TypedDict(
    "ValidationKeys",
    {
        "name": list[DemandKeys],
        "zone": list[DemandKeys],
        "file": list[DemandKeys],
        "label": list[DemandKeys],
        "tag": list[DemandKeys],
        "rules": list[str],
        "zoneLetters": dict[str, str],
    },
)
ProviderFacts = TypedDict(
    "ProviderFacts",
    {
        "origin": Literal["generated", "imported", "existing"],
        "apiVersion": str,
        "kindPrefix": str,
        "clusterctl": str | None,
        "image": ImageFieldKeys | None,
        "apiGroups": list[str],
        "acceptsEndpoint": bool,
        "placesControlPlane": bool,
        "reportsCapacity": bool,
        "flatNetwork": bool,
        "supports": list[Literal["loadBalancer", "tags", "dataDisks", "addressPool"]],
        "runsCloudInit": bool,
        "metadataAddress": str | None,
        "nodeStartupSeconds": int | None,
        "nodeUnreachableSeconds": int,
        "controlPlaneStartupSeconds": int | None,
        "maxUserDataBytes": int | None,
        "machineTypes": MachineTypesKeys | None,
        "clusterRefusals": list[RefusalKeys],
        "machineRefusals": list[RefusalKeys],
        "newMachineTemplateNote": str | None,
        "immutable": list[str],
        "account": list[str],
        "setOnce": list[str],
        "neverRemoved": list[str],
        "balancedZones": list[str],
        "inPlace": list[str],
        "laterMachines": list[str],
        "zones": list[str],
        "access": list[str],
        "clusterDefaults": dict[str, Any],
        "machineImmutable": list[str],
        "machineDefaults": dict[str, Any],
        "namespacePrefix": str | None,
        "validation": ValidationKeys | None,
    },
)
