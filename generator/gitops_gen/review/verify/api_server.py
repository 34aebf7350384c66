"""A throw-away API server with the cluster's own flags and files. It dials nothing beyond loopback."""

from __future__ import annotations

import base64
import re
import secrets
from typing import NamedTuple

from gitops_gen.errors import HostError, Problem
from gitops_gen.review.report import Report
from gitops_gen.review.rig import Client, Rig
from gitops_gen.review.rig.kubeadm import Machine
from gitops_gen.review.verify.flags import flags_of, refused
from gitops_gen.support import yamlio
from gitops_gen.support.kube.cluster_api import file_contents
from gitops_gen.support.kube.control_plane import API_SERVER
from gitops_gen.support.kube.flags import component_flags
from gitops_gen.support.kube.mounts import parsed
from gitops_gen.support.kube.objects import Obj, map_at, maps_at

_NOWHERE = "https://127.0.0.1:1"
_OF_KUBEADM = ("enable-admission-plugins", "service-cluster-ip-range")  # kubeadm's other flags name the machine's files
# These flags say where the server listens and whom it calls, so the rig decides them.
_LEFT_OUT = re.compile(
    "(advertise|bind)-address|secure-port|cert-dir|endpoint-reconciler-type|enable-aggregator-routing|version|help"
    "|(etcd|peer|cloud|kubelet|requestheader|proxy-client|authorization|emulat|min-compatibility).*|.*-webhook-.*"
    "|service-account-(key|signing).*|tls-(cert|private|sni).*|token-auth-file|debug-socket-path|storage-backend"
)
_READ_AS_THEY_ARE = ("admission-control-config-file", "audit-policy-file", "oidc-ca-file")
_NAMES_A_FILE = re.compile(".*(file|config|path|dir)")


class Trial(NamedTuple):
    flags: list[str]
    left_out: list[str]  # the names of the cluster's other flags


def api_servers(rig: Rig, node: Machine, pods: dict[str, Obj], report: Report) -> list[Client]:
    """Start one API server as the management cluster, and another that admits what the workload cluster would."""
    flags, left_out = trial_of(node, pods)
    if left_out:
        report.unchecked.append(f"flags of kube-apiserver that need the real machine or network: {', '.join(left_out)}")
    try:
        return rig.api_servers([], flags)
    except HostError as error:
        rig.forget_stopped()
        servers = rig.api_servers([], [])  # if these start, the fault was in the flags
        report.problems.append(Problem(f"with the cluster's flags, {error}".replace(str(node.disk), "")))
        return servers


def trial_of(node: Machine, pods: dict[str, Obj]) -> Trial:
    """Return the flags for the throw-away server, and the names of those that are left out.

    A flag that this kube-apiserver cannot parse is dropped, because it would hide any other fault. `flags.check`
    reports it.
    """
    containers = maps_at(pods.get(API_SERVER.pod), "spec", "containers")
    command: list[str] = next((one["command"] for one in containers if one.get("name") == API_SERVER.pod), [])
    kubeadms = dict(word.removeprefix("--").partition("=")[::2] for word in command)
    given = {name: kubeadms[name] for name in _OF_KUBEADM if name in kubeadms}
    given |= component_flags(node.group.kubeadm, API_SERVER) if command else {}
    unread = {flag.name for flag, _ in refused(node.group.kubeadm) if flag.program == API_SERVER.pod}
    known = set(flags_of(API_SERVER.pod)) - unread
    values = {name: _value_here(node, name, value) for name, value in given.items() if name in known}
    return Trial(
        [f"--{name}={value}" for name, value in values.items() if value is not None],
        sorted(name for name, value in values.items() if value is None),
    )


def _value_here(node: Machine, name: str, value: str) -> str | None:
    """Return the flag's value in the trial, or None if the flag is left out."""
    if _LEFT_OUT.fullmatch(name) or "{{" in value:
        return None
    if name == "oidc-issuer-url":
        return value and _NOWHERE
    if not (value and _NAMES_A_FILE.fullmatch(name)) or name == "runtime-config":
        return value.replace("ImagePolicyWebhook", "NodeRestriction")  # that plug-in calls a webhook
    if name == "audit-log-path":
        return str(node.on_disk("/var/log/audit.log"))
    text = file_contents(node.group.kubeadm).get(value)
    if name == "encryption-provider-config":
        return _written(node, name, _with_a_made_up_key())
    if name == "authentication-config" and text:
        return _written(node, name, _with_issuers_on_loopback(text))
    return str(node.on_disk(value)) if name in _READ_AS_THEY_ARE and text else None


def _written(node: Machine, name: str, text: str) -> str:
    (path := node.disk / f"{name}.yaml").write_text(text, encoding="utf-8")
    return str(path)


def _with_a_made_up_key() -> str:
    key = {"name": "made-up", "secret": base64.b64encode(secrets.token_bytes(32)).decode()}
    resources = [{"resources": ["secrets"], "providers": [{"secretbox": {"keys": [key]}}, {"identity": {}}]}]
    return yamlio.dump(
        {"apiVersion": "apiserver.config.k8s.io/v1", "kind": "EncryptionConfiguration", "resources": resources}
    )


def _with_issuers_on_loopback(text: str) -> str:
    """Return the authentication configuration with each issuer's discovery address on loopback.

    The server asks each issuer for its keys at once, and starts even if none answers. It gets only the data that was
    parsed here, so that no issuer can hide in text that the server parses differently from gitops-gen.
    """
    configuration = map_at(parsed(text))
    issuers = [
        entry | {"issuer": _asked_at(map_at(entry, "issuer"), f"{_NOWHERE}/{number}")}
        for number, entry in enumerate(maps_at(configuration, "jwt"))
    ]
    return yamlio.dump(configuration | ({"jwt": issuers} if issuers else {}))


def _asked_at(issuer: Obj, address: str) -> Obj:
    return {key: value for key, value in issuer.items() if key != "egressSelectorType"} | {"discoveryURL": address}
