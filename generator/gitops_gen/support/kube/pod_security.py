"""The Pod Security Standards, applied to a pod template."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from gitops_gen.support.kube.objects import Obj, containers, dig, map_at, maps_at, texts_at

LEVELS = ("privileged", "baseline", "restricted")  # from the loosest to the strictest
LABEL_PREFIX = "pod-security.kubernetes.io/"

_BASELINE_CAPABILITIES = {
    *("AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD"),
    *("NET_BIND_SERVICE", "SETFCAP", "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT"),
}
_SAFE_SYSCTLS = {
    *("kernel.shm_rmid_forced", "net.ipv4.ip_local_port_range", "net.ipv4.ip_local_reserved_ports"),
    *("net.ipv4.ip_unprivileged_port_start", "net.ipv4.ping_group_range", "net.ipv4.tcp_syncookies"),
    *("net.ipv4.tcp_fin_timeout", "net.ipv4.tcp_keepalive_intvl", "net.ipv4.tcp_keepalive_probes"),
    "net.ipv4.tcp_keepalive_time",
}
_SELINUX_TYPES = (None, "", "container_t", "container_init_t", "container_kvm_t", "container_engine_t")
_RESTRICTED_VOLUME_FIELDS = {
    *("name", "configMap", "csi", "downwardAPI", "emptyDir", "ephemeral", "persistentVolumeClaim"),
    *("projected", "secret"),
}
_APPARMOR_ANNOTATION = "container.apparmor.security.beta.kubernetes.io/"
_MAY_BE_ROOT = "may run as root"
_MAY_ESCALATE = "allowPrivilegeEscalation is not false"
_NO_SECCOMP = "no seccomp profile"
_KEEPS_CAPABILITIES = "capabilities.drop lacks ALL"


def strictest_level(template: Obj) -> str:
    """Return the strictest level that admits pods made from `template`."""
    if any(baseline_violations(template)):
        return "privileged"
    return "baseline" if any(_restricted_violations(template["spec"])) else "restricted"


def violations(template: Obj, level: str) -> list[str]:
    """Return the reasons why `level` refuses pods made from `template`.

    A reason that holds only in some versions of Kubernetes is left out.
    """
    if level not in LEVELS[1:]:
        return []
    spec = template["spec"]
    found = [*baseline_violations(template), *(_restricted_violations(spec) if level == "restricted" else ())]
    excused = ["sysctl net.ipv4.tcp_rmem", "sysctl net.ipv4.tcp_wmem", "a volume of the type image"]
    if spec.get("hostUsers") is False:
        excused += [_MAY_BE_ROOT, *(["unmasked /proc"] if level == "baseline" else [])]
    if dig(spec, "os", "name") == "windows":
        excused += [_MAY_ESCALATE, _NO_SECCOMP, _KEEPS_CAPABILITIES]
    return [reason for reason in dict.fromkeys(found) if reason not in excused]


def loosest(levels: Iterable[str]) -> str:
    return min(levels, key=LEVELS.index, default="")


def baseline_violations(template: Obj) -> Iterator[str]:
    """Yield each breach of the baseline level by pods made from `template`, in a few words."""
    spec = template["spec"]
    yield from (field for field in ("hostNetwork", "hostPID", "hostIPC") if spec.get(field))
    yield from (f"hostPath {dig(v, 'hostPath', 'path')}" for v in maps_at(spec, "volumes") if v.get("hostPath"))
    for sysctl in maps_at(spec, "securityContext", "sysctls"):
        if str(sysctl.get("name")) not in _SAFE_SYSCTLS:
            yield f"sysctl {sysctl.get('name')}"
    for key, value in map_at(template, "metadata", "annotations").items():
        if key.startswith(_APPARMOR_ANNOTATION) and value == "unconfined":
            yield "no AppArmor profile"
    yield from _context_violations(spec.get("securityContext"))
    for container in containers(spec):
        yield from _context_violations(container.get("securityContext"))
        yield from (f"hostPort {p['hostPort']}" for p in maps_at(container, "ports") if p.get("hostPort"))
        if any(_handler_hosts(container)):
            yield "a probe or hook aimed at another host"


def _context_violations(context: object) -> Iterator[str]:
    if dig(context, "privileged") or dig(context, "windowsOptions", "hostProcess"):
        yield "privileged"
    yield from (f"capability {c}" for c in texts_at(context, "capabilities", "add") if c not in _BASELINE_CAPABILITIES)
    if dig(context, "procMount") not in (None, "Default"):
        yield "unmasked /proc"
    for field, name in (("seccompProfile", "seccomp"), ("appArmorProfile", "AppArmor")):
        if dig(context, field, "type") == "Unconfined":
            yield f"no {name} profile"
    selinux = dig(context, "seLinuxOptions")
    if dig(selinux, "type") not in _SELINUX_TYPES or dig(selinux, "user") or dig(selinux, "role"):
        yield "custom SELinux options"


def _handler_hosts(container: Obj) -> Iterator[object]:
    handlers = [container.get(f"{probe}Probe") for probe in ("liveness", "readiness", "startup")]
    handlers += [dig(container, "lifecycle", hook) for hook in ("postStart", "preStop")]
    return (dig(handler, action, "host") for handler in handlers for action in ("httpGet", "tcpSocket"))


def _restricted_violations(spec: Obj) -> Iterator[str]:
    pod = spec.get("securityContext")
    for volume in maps_at(spec, "volumes"):
        yield from (f"a volume of the type {field}" for field in sorted(volume.keys() - _RESTRICTED_VOLUME_FIELDS))
    if dig(pod, "runAsUser") == 0 or dig(pod, "runAsNonRoot") is False:
        yield _MAY_BE_ROOT
    for container in containers(spec):
        context = container.get("securityContext")
        non_root = dig(context, "runAsNonRoot")
        if dig(context, "allowPrivilegeEscalation") is not False:
            yield _MAY_ESCALATE
        if (dig(pod, "runAsNonRoot") if non_root is None else non_root) is not True or dig(context, "runAsUser") == 0:
            yield _MAY_BE_ROOT
        if not (dig(context, "seccompProfile", "type") or dig(pod, "seccompProfile", "type")):
            yield _NO_SECCOMP
        if "ALL" not in texts_at(context, "capabilities", "drop"):
            yield _KEEPS_CAPABILITIES
        yield from (f"capability {c}" for c in texts_at(context, "capabilities", "add") if c != "NET_BIND_SERVICE")
