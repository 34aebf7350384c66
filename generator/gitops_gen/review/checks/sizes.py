"""A check for objects that are larger than the API server or etcd accepts."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from gitops_gen.errors import Problem
from gitops_gen.model.build import Manifest
from gitops_gen.state.subject import Subject
from gitops_gen.support.kube.objects import Obj, map_at, pod_template

_MAX_ANNOTATIONS = 256 * 1024
_MAX_DATA = 1024 * 1024
_MAX_STORED = 1536 * 1024  # the default of etcd's --max-request-bytes
_MAX_REQUEST = 3 * 1024 * 1024
_TEXT_AND_BASE64 = {("", "ConfigMap"): ("data", "binaryData"), ("", "Secret"): ("stringData", "data")}


def objects_fit(subject: Subject) -> Iterator[Problem]:
    for manifest in (*subject.management, *subject.workload):
        if manifest.verbatim is None:  # encryption changes the size of a value
            size = _size(json.dumps(manifest.body, separators=(",", ":"), ensure_ascii=False, check_circular=False))
            if size > _MAX_ANNOTATIONS:
                yield from _excess(manifest, size)


def _excess(manifest: Manifest, size: int) -> Iterator[Problem]:
    body = manifest.body
    holders = {"the annotations of this object": body}
    if (template := pod_template(body)) and template is not body:
        holders["the annotations of this object's pods"] = template
    for what, holder in holders.items():
        total = sum(_size(key) + _size(value) for key, value in map_at(holder, "metadata", "annotations").items())
        if total > _MAX_ANNOTATIONS:
            message = f"{what} take {total:,} bytes, and the API server allows {_MAX_ANNOTATIONS:,}"
            yield manifest.problem(message, "Move the long annotations into a ConfigMap.")
    if fields := _TEXT_AND_BASE64.get(manifest.identity[:2]):
        if (total := _data_size(body, *fields)) > _MAX_DATA:
            message = f"the data of this object takes {total:,} bytes, and the API server allows {_MAX_DATA:,}"
            yield manifest.problem(message, "Split the object, or put the data in an image or a volume.")
            return
    elif _MAX_STORED < size <= _MAX_REQUEST:
        message = f"it takes more than the {_MAX_STORED:,} bytes that etcd stores by default, so it may be refused"
        yield manifest.advice(message, "Split the object, or raise etcd's max-request-bytes.")
    if size > _MAX_REQUEST:
        message = f"this object takes {size:,} bytes as JSON, and the API server allows {_MAX_REQUEST:,} in a request"
        yield manifest.problem(message, "Split the object.")


def _data_size(body: Obj, text_field: str, base64_field: str) -> int:
    """Return the size of the decoded values, without their keys. A text value replaces an encoded one of its key."""
    encoded = {
        key: len("".join(str(value or "").split()).rstrip("=")) for key, value in map_at(body, base64_field).items()
    }
    sizes = {key: length * 3 // 4 for key, length in encoded.items()}
    return sum((sizes | {key: _size(value) for key, value in map_at(body, text_field).items()}).values())


def _size(value: Any) -> int:
    return 0 if value is None else len(str(value).encode(errors="replace"))


RULES = (objects_fit,)
