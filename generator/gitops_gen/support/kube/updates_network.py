"""The updates of Services and address ranges that the API server refuses only in some cases."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.support.kube.objects import Obj, dig, map_at, texts_at
from gitops_gen.support.kube.updates_model import Refusal, Update


def service(update: Update) -> Iterator[Refusal]:
    """Yield the refusals for a Service. The API server keeps an address or a port that the new manifest leaves out."""
    old, new = map_at(update.old, "spec"), map_at(update.new, "spec")
    types = (old.get("type"), new.get("type"))
    if "ExternalName" in types:
        return
    before, after = _address(old), _address(new)
    if after and after != before:
        is_open = not before and after != "None"
        yield Refusal("spec.clusterIP", before, after, check=f"that the Service has {after} now" if is_open else "")
    elif before == "None" and types[1] != "ClusterIP":
        yield Refusal("spec.type", *types)
    before, after = (next(iter(texts_at(spec, "ipFamilies")), None) for spec in (old, new))
    if after and after != before and _address(old) != "None":
        check = "" if before else f"that the Service's first address is {after} now"
        if before or after != "IPv4":  # a cluster gives IPv4 unless it is set up otherwise
            yield Refusal("spec.ipFamilies", *update.at("spec.ipFamilies"), check=check)
    if types == ("LoadBalancer", "LoadBalancer"):
        yield from update.changed("spec.loadBalancerClass")
        before, after = update.at("spec.healthCheckNodePort")
        if after and after != before and update.at("spec.externalTrafficPolicy") == ("Local", "Local"):
            check = "" if before else f"that the Service has the health check port {after} now"
            yield Refusal("spec.healthCheckNodePort", before, after, check=check)


def _address(spec: Obj) -> str | None:
    return dig(spec, "clusterIP") or next(iter(texts_at(spec, "clusterIPs")), None)


def service_range(update: Update) -> Iterator[Refusal]:
    """Yield the refusal for a ServiceCIDR, which may gain a second range but cannot change otherwise."""
    before, after = (texts_at(side, "spec", "cidrs") for side in (update.old, update.new))
    if before != after[: len(before)]:
        yield from update.changed("spec.cidrs")
