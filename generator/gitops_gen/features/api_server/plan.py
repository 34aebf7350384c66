"""Plan rules for who gains or loses access to the API server, and for what it stops recording."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.features.api_server.oidc import FIRST_MINOR_WITH_ANONYMOUS_PATHS
from gitops_gen.state.comparison import Comparison
from gitops_gen.state.findings import Change, Level, Note
from gitops_gen.support.kube.cluster_api import file_contents
from gitops_gen.support.kube.control_plane import API_SERVER
from gitops_gen.support.kube.flags import component_flags
from gitops_gen.support.kube.mounts import parsed
from gitops_gen.support.kube.objects import Obj, dig, map_at, maps_at, texts_at
from gitops_gen.support.kube.version import Version


def _authentication(kubeadm: Obj) -> Obj:
    path = component_flags(kubeadm, API_SERVER).get("authentication-config", "")
    return map_at(parsed(file_contents(kubeadm).get(path, ""))) if path else {}


def _sides(comparison: Comparison) -> tuple[Obj, Obj]:
    return comparison.old.control_plane.kubeadm, comparison.new.control_plane.kubeadm


def logins_change(comparison: Comparison) -> Iterator[Note]:
    before, after = (
        {str(dig(one, "issuer", "url")): one for one in maps_at(_authentication(side), "jwt")}
        for side in _sides(comparison)
    )
    for url in sorted(after.keys() - before.keys()):
        yield Note(f"The API server starts to accept tokens from {url}.", is_privilege=True)
    for url, old in before.items():
        if not (new := after.get(url)):
            yield Note(f"Users who log in through {url} lose their access.")
            continue
        was, now = (texts_at(one, "issuer", "audiences") for one in (old, new))
        for audience in sorted({*was} - {*now}):
            yield Note(f"Users whose tokens {url} made for the client {audience} lose their access.")
        if old.get("claimMappings") != new.get("claimMappings"):
            yield Note(
                f"The users or groups of {url} get other names. The role bindings change at once, but the API servers "
                "change one by one. Keep an administrator's kubeconfig at hand, and update your own bindings."
            )


def anonymous_limit_follows_the_upgrade(comparison: Comparison) -> Iterator[Change]:
    before, after = (dig(_authentication(side), "anonymous") for side in _sides(comparison))
    running, first = Version.of_cluster(comparison.old.version).minor, FIRST_MINOR_WITH_ANONYMOUS_PATHS
    if after and not before and running < first <= Version.of_cluster(comparison.new.version).minor:
        effect = f"cannot limit anonymous requests until it runs 1.{first}, because an older API server would not start"
        causes = ["upgrade in one commit, and set limitAnonymous in a later one"]
        yield Change(Level.BLOCKED, "control plane", effect, 0, causes, "limitAnonymous:true")


def audit_log_ends(comparison: Comparison) -> Iterator[Note]:
    before, after = (component_flags(side, API_SERVER).get("audit-policy-file") for side in _sides(comparison))
    if before and not after:
        yield Note(
            "The API server stops keeping an audit log, and the present logs are lost when the control-plane "
            "machines are replaced."
        )


RULES = (logins_change, anonymous_limit_follows_the_upgrade, audit_log_ends)
