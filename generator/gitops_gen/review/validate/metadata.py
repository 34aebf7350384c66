"""The syntax of names, labels, annotations and data keys, which the API server checks and no schema holds."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gitops_gen.support.kube.names import is_dns_label, is_dns_subdomain, is_label_key, is_label_value
from gitops_gen.support.kube.objects import Obj, annotations_of, dig, identity, labels_of, map_at
from gitops_gen.support.kube.schema import Fault

# These groups and kinds have looser rules for names.
_FREELY_NAMED_GROUPS = ("apiregistration.k8s.io", "certificates.k8s.io", "rbac.authorization.k8s.io")
_FREELY_NAMED_KINDS = ("CSIDriver", "Event", "IPAddress", "PodDisruptionBudget")
# A Job's name becomes a label's value, and a CronJob adds 11 characters for its Jobs.
_LONGEST_NAMES = {("batch", "Job"): 63, ("batch", "CronJob"): 52}
_DATA_KEY = re.compile(r"(?!\.\.|\.$)[-._a-zA-Z0-9]{1,253}")
_LABEL_HINT = "Use up to 63 letters, digits, hyphens, dots and underscores, with a letter or digit at each end."


def metadata_faults(obj: Obj) -> Iterator[Fault]:
    group, kind, namespace, name = identity(obj)
    is_label = (group, kind) in (("", "Namespace"), ("", "Service"))
    is_free = group in _FREELY_NAMED_GROUPS or kind in _FREELY_NAMED_KINDS
    for field, text, is_short in (("name", "" if is_free else name, is_label), ("namespace", namespace, True)):
        if text and not (is_dns_label(text) if is_short else is_dns_subdomain(text)):
            allowed = "63 lower-case letters, digits and" if is_short else "253 lower-case letters, digits, dots and"
            yield Fault(("metadata", field), f"{text} is not a valid {field}", f"Use up to {allowed} hyphens.")
    if len(name) > (limit := _LONGEST_NAMES.get((group, kind), len(name))) and not dig(obj, "spec", "manualSelector"):
        yield Fault(
            ("metadata", "name"), f"this name has {len(name)} characters, but a {kind}'s name may have at most {limit}"
        )
    for field in ("data", "binaryData", "stringData") if (group, kind) in (("", "ConfigMap"), ("", "Secret")) else ():
        for key in (key for key in map_at(obj, field) if not _DATA_KEY.fullmatch(key)):
            yield Fault(
                (field, key), "this key is not valid", "Use up to 253 letters, digits, hyphens, dots and underscores."
            )
    for key, value in labels_of(obj).items():
        if not is_label_key(key):
            yield Fault(("metadata", "labels", key), "this key is not valid", _LABEL_HINT)
        elif isinstance(value, str) and not is_label_value(value):
            yield Fault(("metadata", "labels", key), f"{value} is not a valid label value", _LABEL_HINT)
    for key in annotations_of(obj):
        if not is_label_key(key.lower()):
            yield Fault(("metadata", "annotations", key), "this key is not valid", _LABEL_HINT)
