"""What the API server stores for a manifest, as far as that decides whether it accepts an update."""

from __future__ import annotations

import base64
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from gitops_gen.support.kube.objects import Obj, dig, map_at, maps_at, texts_at
from gitops_gen.support.kube.schema import QUANTITY

_MODE = {"defaultMode": 0o644}
_PROBE = {"timeoutSeconds": 1, "periodSeconds": 10, "successThreshold": 1, "failureThreshold": 3}
_CONTAINER = {"terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File"}
_POD = {"dnsPolicy": "ClusterFirst", "restartPolicy": "Always", "schedulerName": "default-scheduler"}
_POD_ONLY = {"enableServiceLinks": True, "serviceAccount": "default", "preemptionPolicy": "PreemptLowerPriority"}
_VOLUME_MODE = {"volumeMode": "Filesystem"}

# The defaults of a map, by the end of its path. A path starts with the kind, and has no step for a list's items.
_DEFAULTS: dict[str, Obj] = {
    **dict.fromkeys(("Pod.spec", "template.spec"), _POD | {"terminationGracePeriodSeconds": 30, "securityContext": {}}),
    **dict.fromkeys(("containers", "initContainers"), _CONTAINER),
    **dict.fromkeys(("livenessProbe", "readinessProbe", "startupProbe"), _PROBE),
    **dict.fromkeys(("volumes.configMap", "volumes.downwardAPI", "volumes.projected", "volumes.secret"), _MODE),
    **dict.fromkeys(("volumeClaimTemplate.spec", "volumeClaimTemplates.spec"), _VOLUME_MODE),
    **dict.fromkeys(("PersistentVolume.spec", "PersistentVolumeClaim.spec"), _VOLUME_MODE),
    **{f"{request}.tolerations": {"operator": "Equal"} for request in ("exactly", "firstAvailable", "requests")},
    "azureDisk": {"cachingMode": "ReadWrite", "fsType": "ext4", "kind": "Shared"},
    "fieldRef": {"apiVersion": "v1"},
    "httpGet": {"path": "/", "scheme": "HTTP"},
    "iscsi": {"iscsiInterface": "default"},
    "onPodConditions": {"status": "True"},
    "ports": {"protocol": "TCP"},
    "rbd": {"pool": "rbd", "user": "admin", "keyring": "/etc/ceph/keyring"},
    "resourceFieldRef": {"divisor": "0"},
    "roleRef": {"apiGroup": "rbac.authorization.k8s.io"},
    "serviceAccountToken": {"expirationSeconds": 3600},
    "CSIDriver": {"spec": {}},
    "CSIDriver.spec": {"attachRequired": True, "volumeLifecycleModes": ["Persistent"]},
    "Deployment.spec": {"strategy": {}},
    "Job.spec": {"completionMode": "NonIndexed"},
    "PriorityClass": {"value": 0, "preemptionPolicy": "PreemptLowerPriority"},
    "Secret": {"type": "Opaque"},
    "Service.spec": {"type": "ClusterIP"},
    "StatefulSet.spec": {"podManagementPolicy": "OrderedReady", "revisionHistoryLimit": 10, "updateStrategy": {}},
    "StorageClass": {"reclaimPolicy": "Delete", "volumeBindingMode": "Immediate"},
}
_TEXT_MAPS = {"annotations", "binaryData", "data", "labels", "matchLabels", "nodeSelector", "parameters", "stringData"}
_TEXT_MAPS |= {"options", "volumeAttributes"}
_QUANTITY_MAPS = {"limits", "overhead", "requests"}
# For these fields the API server cannot tell false, 0 or {} from absent. For others, such as `privileged`, it can.
_ZERO_IS_ABSENT = {
    *("hostIPC", "hostNetwork", "hostPID", "readOnly", "stdin", "stdinOnce", "tty", "hostPort", "healthCheckNodePort"),
    *("initialDelaySeconds", "partition", "priority", "metadata", "resources", *_PROBE, *_TEXT_MAPS, *_QUANTITY_MAPS),
}
_MERGED_BY_NAME = ("containers", "initContainers", "volumes")
_POWERS = {"n": -3, "u": -2, "m": -1, "k": 1, "K": 1, "M": 2, "G": 3, "T": 4, "P": 5, "E": 6}


class Quantity(str):
    """A Kubernetes quantity that prints as it was written, and equals any other spelling of its amount."""

    @property
    def amount(self) -> Decimal:
        if not (found := re.fullmatch(r"(.*?)([A-Za-z])(i?)", self)):
            return Decimal(self)
        return Decimal(found[1]) * Decimal(1024 if found[3] else 1000) ** _POWERS[found[2]]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Quantity) and self.amount == other.amount

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.amount)


def created(manifest: Obj) -> Obj:
    """Return the object as the API server stores it: with defaults, and with one spelling for each value."""
    stored: Obj = _stored(manifest, f".{manifest['kind']}")
    return stored


def applied(old: Obj, new: Obj) -> Obj:
    """Return the object after a server-side apply of `new` over `old`, which keeps the defaults filled in for `old`."""
    return created(_merged(created(old), old, new))


def _merged(stored: Any, old: Any, new: Any, field: str = "") -> Any:
    if field in _MERGED_BY_NAME and isinstance(new, list):
        return [_merged(_namesake(stored, item), _namesake(old, item), item) for item in new]
    if not (isinstance(stored, dict) and isinstance(new, dict | None)):
        return new
    filled_in = {key: value for key, value in stored.items() if key not in map_at(old)}
    if new is None:  # a null takes away only what the old manifest wrote
        return filled_in or None
    return filled_in | {key: _merged(stored.get(key), dig(old, key), value, key) for key, value in new.items()}


def _namesake(items: Any, item: Any) -> Any:
    return next((one for one in maps_at(items) if one.get("name") == dig(item, "name")), None)


def _stored(data: Any, path: str) -> Any:
    field = path.rpartition(".")[2]
    if isinstance(data, list):
        return [_stored(item, path) for item in data]
    if not isinstance(data, dict):
        return _quantity(data) if field in ("divisor", "sizeLimit") else data
    if field in _TEXT_MAPS:
        return {key: "" if value is None else value for key, value in data.items()}
    if field in _QUANTITY_MAPS and not path.endswith(".devices.requests"):
        return {key: _quantity(value) for key, value in data.items()}
    found = {key: value for key, value in data.items() if not _is_absent(key, value)}
    ends = (field, ".".join(path.split(".")[-2:]))
    for end in ends:
        found = _DEFAULTS.get(end, {}) | found
    for end in ends:
        if derive := _DERIVED.get(end):
            found = derive(found)
    parts = ((key, _stored(value, f"{path}.{key}")) for key, value in found.items())
    return {key: value for key, value in parts if not _is_absent(key, value)}


def _is_absent(key: str, value: Any) -> bool:
    if value == "":  # a claim that asks for no class differs from one that asks for the default
        return key != "storageClassName"
    return value in (None, []) or (not value and key in _ZERO_IS_ABSENT)


def _quantity(value: Any) -> Any:
    is_sound = re.fullmatch(QUANTITY, str(value)) and not re.search("[eE].{4}", str(value))  # no absurd exponent
    return Quantity(value) if is_sound else value


def _container(container: Obj) -> Obj:
    name, _, digest = str(container.get("image")).partition("@")
    tag = name.rpartition("/")[2].partition(":")[2]
    return {"imagePullPolicy": "Always" if tag == "latest" or not (tag or digest) else "IfNotPresent"} | container


def _pod_template(spec: Obj) -> Obj:
    account = spec.get("serviceAccountName") or spec.get("serviceAccount")
    return spec | {"serviceAccountName": account, "serviceAccount": account}


def _pod(spec: Obj) -> Obj:
    def with_requests(container: Obj) -> Obj:
        resources = map_at(container, "resources")
        requests = map_at(resources, "limits") | map_at(resources, "requests")
        return container | {"resources": resources | {"requests": requests}}

    lists = {key: list(map(with_requests, maps_at(spec, key))) for key in ("containers", "initContainers")}
    return _pod_template(_POD_ONLY | spec) | lists


def _job(spec: Obj) -> Obj:
    return spec if "parallelism" in spec else {"completions": 1, "parallelism": 1} | spec


def _deployment_strategy(strategy: Obj) -> Obj:
    if strategy.get("type", "RollingUpdate") != "RollingUpdate":
        return strategy
    steps = {"maxSurge": "25%", "maxUnavailable": "25%"} | map_at(strategy, "rollingUpdate")
    return {"type": "RollingUpdate", "rollingUpdate": steps}


def _stateful_set_strategy(strategy: Obj) -> Obj:
    return strategy if "type" in strategy else {"type": "RollingUpdate", "rollingUpdate": {}} | strategy


def _secret(secret: Obj) -> Obj:
    texts = map_at(secret, "stringData").items()
    encoded = {key: base64.b64encode(str(text or "").encode(errors="replace")).decode() for key, text in texts}
    data = {key: "".join(str(text or "").split()) for key, text in map_at(secret, "data").items()}
    return secret | {"data": data | encoded, "stringData": None}


def _claim(spec: Obj) -> Obj:
    source = spec.get("dataSource") or spec.get("dataSourceRef")
    return {"dataSource": source, "dataSourceRef": source} | spec


def _node(spec: Obj) -> Obj:
    """Return a Node's spec with both fields for the pod range set. Where they differ, the older `podCIDR` wins."""
    ranges = texts_at(spec, "podCIDRs")
    first = spec.get("podCIDR") or next(iter(ranges), None)
    return spec | {"podCIDR": first, "podCIDRs": ranges if not first or first in ranges[:1] else [first]}


def _device_request(request: Obj) -> Obj:
    if "deviceClassName" not in request or request.get("allocationMode") == "All":
        return request
    return {"allocationMode": "ExactCount", "count": 1} | request


# The defaults that depend on other fields, by the end of the path as above.
_DERIVED: dict[str, Callable[[Obj], Obj]] = {
    **dict.fromkeys(("containers", "initContainers"), _container),
    **dict.fromkeys(("exactly", "firstAvailable", "devices.requests"), _device_request),
    "template.spec": _pod_template,
    "volumes": lambda volume: volume | {"emptyDir": {}} if volume.keys() == {"name"} else volume,
    "volumeClaimTemplates": lambda claim: {key: claim.get(key) for key in ("metadata", "spec")},
    "Job.spec": _job,
    "Node.spec": _node,
    "PersistentVolumeClaim.spec": _claim,
    "Pod.spec": _pod,
    "Secret": _secret,
    "spec.strategy": _deployment_strategy,
    "spec.updateStrategy": _stateful_set_strategy,
}
