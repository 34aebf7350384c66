"""What a Role or a ClusterRole allows."""

from __future__ import annotations

from gitops_gen.support.kube.objects import Obj, maps_at, texts_at


def granted(role: Obj, verb: str, group: str) -> set[str]:
    """Return the resources of `group` on which `role` allows `verb` for every object, as the rules write them."""
    return {
        resource
        for rule in maps_at(role, "rules")
        if {verb, "*"} & set(texts_at(rule, "verbs")) and {group, "*"} & set(texts_at(rule, "apiGroups"))
        if set(texts_at(rule, "resourceNames")) <= {"*"}
        for resource in texts_at(rule, "resources")
    }


def covers(resources: set[str], resource: str) -> bool:
    _, slash, subresource = resource.partition("/")
    return resource in resources or "*" in resources or bool(slash and f"*/{subresource}" in resources)
