"""Checks for flags that would stop a control-plane component, or quietly weaken it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from gitops_gen.errors import Problem, did_you_mean
from gitops_gen.spec.config import Config
from gitops_gen.support.kube.control_plane import KUBERNETES_OWN, ComponentKey

# kubeadm's certificates are RSA, and HTTP/2 over TLS 1.2 insists on an ECDHE AES-128-GCM suite.
_ESSENTIAL_SUITE = "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256"
_ECDHE_CIPHERS = (
    *("AES_128_GCM_SHA256", "AES_256_GCM_SHA384", "CHACHA20_POLY1305", "CHACHA20_POLY1305_SHA256"),
    *("AES_128_CBC_SHA", "AES_128_CBC_SHA256", "AES_256_CBC_SHA", "RC4_128_SHA"),
)
_RSA_CIPHERS = (
    *("3DES_EDE_CBC_SHA", "AES_128_CBC_SHA", "AES_128_CBC_SHA256", "AES_128_GCM_SHA256", "AES_256_CBC_SHA"),
    *("AES_256_GCM_SHA384", "RC4_128_SHA"),
)
SUITES = frozenset(
    {
        *(f"TLS_ECDHE_{key}_WITH_{cipher}" for key in ("ECDSA", "RSA") for cipher in _ECDHE_CIPHERS),
        *(f"TLS_RSA_WITH_{cipher}" for cipher in _RSA_CIPHERS),
        *("TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384", "TLS_CHACHA20_POLY1305_SHA256"),
        "TLS_ECDHE_RSA_WITH_3DES_EDE_CBC_SHA",
    }
)
_TLS_VERSIONS = ("VersionTLS10", "VersionTLS11", "VersionTLS12", "VersionTLS13")
_SET_ELSEWHERE: dict[tuple[ComponentKey, str], str] = {
    ("apiServer", "service-cluster-ip-range"): "network.services",
    ("controllerManager", "service-cluster-ip-range"): "network.services",
    ("controllerManager", "cluster-cidr"): "network.pods",
}


class _Needed(NamedTuple):
    """An item of one of kubeadm's lists, which a flag replaces whole."""

    component: ComponentKey
    flag: str
    names: tuple[str, ...]  # the item's spellings
    without: str  # what happens if the list lacks the item
    is_fatal: bool = False


_NEEDED = (
    _Needed("apiServer", "enable-admission-plugins", ("NodeRestriction",), "a kubelet can change any node and pod"),
    _Needed("apiServer", "authorization-mode", ("Node",), "kubelets lose their rights"),
    _Needed("apiServer", "authorization-mode", ("RBAC",), "roles have no effect"),
    _Needed(
        "controllerManager",
        "controllers",
        ("bootstrapsigner", "bootstrap-signer-controller"),
        "no machine can join",
        is_fatal=True,
    ),
    _Needed(
        "controllerManager", "controllers", ("tokencleaner", "token-cleaner-controller"), "expired join tokens pile up"
    ),
)


def tls_settings_work(config: Config) -> Iterator[Problem]:
    for component, _ in KUBERNETES_OWN:
        flags = config.flags_of(component)
        path = ("controlPlane", component, "extraArgs")
        minimum = flags.get("tls-min-version") or "VersionTLS12"
        if minimum not in _TLS_VERSIONS:
            message = f"{minimum} is not a TLS version, and the server would not start"
            yield config.problem((*path, "tls-min-version"), message, did_you_mean("", _TLS_VERSIONS))
        if not flags.get("tls-cipher-suites"):
            continue
        suites, at = flags["tls-cipher-suites"].split(","), (*path, "tls-cipher-suites")
        unknown = [suite for suite in suites if suite not in SUITES]
        for suite in unknown:
            hint = "Remove the space." if suite.strip() in SUITES else did_you_mean(suite, SUITES)
            yield config.problem(at, f"{suite!r} is not a cipher suite, and the server would not start", hint)
        if not unknown and _ESSENTIAL_SUITE not in suites and minimum != "VersionTLS13":
            starts = _ESSENTIAL_SUITE.replace("_RSA_", "_ECDSA_") in suites
            effect = "HTTP/2 clients could fail their TLS 1.2 handshake" if starts else "the server would not start"
            hint = f"Add {_ESSENTIAL_SUITE}, or set tls-min-version: VersionTLS13"
            yield config.problem(at, f"with this list {effect}", hint)


def flags_have_one_source(config: Config) -> Iterator[Problem]:
    for (component, flag), key in _SET_ELSEWHERE.items():
        if flag in config.flags_of(component):
            path = ("controlPlane", component, "extraArgs", flag)
            yield config.problem(path, f"this flag comes from {key}", f"Remove the flag, and set {key} instead.")
    flag = "admission-control-config-file"
    if config.keys["podSecurity"]["enabled"] and flag in config.flags_of("apiServer"):
        yield config.problem(
            ("controlPlane", "apiServer", "extraArgs", flag),
            "this flag would replace the Pod Security configuration",
            "Remove the flag, or to use your own admission configuration, set podSecurity.enabled: false",
        )


def lists_keep_what_kubeadm_puts_in(config: Config) -> Iterator[Problem]:
    for component, flag, names, without, is_fatal in _NEEDED:
        value = config.flags_of(component).get(flag)
        if value is not None and not set(names) & set(value.split(",")):
            report = config.problem if is_fatal else config.advice
            message = f"this replaces kubeadm's list, and without {names[0]} {without}"
            yield report(("controlPlane", component, "extraArgs", flag), message, f"Add {names[0]} to the flag's list.")


def machines_can_find_the_cluster(config: Config) -> Iterator[Problem]:
    if config.flags_of("apiServer").get("anonymous-auth", "").lower() in ("false", "f", "0"):
        yield config.problem(
            ("controlPlane", "apiServer", "extraArgs", "anonymous-auth"),
            "kubeadm's probes and joining machines ask anonymously, so no machine could join",
            "Remove the flag. To admit only those anonymous requests, set controlPlane.limitAnonymous: true",
        )


def api_server_has_no_cloud_provider(config: Config) -> Iterator[Problem]:
    for flag in ("cloud-provider", "cloud-config"):
        if flag in config.flags_of("apiServer") and config.version.minor >= 33:
            path = ("controlPlane", "apiServer", "extraArgs", flag)
            yield config.problem(path, "kube-apiserver lost this flag in 1.33, and would not start", "Remove the flag.")


RULES = (
    tls_settings_work,
    flags_have_one_source,
    lists_keep_what_kubeadm_puts_in,
    machines_can_find_the_cluster,
    api_server_has_no_cloud_provider,
)
