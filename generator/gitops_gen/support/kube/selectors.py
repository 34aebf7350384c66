"""Label selectors and node selectors, as lists of requirements."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from gitops_gen.support.kube.objects import Obj, dig, map_at, maps_at, texts_at

_NODE_NAME = "metadata.name"


class Requirement(NamedTuple):
    key: str
    operator: str
    values: frozenset[str] = frozenset()

    def admits(self, value: Any) -> bool:
        """Return whether a label with this value meets the requirement.

        `value` is None if the label is absent. `Gt` and `Lt` are taken to ask only that the label exists.
        """
        if self.operator in ("In", "NotIn"):
            return (value is not None and str(value) in self.values) == (self.operator == "In")
        return (value is None) == (self.operator == "DoesNotExist")


Term = frozenset[Requirement]  # every requirement of a term must hold


def term_of(selector: Any) -> Term:
    """Return the requirements of a label selector, or of one term of a node affinity."""
    expressions = [*maps_at(selector, "matchExpressions"), *maps_at(selector, "matchFields")]
    return _equalities(map_at(selector, "matchLabels")) | {
        Requirement(str(one.get("key")), str(one.get("operator")), frozenset(texts_at(one, "values")))
        for one in expressions
    }


def selects(selector: Obj, labels: Obj) -> bool:
    """Return whether a label selector selects an object with these labels."""
    return matches(term_of(selector), labels)


def node_terms(pod_spec: Obj) -> frozenset[Term]:
    """Return the pod's terms for nodes. The pod fits a node that matches any one term."""
    fixed = _equalities(map_at(pod_spec, "nodeSelector"))
    if name := pod_spec.get("nodeName"):
        fixed |= _equalities({_NODE_NAME: name})
    required = dig(pod_spec, "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution")
    return frozenset(fixed | term_of(term) for term in maps_at(required, "nodeSelectorTerms") or [{}])


def matches(term: Iterable[Requirement], labels: Mapping[str, Any]) -> bool:
    return all(one.admits(labels.get(one.key)) for one in term)


def can_hold(term: Term) -> bool:
    """Return whether any set of labels could match the term."""
    for key in {one.key for one in term}:
        about = [one for one in term if one.key == key]
        candidates = (None, "\0", *(value for one in about for value in one.values))  # "\0" stands for any other value
        if not any(all(one.admits(value) for one in about) for value in candidates):
            return False
    return True


def _equalities(labels: Obj) -> Term:
    return frozenset(Requirement(key, "In", frozenset([str(value)])) for key, value in labels.items())
