"""Checks for flags of kube-apiserver that are each well formed, but together stop it or have no effect."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from gitops_gen.errors import Advice, Problem, did_you_mean
from gitops_gen.state.subject import Subject
from gitops_gen.support.kube.cluster_api import kubeadm_spec
from gitops_gen.support.kube.control_plane import API_SERVER
from gitops_gen.support.kube.flags import component_flags
from gitops_gen.support.kube.mounts import is_mounted, is_read_only
from gitops_gen.support.kube.objects import Obj

_OIDC_PAIR = ("oidc-issuer-url", "oidc-client-id")
_ISSUER = re.compile(r"(?i:https)://[^/?#@\s]+(/[^?#\s]*)?")
_ALGORITHMS = tuple(f"{family}{bits}" for family in ("RS", "ES", "PS") for bits in (256, 384, 512))
_MODES = ("ABAC", "AlwaysAllow", "AlwaysDeny", "Node", "RBAC", "Webhook")
_FILE_OF_MODE = {"Webhook": "authorization-webhook-config-file", "ABAC": "authorization-policy-file"}
_AUDIT_BACKENDS = ("audit-log-path", "audit-webhook-config-file")
_STOPS = "kube-apiserver would not start"


class _Fault(NamedTuple):
    flag: str
    message: str
    hint: str
    is_fatal: bool = True


def flags_agree(subject: Subject) -> Iterator[Problem]:
    for template in subject.cluster_api("KubeadmControlPlaneTemplate"):
        spec = kubeadm_spec(template.body)
        flags = component_flags(spec, API_SERVER)
        for fault in (*_oidc(flags), *_authorization(flags), *_audit(flags, spec)):
            written = subject.settings and subject.settings.get("controlPlane", "apiServer", "extraArgs", fault.flag)
            if fault.is_fatal:
                yield (written or template).problem(f"{_STOPS}: {fault.message}", fault.hint)
            else:
                yield Advice(**vars((written or template).problem(fault.message, fault.hint)))


def _oidc(flags: dict[str, str]) -> Iterator[_Fault]:
    if not (given := sorted(flag for flag in flags if flag.startswith("oidc-"))):
        return
    if flags.get("authentication-config"):
        yield _Fault(
            given[0],
            f"{given[0]} cannot be combined with authentication-config",
            "Move the issuer to the file that authentication-config names.",
        )
        return
    if missing := " and ".join(flag for flag in _OIDC_PAIR if not flags.get(flag)):
        yield _Fault(given[0], f"the oidc flags need {missing}", f"Set {missing}, or remove the oidc flags.")
    issuer = flags.get("oidc-issuer-url", "")
    if issuer and "{{" not in issuer and not _ISSUER.fullmatch(issuer):
        message = "oidc-issuer-url must be an https URL with no user, query or fragment"
        yield _Fault("oidc-issuer-url", message, "Write a URL such as: https://login.example.com/realms/staff")
    elif issuer and issuer == flags.get("service-account-issuer"):
        yield _Fault(
            "oidc-issuer-url",
            "oidc-issuer-url is also the service-account-issuer",
            "Give the two flags different URLs.",
        )
    if flags.get("oidc-username-claim") == "":
        yield _Fault("oidc-username-claim", "oidc-username-claim is empty", "Name a claim, or remove the flag.")
    for name in filter(None, flags.get("oidc-signing-algs", "").split(",")):
        if name not in _ALGORITHMS:
            yield _Fault("oidc-signing-algs", f"{name!r} is not a signing algorithm", did_you_mean("", _ALGORITHMS))
    if "=" not in (flags.get("oidc-required-claim") or "="):
        yield _Fault(
            "oidc-required-claim", "oidc-required-claim has no value for its claim", "Write the flag as claim=value."
        )


def _authorization(flags: dict[str, str]) -> Iterator[_Fault]:
    if flags.get("authorization-config"):
        for flag in flags:
            if flag == "authorization-mode" or flag.startswith("authorization-webhook-"):
                yield _Fault(
                    flag,
                    f"{flag} cannot be combined with authorization-config",
                    "Move the setting to the file that authorization-config names.",
                )
        return
    modes = flags.get("authorization-mode", "Node,RBAC").split(",")
    for mode in modes:
        if mode not in _MODES:
            yield _Fault("authorization-mode", f"{mode!r} is not an authorization mode", did_you_mean(mode, _MODES))
    for mode, flag in _FILE_OF_MODE.items():
        if mode in modes and not flags.get(flag):
            yield _Fault(
                "authorization-mode",
                f"the mode {mode} needs {flag}",
                f"Set {flag}, or remove {mode} from authorization-mode.",
            )
        elif flags.get(flag) and mode not in modes:
            yield _Fault(flag, f"{flag} needs the mode {mode}", f"Set authorization-mode to Node,RBAC,{mode}.")


def _audit(flags: dict[str, str], spec: Obj) -> Iterator[_Fault]:
    backends = [flag for flag in _AUDIT_BACKENDS if flags.get(flag)]
    if backends and not flags.get("audit-policy-file"):
        message = "kube-apiserver has no audit policy, so it records no request"
        yield _Fault(backends[0], message, "Set controlPlane.audit.enabled to true.", is_fatal=False)
    elif flags.get("audit-policy-file") and not backends:
        message = "kube-apiserver has nowhere to write its audit log, so it records no request"
        yield _Fault(
            "audit-policy-file", message, 'Set audit-log-path to a file, or to "-" for standard output.', is_fatal=False
        )
    log = flags.get("audit-log-path", "")
    if log in ("", "-") or log.startswith(("/dev/", "/proc/")):
        return
    folder = posixpath.dirname(log) or "the log's folder"
    hint = f'Mount {folder} for writing with extraVolumes, or set audit-log-path to "-".'
    if is_read_only(spec, API_SERVER, log):
        yield _Fault("audit-log-path", f"{log} is in a folder that the pod can only read", hint)
    elif not is_mounted(spec, API_SERVER, log):
        message = f"{log} is not mounted, so the audit log stays inside the container, and is lost when that restarts"
        yield _Fault("audit-log-path", message, hint, is_fatal=False)


RULES = (flags_agree,)
