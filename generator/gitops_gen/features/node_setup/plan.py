"""Plan rules for who can log in to the machines, and for which certificate authorities the machines trust."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.state import MachineGroup
from gitops_gen.state.comparison import Comparison
from gitops_gen.state.findings import Note
from gitops_gen.support.kube.objects import maps_at, texts_at

_TRUSTED = "/etc/gitops-gen/trusted/"


def _logins(group: MachineGroup) -> set[tuple[str, bool, str]]:
    """Return each login as the user's name, whether the user has sudo, and the SSH key without its comment."""
    users = maps_at(group.kubeadm, "users")
    return {
        (str(user.get("name")), bool(user.get("sudo")), " ".join(key.split()[:2]))
        for user in users
        for key in texts_at(user, "sshAuthorizedKeys")
    }


def _authorities(group: MachineGroup) -> set[str]:
    files = maps_at(group.kubeadm, "files")
    return {str(f.get("content") or f.get("contentFrom")) for f in files if str(f.get("path")).startswith(_TRUSTED)}


def machines_admit_more(comparison: Comparison) -> Iterator[Note]:
    gains: dict[str, list[str]] = {}
    for name, group in comparison.new.groups.items():
        # A new pool is compared with the old control plane, so that logins which the cluster had are not reported.
        old = comparison.old.groups.get(name) or comparison.old.control_plane
        texts = [
            f"The user {user} gets a new SSH login{', with sudo,' if sudo else ''} on"
            for user, sudo, _ in sorted(_logins(group) - _logins(old))
        ]
        texts += ["A new certificate authority is trusted on"] if _authorities(group) - _authorities(old) else []
        for text in texts:
            gains.setdefault(text, []).append(group.pool)
    for text, pools in gains.items():
        yield Note(f"{text} these machines: {', '.join(dict.fromkeys(pools))}.", is_privilege=True)


RULES = (machines_admit_more,)
