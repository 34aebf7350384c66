"""Updates of Kubernetes' own kinds, and whether an API server refuses each, forwards and backwards."""

from typing import Any, NamedTuple

from gitops_gen.support import yamlio
from gitops_gen.support.kube.merge import merge_values

DEPENDS = "depends on the cluster"


class Row(NamedTuple):
    name: str
    old: dict
    new: dict
    refused: Any  # True, False or DEPENDS
    refused_back: Any


def rows(api_version, kind, common, *cases):
    """A case is a name, what each side adds to `common`, the verdict, and the one for going back if it differs."""

    def body(text):
        head = {"apiVersion": api_version, "kind": kind, "metadata": {}}
        return merge_values(merge_values(head, yamlio.load(f"{{{common}}}")), yamlio.load(f"{{{text}}}"))

    return [Row(f"{kind}: {name}", body(old), body(new), said[0], said[-1]) for name, old, new, *said in cases]


def spec(*cases, wrap="spec: {%s}"):
    return [(name, wrap % old, wrap % new, *said) for name, old, new, *said in cases]


def pod_spec(*cases):
    return spec(*cases, wrap="spec: {template: {spec: {%s}}}")


def main(fields="", image="a:1"):
    return f"containers: [{{name: a, image: '{image}', {fields}}}]"


def claims(size="1Gi", more="", head=""):
    wanted = f"accessModes: [ReadWriteOnce], resources: {{requests: {{storage: {size}}}}}, {more}"
    return f"volumeClaimTemplates: [{{{head} metadata: {{name: d}}, spec: {{{wanted}}}}}]"


def size(amount, class_name=None):
    named = "" if class_name is None else f", storageClassName: '{class_name}'"
    return f"resources: {{requests: {{storage: {amount}}}}}{named}"


def versions(stored, *others):
    schema = "served: true, schema: {openAPIV3Schema: {type: object}}"
    listed = (f"{{name: {name}, storage: {str(name == stored).lower()}, {schema}}}" for name in (stored, *others))
    return f"versions: [{', '.join(listed)}]"


def zone(key, value="a"):
    return f"nodeAffinity: {{required: {{nodeSelectorTerms: [matchExpressions: [{{key: {key}, operator: In, values: [{value}]}}]]}}}}"


def devices(fields):
    return f"devices: {{requests: [{{name: a, exactly: {{{fields}}}}}]}}"


STORAGE_CLASSES = [
    {
        "apiVersion": "storage.k8s.io/v1",
        "kind": "StorageClass",
        "metadata": {"name": name},
        "provisioner": "a.example/b",
    }
    | {"allowVolumeExpansion": name == "elastic"}
    for name in ("elastic", "rigid")
]
TEMPLATE = f"template: {{metadata: {{labels: {{a: b, c: d}}}}, spec: {{{main()}}}}}"
WORKLOAD = f"spec: {{selector: {{matchLabels: {{a: b}}}}, {TEMPLATE}}}"
JOB = f"template: {{spec: {{restartPolicy: Never, {main()}}}}}"
INDEXED = "completionMode: Indexed, completions: 2, parallelism: 2"
SELECTOR = ("selector", "", "selector: {matchLabels: {c: d}}", True)
IMAGE = ("image", main(), main(image="a:2"), False)
SOURCE = (
    "a source for a bare volume",
    "volumes: [name: v]",
    "volumes: [{name: v, secret: {secretName: s}}]",
    True,
    False,
)
POD_DEFAULTS = (
    "dnsPolicy: ClusterFirst, schedulerName: default-scheduler, terminationGracePeriodSeconds: 30, hostNetwork: false, "
    "securityContext: {}, nodeSelector: {}, tolerations: [], "
    + main("imagePullPolicy: IfNotPresent, terminationMessagePolicy: File, resources: {}, tty: false, workingDir: ''")
)
LOCAL = "type: LoadBalancer, externalTrafficPolicy: Local"
CLASS_NOTE = "metadata: {annotations: {volume.beta.kubernetes.io/storage-class: %s}}"
BINDINGS = (
    ("role", "", "roleRef: {name: b}", True),
    ("default group", "", "roleRef: {apiGroup: rbac.authorization.k8s.io}", False),
    ("subjects", "", "subjects: [{kind: User, name: a}]", False),
)
DEVICES = (
    ("class", devices("deviceClassName: a"), devices("deviceClassName: b"), True),
    (
        "defaults",
        devices("deviceClassName: a"),
        devices("deviceClassName: a, allocationMode: ExactCount, count: 1"),
        False,
    ),
)

# fmt: off
ROWS = [
    *rows("apps/v1", "Deployment", WORKLOAD,
        *spec(
            SELECTOR,
            ("empty expressions", "", "selector: {matchExpressions: []}", False),
            ("Recreate after the default", "", "strategy: {type: Recreate}", True, False),
            ("Recreate after a bare RollingUpdate", "strategy: {type: RollingUpdate}", "strategy: {type: Recreate}", True, False),
            ("Recreate after one step was written out", "strategy: {rollingUpdate: {maxSurge: 1}}", "strategy: {type: Recreate}", False),
            ("Recreate after both were", "strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}", "strategy: {type: Recreate}", False),
            ("Recreate after empty steps", "strategy: {rollingUpdate: {}}", "strategy: {type: Recreate}", False),
            ("Recreate with a null", "", "strategy: {type: Recreate, rollingUpdate: null}", True, False),
            ("Recreate with a null after one step", "strategy: {rollingUpdate: {maxSurge: 1}}", "strategy: {type: Recreate, rollingUpdate: null}", True, False),
            ("Recreate with a null after both", "strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}", "strategy: {type: Recreate, rollingUpdate: null}", False),
            ("Recreate after a null", "strategy: {rollingUpdate: null}", "strategy: {type: Recreate}", False),
        ),
        *pod_spec(IMAGE, SOURCE, ("another source", "volumes: [{name: v, configMap: {name: c}}]", "volumes: [{name: v, emptyDir: {}}]", False)),
    ),
    *rows("apps/v1", "DaemonSet", WORKLOAD, *spec(SELECTOR, ("OnDelete", "", "updateStrategy: {type: OnDelete}", False)), *pod_spec(SOURCE)),
    *rows("apps/v1", "ReplicaSet", WORKLOAD, *spec(SELECTOR), *pod_spec(IMAGE, SOURCE)),
    *rows("v1", "ReplicationController", f"spec: {{selector: {{a: b}}, {TEMPLATE}}}", *spec(("selector", "", "selector: {c: d}", False)), *pod_spec(SOURCE)),
    *rows("apps/v1", "StatefulSet", WORKLOAD,
        *spec(
            SELECTOR,
            ("service", "serviceName: a", "serviceName: b", True),
            ("pod management", "", "podManagementPolicy: Parallel", True),
            ("default pod management", "", "podManagementPolicy: OrderedReady", False),
            ("larger claims", claims(), claims("2Gi"), True),
            ("first claims", "", claims(), True),
            ("claims spelt out", claims(), claims("1024Mi", "volumeMode: Filesystem", "apiVersion: v1, kind: PersistentVolumeClaim,"), False),
            ("claims of no class", claims(), claims(more="storageClassName: ''"), True),
            ("OnDelete after the default", "", "updateStrategy: {type: OnDelete}", True, False),
            ("OnDelete after a bare RollingUpdate", "updateStrategy: {type: RollingUpdate}", "updateStrategy: {type: OnDelete}", False),
            ("OnDelete after a partition", "updateStrategy: {rollingUpdate: {partition: 0}}", "updateStrategy: {type: OnDelete}", False),
            ("free fields", "", "replicas: 3, minReadySeconds: 5, ordinals: {start: 1}", False),
            ("history", "", "revisionHistoryLimit: 2", False),
            ("default history", "", "revisionHistoryLimit: 10", False),
        ),
        *pod_spec(IMAGE, SOURCE),
    ),
    *rows("apps/v1", "ControllerRevision", "revision: 1, data: {a: b}", ("data", "", "data: {a: c}", True), ("revision", "", "revision: 2", False)),
    *rows("batch/v1", "CronJob", f"spec: {{schedule: '@daily', jobTemplate: {{spec: {{{JOB}}}}}}}",
        *spec(IMAGE, SOURCE, wrap="spec: {jobTemplate: {spec: {template: {spec: {%s}}}}}"),
    ),
    *rows("batch/v1", "Job", f"spec: {{{JOB}}}",
        *pod_spec(
            ("image", main(), main(image="a:2"), True),
            ("defaults", "", POD_DEFAULTS, False),
            ("default pull policy of latest", main(image="a"), main("imagePullPolicy: Always", "a"), False),
            ("another pull policy", main(), main("imagePullPolicy: Always"), True),
            ("a false that counts", main(), main("securityContext: {privileged: false}"), True),
            ("quantities", main("resources: {limits: {cpu: 0.5, memory: 1G}}"), main("resources: {limits: {cpu: 500m, memory: '1e9'}}"), False),
            ("order of arguments", main("args: [a, b]"), main("args: [b, a]"), True),
            ("order of variables", main("env: [{name: a}, {name: b}]"), main("env: [{name: b}, {name: a}]"), True),
            ("defaults in a container",
                main("ports: [containerPort: 80], livenessProbe: {httpGet: {port: 80}}, env: [{name: a, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]"),
                main("ports: [{containerPort: 80, protocol: TCP}], livenessProbe: {httpGet: {port: 80, path: /, scheme: HTTP}, periodSeconds: 10, initialDelaySeconds: 0}, env: [{name: a, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}]"),
                False),
            ("default mode", "volumes: [{name: v, secret: {secretName: s}}]", "volumes: [{name: v, secret: {secretName: s, defaultMode: 420}}]", False),
            ("an account, which the server keeps", "", "serviceAccountName: a", True, False),
            ("nodes", "", "nodeSelector: {a: b}", True),
        ),
        *spec(
            ("pod labels", "", "template: {metadata: {labels: {a: b}}}", True),
            ("completions", "", "completions: 2", True),
            ("default completions", "", "completions: 1, completionMode: NonIndexed", False, True),
            ("parallelism", "", "parallelism: 2", False, True),
            ("indexed completions with parallelism", INDEXED, INDEXED.replace("2", "3"), False),
            ("indexed completions alone", INDEXED, "completionMode: Indexed, completions: 3, parallelism: 2", True, False),
            ("completion mode", "completions: 2, parallelism: 2", INDEXED, True),
            ("retries for each index", INDEXED, f"{INDEXED}, backoffLimitPerIndex: 1", True),
            ("success policy", INDEXED, f"{INDEXED}, successPolicy: {{rules: [succeededCount: 1]}}", True),
            ("failure policy", "podReplacementPolicy: Failed", "podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [type: DisruptionTarget]}]}", True),
            ("manager", "", "managedBy: a.example/b", True),
            ("selector", *(f"manualSelector: true, selector: {{matchLabels: {{{one}}}}}, template: {{metadata: {{labels: {{a: b, c: d}}}}}}" for one in ("a: b", "c: d")), True),
            ("free fields", "", "backoffLimit: 1, suspend: true, activeDeadlineSeconds: 9, ttlSecondsAfterFinished: 9", False),
        ),
        *spec(
            ("nodes while suspended", "", "nodeSelector: {a: b}", DEPENDS),
            ("resources while suspended", main(), main("resources: {limits: {cpu: 1}}"), DEPENDS),
            ("image while suspended", main(), main(image="a:2"), True),
            ("host name while suspended", "", "hostname: a", True),
            wrap="spec: {suspend: true, template: {spec: {%s}}}",
        ),
    ),
    *rows("v1", "Pod", f"spec: {{{main()}}}",
        *spec(
            IMAGE,
            ("image with another default pull policy", main(), main(image="a:latest"), False),
            ("defaults", "", f"{POD_DEFAULTS}, restartPolicy: Always, enableServiceLinks: true", False),
            ("requests that follow limits", main("resources: {limits: {cpu: 1}}"), main("resources: {limits: {cpu: 1}, requests: {cpu: 1000m}}"), False),
            ("command", main(), main("command: [a]"), True),
            ("restart policy", "", "restartPolicy: Never", True),
            ("a toleration", "", "tolerations: [{key: a, operator: Exists}]", False, True),
            ("a deadline", "", "activeDeadlineSeconds: 9", False, True),
            ("a shorter deadline", "activeDeadlineSeconds: 9", "activeDeadlineSeconds: 5", False, True),
            ("a gate", "", "schedulingGates: [name: a]", True, False),
            ("nodes", "", "nodeSelector: {a: b}", True),
            ("nodes while gated", "schedulingGates: [name: a]", "schedulingGates: [name: a], nodeSelector: {a: b}", DEPENDS),
        ),
    ),
    *rows("v1", "Service", "spec: {selector: {a: b}, ports: [port: 80]}",
        *spec(
            ("headless", "", "clusterIP: None", True, False),
            ("headless to a load balancer", "clusterIP: None", "type: LoadBalancer", True),
            ("another address", "clusterIP: 10.128.0.ADDRESS", "clusterIP: None", True),
            ("an address", "", "clusterIP: 10.128.0.ADDRESS", DEPENDS, False),
            ("an empty address", "", "clusterIP: ''", False),
            ("node ports", "", "type: NodePort", False),
            ("a load balancer", "", LOCAL, False),
            ("an external name", "", "type: ExternalName, externalName: a.example", False),
            ("headless to an external name", "clusterIP: None", "type: ExternalName, externalName: a.example", False),
            ("default family", "", "ipFamilies: [IPv4], ipFamilyPolicy: SingleStack", False),
            ("class of the load balancer", "type: LoadBalancer", "type: LoadBalancer, loadBalancerClass: a.example/b", True),
            ("class with the load balancer", "", "type: LoadBalancer, loadBalancerClass: a.example/b", False),
            ("another health check port", f"{LOCAL}, healthCheckNodePort: PORT", f"{LOCAL}, healthCheckNodePort: OTHERPORT", True),
            ("a health check port", LOCAL, f"{LOCAL}, healthCheckNodePort: PORT", DEPENDS, False),
            ("ports and selector", "", "selector: {c: d}, ports: [port: 81]", False),
        ),
    ),
    *rows("v1", "ConfigMap", "data: {a: b}",
        ("data", "", "data: {a: c}", False),
        ("immutable data", "immutable: true", "immutable: true, data: {a: c}", True),
        ("an empty immutable value", "immutable: true", "immutable: true, data: {c: ''}", True),
        ("immutable binary data", "immutable: true", "immutable: true, binaryData: {c: YQ==}", True),
        ("made immutable with new data", "", "immutable: true, data: {a: c}", False, True),
        ("made mutable", "immutable: true", "immutable: false", True, False),
        ("labels of an immutable one", "immutable: true", "immutable: true, metadata: {labels: {a: b}}", False),
    ),
    *rows("v1", "Secret", "",
        ("type", "", "type: a.example/b", True),
        ("default type", "", "type: Opaque", False),
        ("data", "stringData: {a: b}", "stringData: {a: c}", False),
        ("immutable data", "immutable: true, stringData: {a: b}", "immutable: true, stringData: {a: c}", True),
        ("immutable data, encoded", "immutable: true, stringData: {a: b}", "immutable: true, data: {a: Yg==}", False),
        ("a text that the server keeps", "immutable: true, stringData: {a: b}", "immutable: true, stringData: {a: b, c: d}", True, False),
    ),
    *rows("v1", "PersistentVolumeClaim", f"spec: {{accessModes: [ReadWriteOnce], {size('1Gi')}}}",
        *spec(
            ("access", "", "accessModes: [ReadWriteMany]", True),
            ("mode", "", "volumeMode: Block", True),
            ("default mode and the same size", "", f"volumeMode: Filesystem, {size('1024Mi')}", False),
            ("selector", "", "selector: {matchLabels: {a: b}}", True),
            ("source", "", "dataSource: {kind: PersistentVolumeClaim, name: a}", True, False),
            ("another class", "storageClassName: a", "storageClassName: b", True),
            ("a class", "", "storageClassName: a", DEPENDS, True),
            ("a volume", "", "volumeName: a", DEPENDS, True),
            ("attributes", "", "volumeAttributesClassName: a", False, DEPENDS),
            ("growth in a class that allows it", size("1Gi", "elastic"), size("2Gi", "elastic"), False, True),
            ("growth in one that does not", size("1Gi", "rigid"), size("2Gi", "rigid"), True),
            ("growth in no class", size("1Gi", ""), size("2Gi", ""), True),
            ("growth in an unknown class", size("900Mi"), size("1Gi"), DEPENDS, True),
        ),
        ("class annotation", CLASS_NOTE % "a", CLASS_NOTE % "b", True),
        ("class annotation to field", CLASS_NOTE % "a", "spec: {storageClassName: a}", False, True),
        ("class annotation to another field", CLASS_NOTE % "a", "spec: {storageClassName: b}", True),
    ),
    *rows("v1", "PersistentVolume", "spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}}",
        *spec(("path", "nfs: {server: a, path: /a}", "nfs: {server: a, path: /b}", True), ("default type", "hostPath: {path: /a}", "hostPath: {path: /a, type: ''}", False)),
        *spec(
            ("handle", "", "volumeAttributes: {a: b}", True),
            ("writable", "", "readOnly: false", False),
            ("a secret for growth", "", "controllerExpandSecretRef: {name: a, namespace: a}", False, True),
            wrap="spec: {csi: {driver: a.example, volumeHandle: a, %s}}",
        ),
        *spec(
            ("mode", "", "volumeMode: Block", True),
            ("an affinity", "", zone("a"), False, True),
            ("another affinity", zone("a"), zone("a", "b"), True),
            ("a beta label's successor", zone("failure-domain.beta.kubernetes.io/zone"), zone("topology.kubernetes.io/zone"), False, True),
            ("attributes", "", "volumeAttributesClassName: a", False, True),
            ("free fields", "", "capacity: {storage: 2Gi}, accessModes: [ReadWriteMany], persistentVolumeReclaimPolicy: Delete, storageClassName: a, mountOptions: [a]", False),
            wrap="spec: {csi: {driver: a.example, volumeHandle: a}, %s}",
        ),
    ),
    *rows("v1", "ResourceQuota", "spec: {hard: {pods: 1}}",
        *spec(("scopes", "", "scopes: [BestEffort]", True), ("order of scopes", "scopes: [BestEffort, Terminating]", "scopes: [Terminating, BestEffort]", False), ("limit", "", "hard: {pods: 2}", False)),
    ),
    *rows("v1", "Node", "spec: {unschedulable: true}", *spec(("provider", "", "providerID: a", False, True), ("range", "podCIDR: 10.1.0.0/24", "podCIDR: 10.2.0.0/24", True), ("ranges, which the server keeps", "podCIDRs: [10.1.0.0/24]", "podCIDRs: [10.2.0.0/24]", False))),
    *rows("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"metadata: {{name: kilns.NAME.example}}, spec: {{group: NAME.example, scope: Cluster, names: {{kind: Kiln, plural: kilns}}, {versions('v1')}}}",
        *spec(
            ("scope", "", "scope: Namespaced", True),
            ("kind", "", "names: {kind: Oven}", True),
            ("short names", "", "names: {shortNames: [k], singular: kiln}", False),
            ("stored version dropped", "", versions("v2"), True),
            ("new stored version", "", versions("v2", "v1"), False, True),
            ("new served version", "", versions("v1", "v2"), False, DEPENDS),
        ),
    ),
    *rows("storage.k8s.io/v1", "StorageClass", "provisioner: a.example/b",
        ("provisioner", "", "provisioner: a.example/c", True),
        ("parameters", "", "parameters: {a: b}", True),
        ("reclaim policy", "", "reclaimPolicy: Retain", True),
        ("binding mode", "", "volumeBindingMode: WaitForFirstConsumer", True),
        ("defaults", "", "reclaimPolicy: Delete, volumeBindingMode: Immediate", False),
        ("empty parameters", "", "parameters: {}", True, False),
        ("free fields", "", "allowVolumeExpansion: true, mountOptions: [a]", False),
    ),
    *rows("storage.k8s.io/v1", "CSIDriver", "spec: {}",
        *spec(
            ("attaching", "", "attachRequired: false", True),
            ("modes", "", "volumeLifecycleModes: [Ephemeral]", True),
            ("defaults", "", "attachRequired: true, volumeLifecycleModes: [Persistent]", False),
            ("free fields", "", "podInfoOnMount: true, fsGroupPolicy: File, storageCapacity: true", False),
        ),
    ),
    *rows("storage.k8s.io/v1", "CSINode", "spec: {drivers: [{name: a, nodeID: a}]}",
        *spec(("a driver's node", "", "drivers: [{name: a, nodeID: b}]", True), ("another driver", "", "drivers: [{name: b, nodeID: b}]", False)),
    ),
    *rows("storage.k8s.io/v1", "CSIStorageCapacity", "storageClassName: a",
        ("class", "", "storageClassName: b", True), ("nodes", "", "nodeTopology: {matchLabels: {a: b}}", True), ("capacity", "", "capacity: 1Gi", False),
    ),
    *rows("storage.k8s.io/v1", "VolumeAttachment", "spec: {attacher: a, nodeName: a, source: {persistentVolumeName: a}}", *spec(("node", "", "nodeName: b", True))),
    *rows("storage.k8s.io/v1", "VolumeAttributesClass", "driverName: a, parameters: {a: b}", ("driver", "", "driverName: b", True), ("parameters", "", "parameters: {a: c}", True)),
    *rows("scheduling.k8s.io/v1", "PriorityClass", "value: 1",
        ("value", "", "value: 2", True), ("preemption", "", "preemptionPolicy: Never", True), ("default and text", "", "preemptionPolicy: PreemptLowerPriority, description: a", False),
    ),
    *rows("node.k8s.io/v1", "RuntimeClass", "handler: a", ("handler", "", "handler: b", True), ("overhead", "", "overhead: {podFixed: {cpu: 1}}", False)),
    *rows("networking.k8s.io/v1", "IngressClass", "spec: {controller: a.example/b}", *spec(("controller", "", "controller: a.example/c", True), ("parameters", "", "parameters: {kind: A, name: a}", False))),
    *rows("networking.k8s.io/v1", "IPAddress", "metadata: {name: 10.9.0.ADDRESS}, spec: {parentRef: {resource: a, name: a}}", *spec(("parent", "", "parentRef: {name: b}", True))),
    *rows("networking.k8s.io/v1", "ServiceCIDR", "spec: {cidrs: [10.7.0.0/24]}",
        *spec(("range", "", "cidrs: [10.8.0.0/24]", True), ("second range", "", "cidrs: [10.7.0.0/24, 'fd00::/112']", False, True)),
    ),
    *rows("discovery.k8s.io/v1", "EndpointSlice", "addressType: IPv4, endpoints: []", ("family", "", "addressType: IPv6", True), ("ports", "", "ports: [port: 80]", False)),
    *rows("rbac.authorization.k8s.io/v1", "RoleBinding", "roleRef: {kind: Role, name: a}", *BINDINGS),
    *rows("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "roleRef: {kind: ClusterRole, name: a}", *BINDINGS),
    *rows("resource.k8s.io/v1", "ResourceClaim", "", *spec(*DEVICES)),
    *rows("resource.k8s.io/v1", "ResourceClaimTemplate", "", *spec(*DEVICES, wrap="spec: {spec: {%s}}")),
    *rows("resource.k8s.io/v1", "ResourceSlice", "spec: {driver: a.example, nodeName: a, pool: {name: a, generation: 1, resourceSliceCount: 1}}",
        *spec(("driver", "", "driver: b.example", True), ("node", "", "nodeName: b", True), ("pool", "", "pool: {name: b}", True), ("generation", "", "pool: {generation: 2}", False)),
    ),
    *rows("resource.k8s.io/v1", "DeviceClass", "spec: {}", *spec(("selectors", "", "selectors: [cel: {expression: 'true'}]", False))),
    *rows("policy/v1", "PodDisruptionBudget", "spec: {selector: {matchLabels: {a: b}}}", *spec(("all", "minAvailable: 1", "maxUnavailable: 1, selector: {matchLabels: {a: c}}", False))),
    *rows("networking.k8s.io/v1", "NetworkPolicy", "spec: {podSelector: {}}", *spec(("all", "", "podSelector: {matchLabels: {a: b}}, policyTypes: [Egress]", False))),
]
# fmt: on
