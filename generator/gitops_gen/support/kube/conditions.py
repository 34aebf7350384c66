"""The conditions in an object's status."""

from __future__ import annotations

from gitops_gen.support.kube.objects import Obj, dig, maps_at


def condition(obj: Obj, name: str) -> Obj:
    """Return the condition called `name`, or an empty map if it is absent or describes another generation."""
    generation = dig(obj, "metadata", "generation")
    for one in maps_at(obj, "status", "conditions"):
        if one.get("type") == name and generation in (None, one.get("observedGeneration", generation)):
            return one
    return {}


def is_true(obj: Obj, name: str) -> bool:
    return condition(obj, name).get("status") == "True"


def is_observed(obj: Obj) -> bool:
    """Return whether the object's controller has seen its latest spec."""
    return dig(obj, "metadata", "generation") in (None, dig(obj, "status", "observedGeneration"))


def message_of(found: Obj) -> str:
    """Return a condition's message on one line, without the stars with which Cluster API writes lists."""
    lines = (line.strip(" *") for line in str(found.get("message") or found.get("reason") or "").splitlines())
    return " ".join(filter(None, lines))
