"""How a machine reaches a registry: `network.proxy`, `registryMirrors` and `trustedCAs`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from gitops_gen.errors import Problem
from gitops_gen.spec import Config, provider_spec
from gitops_gen.spec.defaults import MACHINE_ROLES
from gitops_gen.spec.machine_text import not_a_certificate, too_long_for_a_file
from gitops_gen.spec.pools import entries, split_endpoint

_MIRROR = re.compile(r"https?://([-a-zA-Z0-9.]+|\[[0-9a-fA-F:]+\])(:[0-9]{1,5})?(/[-a-zA-Z0-9_.~]+)*/?")
_HUB_ALIASES = ("index.docker.io", "registry-1.docker.io", "hub.docker.com")


def template_names(config: Config) -> dict[str, Any]:
    proxy = config.keys["network"]["proxy"]
    return {"proxy": proxy and {"url": proxy["url"].rstrip("/"), "direct": _direct(config, proxy["noProxy"])}}


def _direct(config: Config, written: list[str]) -> list[str]:
    """Return the hosts and ranges that a machine reaches without the proxy.

    The cluster's own ranges are among them, because a CNI's plug-ins inherit containerd's variables and call the API
    server.
    """
    network, elsewhere = config.keys["network"], entries(config, "external-load-balancer", "external-etcd")
    addresses = [address for _, entry in elsewhere for address in (entry["endpoint"], *entry["endpoints"]) if address]
    own = [
        *("localhost", "127.0.0.0/8", ".svc", ".cluster.local", network["pods"], network["services"]),
        *map(str, provider_spec.machine_addresses(config).values()),
        *(urlsplit(one).hostname if "://" in one else split_endpoint(one)[0] for one in addresses),
        config.provider_facts["metadataAddress"],
    ]
    return list(dict.fromkeys(filter(None, [*own, *sorted(written)])))


def mirrors_can_be_asked(config: Config) -> Iterator[Problem]:
    for path, entry in entries(config, *MACHINE_ROLES):
        for registry, written in entry["registryMirrors"].items():
            at = (*path, "registryMirrors", registry)
            if registry in _HUB_ALIASES:
                message = "containerd calls Docker Hub docker.io, so an image's usual name never reaches this mirror"
                yield config.advice(at, message, "Name the registry docker.io instead.")
            for url in filter(None, written if isinstance(written, list) else [written]):
                if not _MIRROR.fullmatch(url):
                    hint = "Write the URL with no user or password, as in: https://harbor.example.com/v2/PROJECT"
                    yield config.problem(at, "this value is not the URL of a mirror", hint)


def authorities_are_certificates(config: Config) -> Iterator[Problem]:
    for path, entry in entries(config, *MACHINE_ROLES):
        for index, authority in enumerate(entry["trustedCAs"]):
            at, text = (*path, "trustedCAs", index), authority["content"]
            if bool(text) == bool(authority["secret"]):
                yield config.problem(at, "a trusted CA needs exactly one of content and secret")
            yield from not_a_certificate(config, (*at, "content"), text)
            hint = "List each certificate by itself, or take the certificates from a Secret."
            yield from too_long_for_a_file(config, (*at, "content"), (text or "").strip() + "\n", hint)


RULES = (mirrors_can_be_asked, authorities_are_certificates)
