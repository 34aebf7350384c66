"""What a provider refuses in a template although each field has the right type, from the lists in `provider.yaml`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from gitops_gen.spec.keys import RefusalKeys
from gitops_gen.state.fields import as_list, holders_of
from gitops_gen.support.kube.objects import Obj, dig

_ANY_VALUE = "*"
_OWN_NAMESPACE = "$namespace"


class Refusal(NamedTuple):
    path: str
    reason: str
    values: list[Any]


def refusals_in(spec: Obj, rules: Iterable[RefusalKeys], namespace: str) -> Iterator[Refusal]:
    """Yield what the provider refuses in `spec`, which is a template's `spec.template.spec`."""

    def meets(around: Any, way: Obj) -> bool:
        return all(
            _fits(dig(spec if path.startswith("/") else around, *path.lstrip("/").split(".")), wanted, namespace)
            for path, wanted in way.items()
        )

    for rule in rules:
        for path in as_list(rule["path"]):
            holders, key = holders_of(spec, path)
            judged = [(one, one.get(key)) for one in holders if _fits(one.get(key), rule["values"] or _ANY_VALUE, "")]
            if rule["eachItem"]:
                judged = [(item, item) for _, items in judged for item in as_list(items)]
            if values := [value for around, value in judged if not any(meets(around, way) for way in rule["unless"])]:
                yield Refusal(path, rule["reason"], values)


def _fits(value: Any, wanted: Any, namespace: str) -> bool:
    is_set = bool(value) or value == {}  # the providers read 0 and false as they read no value
    if isinstance(wanted, list):
        return any(_fits(value, one, namespace) for one in wanted)
    if isinstance(wanted, dict):
        return isinstance(value, int) and bool(wanted.get("min", value) <= value <= wanted.get("max", value))
    if isinstance(wanted, str):
        return is_set and fnmatchcase(str(value), namespace if wanted == _OWN_NAMESPACE else wanted)
    return not is_set if wanted is None else bool(value == wanted)
