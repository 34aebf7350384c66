"""What a Helm hook says about when it runs."""

from __future__ import annotations

import re
from typing import NamedTuple

from gitops_gen.support.kube.objects import Identity, Obj, annotations_of, dig, identity

HELM_HOOK = "helm.sh/hook"  # also the prefix of its weight and its policies
ARGO_HOOK = "argocd.argoproj.io/hook"
INSTALL_MARK = "gitops-gen/install-hook"  # on a Job or Pod that Helm would run only when it installs the chart

_INSTALL = frozenset({"pre-install", "post-install", "crd-install"})
_UPGRADE = frozenset({"pre-upgrade", "post-upgrade"})


class Hook(NamedTuple):
    events: frozenset[str]
    weight: int = 0

    @property
    def at_install(self) -> bool:
        return bool(self.events & _INSTALL)

    @property
    def at_upgrade(self) -> bool:
        return bool(self.events & _UPGRADE)


def hook_of(obj: object) -> Hook | None:
    """Return the object's hook as Helm reads it, or None.

    Case and spaces do not count, and a weight that is not a number is 0.
    """
    written = dig(obj, "metadata", "annotations", HELM_HOOK)
    if not (events := frozenset(event.strip().lower() for event in str(written or "").split(",")) - {""}):
        return None
    try:
        return Hook(events, int(str(dig(obj, "metadata", "annotations", f"{HELM_HOOK}-weight"))))
    except ValueError:
        return Hook(events)


def is_run(obj: Obj) -> bool:
    """Return whether the object is a Job or a Pod, which runs to an end.

    Helm waits for such a hook, and the API server refuses most edits of it.
    """
    return identity(obj)[:2] in (("batch", "Job"), ("", "Pod")) and isinstance(obj.get("spec"), dict)


def across_runs(name: Identity) -> Identity:
    """Return the identity without the hash in its name, which all Jobs or Pods of one hook then share."""
    return name._replace(name=re.sub(r"-[0-9a-f]{8}$", "", name.name))


def is_install_run(obj: Obj) -> bool:
    return INSTALL_MARK in annotations_of(obj)
