"""The addresses that the user's IPAddressPools give to MetalLB."""

from __future__ import annotations

import contextlib
import ipaddress
from collections.abc import Iterator

from gitops_gen.errors import Problem
from gitops_gen.spec.made_elsewhere import keys_in_effect
from gitops_gen.state.subject import Subject
from gitops_gen.support.kube.objects import dig, texts_at

Network = ipaddress.IPv4Network | ipaddress.IPv6Network


def metallb_has_free_addresses(subject: Subject) -> Iterator[Problem]:
    if not (subject.spec and (addon := subject.spec.addons.get("metallb")) and addon.is_from_catalogue):
        return
    config, endpoint = subject.spec.config, subject.spec.topology.endpoint
    pools = [one for one in subject.workload if one.identity[:2] == ("metallb.io", "IPAddressPool")]
    if not pools:
        hint = f"Put an IPAddressPool and an L2Advertisement of the namespace {addon.namespace} in resources/workload."
        yield config.advice(("addons", "metallb"), "MetalLB has no addresses to give to Services", hint)
    network = (config.own_keys if config.origin == "generated" else keys_in_effect(config))["network"]
    taken = {
        "the range of pods": network.get("pods"),
        "the range of Services": network.get("services"),
        "the address of the API server": config.own_keys["provider"].get("virtualIP") or dig(endpoint, "host"),
    }
    for pool in pools:
        if pool.identity.namespace != addon.namespace:
            message = "MetalLB reads only the pools of its own namespace"
            yield pool.problem(message, f"Set metadata.namespace to {addon.namespace}.")
        for written in texts_at(pool.body, "spec", "addresses"):
            if not (networks := _networks(written)):
                hint = "Write a range such as 10.0.0.64/26 or 10.0.0.50-10.0.0.99."
                yield pool.problem(f"MetalLB cannot read {written} as addresses", hint)
            for what, text in taken.items():
                if any(one.overlaps(other) for one in networks for other in _networks(f"{text}-{text}", str(text))):
                    yield pool.problem(f"{written} overlaps {what}, {text}", "Choose addresses that nothing else uses.")


def _networks(*spellings: str) -> list[Network]:
    """Return the networks of the first spelling that is a range, written with a mask or as FIRST-LAST."""
    for text in spellings:
        with contextlib.suppress(ValueError, TypeError):
            if "/" in text:
                return [ipaddress.ip_network(text.strip(), strict=False)]
            first, last = (ipaddress.ip_address(end.strip()) for end in text.split("-"))
            return list(ipaddress.summarize_address_range(first, last))
    return []


RULES = (metallb_has_free_addresses,)
