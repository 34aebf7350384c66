"""Changes to a control plane that do more than replace its machines: they lose data or access, or are refused."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from gitops_gen.errors import InputError
from gitops_gen.review.plan.rules.cluster import blocked
from gitops_gen.state.comparison import Comparison
from gitops_gen.state.diff import briefs
from gitops_gen.state.findings import Change, Level, Note
from gitops_gen.state.groups import Group
from gitops_gen.state.groups.pools import ComparedPool
from gitops_gen.support import yamlio
from gitops_gen.support.kube.cluster_api import by_name, file_contents
from gitops_gen.support.kube.objects import Obj, dig, map_at, maps_at, texts_at

_FIXED = ("controlPlaneEndpoint", "certificatesDir", "caCertificateValidityPeriodDays")
_ENCRYPTION = "encryption-provider-config"
# For each flag of the API server: its default, and what stops working when its old value is replaced or removed.
_ACCESS = {
    "service-account-issuer": (
        "https://kubernetes.default.svc.cluster.local",
        "ServiceAccount tokens issued by {} stop working, and pods fail until they get new tokens.",
    ),
    "oidc-issuer-url": ("", "Users who log in through {} lose their access."),
    "oidc-client-id": ("", "Users whose tokens were made for the client {} lose their access."),
    "authentication-config": ("", "Users who log in through the issuers in {} may lose their access."),
}


def _planes(comparison: Comparison) -> Iterator[tuple[ComparedPool, Obj, Obj]]:
    for pool in comparison.pools:
        for old, new in pool.kept:
            if old.kubeadm is not None and new.kubeadm is not None and old.kubeadm != new.kubeadm:
                yield pool, old.kubeadm, new.kubeadm


def _flag(kubeadm: Obj, name: str) -> str:
    """Return the value of an API server flag, from its extraArgs or else from a patch of its static pod."""
    path = ("clusterConfiguration", "apiServer", "extraArgs")
    patches = (t for file, t in file_contents(kubeadm).items() if posixpath.basename(file).startswith("kube-apiserver"))
    in_patches = (value for text in patches for value in re.findall(rf"--{name}=([^\s\"',\]]+)", text))
    return str(by_name(kubeadm, *path).get(name) or next(in_patches, ""))


def kubeadm_basics_stay(comparison: Comparison) -> Iterator[Change]:
    for pool, *sides in _planes(comparison):
        before, after = (map_at(side, "clusterConfiguration") for side in sides)
        old, new = ("external" if dig(side, "etcd", "external") else "local" for side in (before, after))
        if old != new:
            yield blocked(comparison, "etcd", "cannot switch between local and external etcd", old, new, pool.name)
        for key in (key for key in _FIXED if before.get(key) != after.get(key)):
            yield blocked(comparison, key, f"cannot change kubeadm's {key}", before.get(key), after.get(key), pool.name)


def data_stays_within_reach(comparison: Comparison) -> Iterator[Change]:
    for pool, *sides in _planes(comparison):
        old, new = (_flag(side, "etcd-prefix") or "/registry" for side in sides)
        if old != new:
            effect = "cannot change its etcd-prefix, because the API server would find none of the stored objects"
            yield blocked(comparison, "etcd-prefix", effect, old, new, pool.name)
        was, now = (texts_at(side, "clusterConfiguration", "etcd", "external", "endpoints") for side in sides)
        if was and now and not set(was) & set(now):
            effect = "cannot replace every etcd endpoint at once, because another etcd has none of the stored objects"
            yield blocked(comparison, "etcd.endpoints", effect, was, now, pool.name)


def secrets_stay_readable(comparison: Comparison) -> Iterator[Change]:
    for pool, before, after in _planes(comparison):
        if not (old := _flag(before, _ENCRYPTION)):
            continue
        advice = "first put identity at the top of the encryption providers, and rewrite every Secret"
        if not (new := _flag(after, _ENCRYPTION)):
            effect = f"cannot drop encryption at rest, because its Secrets would become unreadable; {advice}"
            yield blocked(comparison, _ENCRYPTION, effect, old, None, pool.name)
            continue
        was, now = _keys(before, old), _keys(after, new)
        if was and now and (lost := sorted(was - now)):
            effect = (
                "cannot drop an encryption key, because the Secrets that it encrypted would become unreadable; "
                "first rewrite every Secret"
            )
            yield blocked(comparison, "encryption-keys", effect, lost, sorted(now - was) or sorted(now), pool.name)
        elif not (was and now) and (causes := briefs(_file(before, old), _file(after, new), _ENCRYPTION)):
            check = "Check that the new file has every key of the old file. If not, Secrets become unreadable."
            yield pool.change(Level.DISRUPTIVE, "reads another configuration for encryption at rest", 0, causes, check)


def _file(kubeadm: Obj, path: str) -> Obj:
    return next((file for file in maps_at(kubeadm, "files") if file.get("path") == path), {"path": path})


def _keys(kubeadm: Obj, path: str) -> set[str]:
    """Return each resource, provider and key with which the EncryptionConfiguration at `path` can read data.

    The set is empty if the file's text is not in git.
    """
    try:
        configuration = yamlio.load(file_contents(kubeadm).get(path, ""))
    except InputError:
        return set()
    return {
        f"{resource}/{kind}/{key.get('name', '')}".rstrip("/")
        for entry in maps_at(configuration, "resources")
        for resource in texts_at(entry, "resources")
        for provider in maps_at(entry, "providers")
        for kind in provider
        for key in maps_at(provider, kind, "keys") or [map_at(provider, kind)]
    }


def access_is_lost(comparison: Comparison) -> Iterator[Note]:
    for _, *sides in _planes(comparison):
        for name, (default, loss) in _ACCESS.items():
            old, new = (_flag(side, name) or default for side in sides)
            if old and old != new:
                yield Note(f"The API server's {name} changes. {loss.format(old)}")
        was, now = (texts_at(side, "clusterConfiguration", "apiServer", "certSANs") for side in sides)
        if lost := [name for name in was if name not in now]:
            yield Note(
                f"The API server's certificate no longer covers {', '.join(lost)}. "
                "Clients that connect by such a name will fail."
            )


def certificates_are_renewed(comparison: Comparison) -> Iterator[Change]:
    for pool in comparison.pools:
        for old, new in pool.kept:
            before, after = _renewal_days(old), _renewal_days(new)
            causes = [f"certificatesExpiryDays {before or '(none)'} -> {after or '(none)'}"]
            if before and not after:
                effect = (
                    "no longer renews its certificates, and stops working when they expire, by default after a year"
                )
                yield pool.change(Level.DISRUPTIVE, effect, 0, causes)
            elif after > before:
                check = (
                    "Check when the control plane's certificates expire. "
                    f"Cluster API replaces each machine whose certificates expire within {after} days."
                )
                yield pool.change(Level.DISRUPTIVE, "renews its certificates earlier", new.size.max, causes, check)


def _renewal_days(group: Group) -> int:
    days = dig(group.settings.get("rollout.before") or group.settings.get("rolloutBefore"), "certificatesExpiryDays")
    return days if isinstance(days, int) else 0


RULES = (kubeadm_basics_stay, data_stays_within_reach, secrets_stay_readable, access_is_lost, certificates_are_renewed)
