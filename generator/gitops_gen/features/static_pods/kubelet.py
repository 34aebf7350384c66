"""The fields of KubeletConfiguration in Kubernetes 1.31 to 1.36, which no OpenAPI document describes."""

from __future__ import annotations

from typing import Any

_FIELDS_BY_TYPE = {
    "boolean": """
        cgroupsPerQOS cpuCFSQuota enableContentionProfiling enableControllerAttachDetach enableDebugFlagsHandler
        enableDebuggingHandlers enableProfilingHandler enableServer enableSystemLogHandler enableSystemLogQuery
        failCgroupV1 failSwapOn kernelMemcgNotification localStorageCapacityIsolation makeIPTablesUtilChains
        mergeDefaultEvictionSettings protectKernelDefaults registerNode rotateCertificates runOnce
        seccompDefault serializeImagePulls serverTLSBootstrap singleProcessOOMKill""",
    "string": """
        address apiVersion cgroupDriver cgroupRoot clusterDomain configMapAndSecretChangeDetectionStrategy
        containerLogMaxSize containerLogMonitorInterval containerRuntimeEndpoint contentType cpuCFSQuotaPeriod
        cpuManagerPolicy cpuManagerReconcilePeriod evictionPressureTransitionPeriod fileCheckFrequency
        hairpinMode healthzBindAddress httpCheckFrequency imageMaximumGCAge imageMinimumGCAge
        imagePullCredentialsVerificationPolicy imageServiceEndpoint kind kubeReservedCgroup kubeletCgroups
        memoryManagerPolicy memoryReservationPolicy nodeStatusReportFrequency nodeStatusUpdateFrequency
        podCIDR podLogsDir providerID
        reservedSystemCPUs resolvConf runtimeRequestTimeout showHiddenMetricsForVersion shutdownGracePeriod
        shutdownGracePeriodCriticalPods staticPodPath staticPodURL streamingConnectionIdleTimeout
        syncFrequency systemCgroups systemReservedCgroup tlsCertFile tlsMinVersion tlsPrivateKeyFile
        topologyManagerPolicy topologyManagerScope volumePluginDir volumeStatsAggPeriod""",
    "integer": """
        containerLogMaxFiles containerLogMaxWorkers eventBurst eventRecordQPS evictionMaxPodGracePeriod
        healthzPort imageGCHighThresholdPercent imageGCLowThresholdPercent iptablesDropBit
        iptablesMasqueradeBit kubeAPIBurst kubeAPIQPS maxOpenFiles maxParallelImagePulls maxPods
        nodeLeaseDurationSeconds nodeStatusMaxImages oomScoreAdj podPidsLimit podsPerCore port readOnlyPort
        registryBurst registryPullQPS""",
    "number": "memoryThrottlingFactor",
    "array": """
        allowedUnsafeSysctls clusterDNS enforceNodeAllocatable preloadedImagesVerificationAllowlist
        registerWithTaints reservedMemory shutdownGracePeriodByPodPriority tlsCipherSuites tlsCurvePreferences""",
    "object": "featureGates logging staticPodURLHeader tracing",
}
MAPS_OF_TEXT = (
    *("cpuManagerPolicyOptions", "evictionHard", "evictionMinimumReclaim", "evictionSoft", "evictionSoftGracePeriod"),
    *("kubeReserved", "qosReserved", "systemReserved", "topologyManagerPolicyOptions"),
)

# The first minor version of each field that 1.31 lacks. No field has been removed.
SINCE = {
    "crashLoopBackOff": 32,
    "singleProcessOOMKill": 32,
    "imagePullCredentialsVerificationPolicy": 33,
    "mergeDefaultEvictionSettings": 33,
    "preloadedImagesVerificationAllowlist": 33,
    "userNamespaces": 33,
    "memoryReservationPolicy": 36,
    "tlsCurvePreferences": 36,
}


def _object(**fields: Any) -> dict[str, Any]:
    properties = {name: {"type": field} if isinstance(field, str) else field for name, field in fields.items()}
    return {"type": "object", "properties": properties}


SCHEMA = _object(
    **{name: kind for kind, names in _FIELDS_BY_TYPE.items() for name in names.split()},
    **{name: {"type": "object", "additionalProperties": {"type": "string"}} for name in MAPS_OF_TEXT},
    authentication=_object(
        anonymous=_object(enabled="boolean"),
        webhook=_object(enabled="boolean", cacheTTL="string"),
        x509=_object(clientCAFile="string"),
    ),
    authorization=_object(mode="string", webhook=_object(cacheAuthorizedTTL="string", cacheUnauthorizedTTL="string")),
    crashLoopBackOff=_object(maxContainerRestartPeriod="string"),
    memorySwap=_object(swapBehavior="string"),
    userNamespaces=_object(idsPerPod="integer"),
)
