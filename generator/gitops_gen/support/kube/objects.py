"""Looking into Kubernetes objects, which are plain dictionaries throughout."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

Obj = dict[str, Any]

LONG_RUNNING = ("DaemonSet", "Deployment", "StatefulSet")  # a change of the pod template restarts their pods
# An object of these kinds makes the API server call a Service, so requests fail while that Service is down.
CALLBACK_KINDS = ("APIService", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration")
_POD_TEMPLATE = {
    ("", "Pod"): (),
    ("", "ReplicationController"): ("spec", "template"),
    ("apps", "DaemonSet"): ("spec", "template"),
    ("apps", "Deployment"): ("spec", "template"),
    ("apps", "ReplicaSet"): ("spec", "template"),
    ("apps", "StatefulSet"): ("spec", "template"),
    ("batch", "Job"): ("spec", "template"),
    ("batch", "CronJob"): ("spec", "jobTemplate", "spec", "template"),
}


class Identity(NamedTuple):
    """The fields that make two manifests the same object."""

    group: str
    kind: str
    namespace: str
    name: str

    def __str__(self) -> str:
        return f"{self.kind} {self.namespace}/{self.name}" if self.namespace else f"{self.kind} {self.name}"


def identity(obj: Obj) -> Identity:
    metadata = obj["metadata"]
    group = obj["apiVersion"].rpartition("/")[0]
    return Identity(group, obj["kind"], metadata.get("namespace") or "", metadata["name"])


def is_encrypted(data: Any) -> bool:
    """Return whether SOPS wrote `data`."""
    return bool(dig(data, "sops", "mac"))


def malformed(data: Any) -> str:
    """Return the reason why `data` is not a Kubernetes object, or an empty string if it is one."""
    if not isinstance(data, dict):
        return "it is not a map"
    for path in (("apiVersion",), ("kind",), ("metadata", "name")):
        if not (value := dig(data, *path)):
            return f"it has no {'.'.join(path)}"
        if not isinstance(value, str):
            return f"its {'.'.join(path)} is not text"
    for field, expected in (("namespace", str), ("labels", dict), ("annotations", dict)):
        if not isinstance(data["metadata"].get(field), expected | None):
            return f"its metadata.{field} is not {'text' if expected is str else 'a map'}"
    return ""


def unlisted(document: Any) -> list[Any]:
    """Return the items of a `kind: List`, or else the document itself."""
    is_list = str(dig(document, "kind")).endswith("List") and isinstance(dig(document, "items"), list)
    return document["items"] if is_list else [document]


def dig(data: Any, *path: str) -> Any:
    """Return the value at `path` in nested maps, or None."""
    for key in path:
        if not isinstance(data, dict):
            return None
        data = data.get(key)
    return data


def pointer_steps(pointer: str) -> list[str]:
    """Return the keys and indexes of a JSON pointer, such as a JSON 6902 operation's `path`."""
    return [step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]


def map_at(data: Any, *path: str) -> Obj:
    """Return the map at `path`, or an empty map. A user's object can hold any type at any path."""
    found = dig(data, *path)
    return found if isinstance(found, dict) else {}


def texts_at(data: Any, *path: str) -> list[str]:
    """Return the items of the list at `path` as text, or an empty list if there is no such list."""
    items = dig(data, *path)
    return [str(item) for item in items] if isinstance(items, list) else []


def maps_at(data: Any, *path: str) -> list[Obj]:
    """Return the maps in the list at `path`, or an empty list if there is no such list."""
    items = dig(data, *path)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def of_kind(objects: Iterable[Obj], kind: str) -> list[Obj]:
    return [obj for obj in objects if obj["kind"] == kind]


def with_metadata(obj: Obj, **fields: Any) -> Obj:
    """Return a shallow copy of `obj` with these fields of its metadata set, or removed if they are empty."""
    metadata = {key: value for key, value in (obj["metadata"] | fields).items() if value or key not in fields}
    return obj | {"metadata": metadata}


def annotations_of(obj: Obj) -> dict[str, Any]:
    return obj["metadata"].get("annotations") or {}


def labels_of(obj: Obj) -> dict[str, Any]:
    return obj["metadata"].get("labels") or {}


def strings(data: Any) -> Iterator[str]:
    """Yield every text value in `data`."""
    pending = [data]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            yield item
        elif isinstance(item, dict | list):
            pending += item.values() if isinstance(item, dict) else item


def pod_template(obj: Obj) -> Obj | None:
    """Return the `metadata` and `spec` of the pods that `obj` runs, if it runs any."""
    path = _POD_TEMPLATE.get(identity(obj)[:2])
    template = None if path is None else dig(obj, *path)
    return template if isinstance(dig(template, "spec"), dict) else None


def containers(pod_spec: Obj) -> Iterator[Obj]:
    for field in ("initContainers", "containers", "ephemeralContainers"):
        yield from maps_at(pod_spec, field)


def configuration_of(pod: Obj) -> Iterator[tuple[str, str]]:
    """Yield the kind and name of each ConfigMap and Secret that the pod mounts or takes variables from."""
    holders = maps_at(pod, "volumes")
    holders += [source for volume in holders for source in maps_at(volume, "projected", "sources")]
    for container in containers(pod):
        holders += [*maps_at(container, "envFrom"), *(map_at(one, "valueFrom") for one in maps_at(container, "env"))]
    for kind, field in (("ConfigMap", "configMap"), ("Secret", "secret")):
        for reference in (holder.get(field + suffix) for holder in holders for suffix in ("", "Ref", "KeyRef")):
            if name := dig(reference, "name") or dig(reference, "secretName"):
                yield kind, str(name)
