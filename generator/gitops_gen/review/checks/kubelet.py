"""Checks for kubelet settings that stop the kubelet unless another setting is there too."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from gitops_gen.errors import Advice, Problem, did_you_mean
from gitops_gen.state.subject import Subject
from gitops_gen.state.written import entry_of
from gitops_gen.support.kube.cluster_api import file_contents, kubeadm_spec
from gitops_gen.support.kube.feature_gates import KUBELET_TARGET
from gitops_gen.support.kube.flags import kubelet_flags
from gitops_gen.support.kube.mounts import parsed
from gitops_gen.support.kube.objects import Obj, dig

_FIELDS = {
    "cpu-manager-policy": "cpuManagerPolicy",
    "eviction-soft": "evictionSoft",
    "eviction-soft-grace-period": "evictionSoftGracePeriod",
    "kube-reserved": "kubeReserved",
    "memory-manager-policy": "memoryManagerPolicy",
    "reserved-cpus": "reservedSystemCPUs",
    "reserved-memory": "reservedMemory",
    "system-reserved": "systemReserved",
    "topology-manager-policy": "topologyManagerPolicy",
}
_POLICIES = {
    "cpu-manager-policy": ("none", "static"),
    "memory-manager-policy": ("None", "Static"),
    "topology-manager-policy": ("none", "best-effort", "restricted", "single-numa-node"),
}


def policies_have_what_they_need(subject: Subject) -> Iterator[Problem]:
    """Report an unknown policy as an error, and a missing setting as a warning, since the image may provide it."""
    for template in subject.kubeadm_templates():
        settings, entry = _settings(kubeadm_spec(template.body)), entry_of(subject, template)
        places = {flag: (entry and entry.get("kubeletArgs", flag)) or template for flag in settings}
        for flag, choices in _POLICIES.items():
            if (policy := settings.get(flag)) and policy not in choices and "{{" not in policy:
                message = f"the kubelet would not start: {policy} is not a {flag}"
                yield places[flag].problem(message, did_you_mean(policy, choices))
        for flag, lacking, hint in _lacks(settings):
            yield Advice(**vars(places[flag].problem(f"the kubelet would not start: {lacking}", hint)))


def _lacks(settings: dict[str, str]) -> Iterator[tuple[str, str, str]]:
    shares = [_pairs(settings.get(flag, "")).get("cpu", "") for flag in ("kube-reserved", "system-reserved")]
    has_cpu = settings.get("reserved-cpus") or re.search("[1-9]", "".join(shares))
    if settings.get("cpu-manager-policy") == "static" and not has_cpu:
        hint = "Set kube-reserved or system-reserved, as in cpu=500m, or set reserved-cpus."
        yield "cpu-manager-policy", "cpu-manager-policy static needs reserved CPU", hint
    if settings.get("memory-manager-policy") == "Static" and not settings.get("reserved-memory"):
        hint = "Set reserved-memory to the sum of kube-reserved, system-reserved and the hard eviction threshold."
        yield "memory-manager-policy", "memory-manager-policy Static needs reserved memory", hint
    periods = _pairs(settings.get("eviction-soft-grace-period", ""))
    for signal, limit in _pairs(settings.get("eviction-soft", "")).items():
        if signal not in periods and limit not in ("0%", "100%"):  # those two turn a threshold off
            hint = f"Set eviction-soft-grace-period, as in {signal}=1m."
            yield "eviction-soft", f"the soft threshold of {signal} needs a grace period", hint


def _settings(spec: Obj) -> dict[str, str]:
    """Return the kubelet's settings by flag. Flags override the files of `config-dir`, which override the patches."""
    flags = kubelet_flags(spec)
    settings: dict[str, str] = {}
    starts = [f"{dig(spec, 'joinConfiguration', 'patches', 'directory')}/{KUBELET_TARGET}"]
    starts += [f"{flags['config-dir'].rstrip('/')}/"] if flags.get("config-dir") else []
    files = sorted(file_contents(spec).items())
    for data in (parsed(text) for start in starts for path, text in files if path.startswith(start)):
        if isinstance(data, list):
            data = {str(dig(step, "path")).removeprefix("/"): dig(step, "value") for step in data}
        settings |= {flag: _as_flag(dig(data, name)) for flag, name in _FIELDS.items() if dig(data, name) is not None}
    return settings | {flag: value for flag, value in flags.items() if flag in _FIELDS}


def _as_flag(value: Any) -> str:
    return ",".join(f"{key}={part}" for key, part in value.items()) if isinstance(value, dict) else str(value)


def _pairs(text: str) -> dict[str, str]:
    return dict(re.findall(r"([^,=<]+)[=<]([^,]*)", text))


RULES = (policies_have_what_they_need,)
