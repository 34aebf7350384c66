"""A check for pods that want a host port that a DaemonSet uses on the same node. The second pod stays Pending."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from gitops_gen.errors import Problem
from gitops_gen.model.build import Manifest
from gitops_gen.spec.cluster import ClusterSpec
from gitops_gen.state.subject import Subject
from gitops_gen.support.kube import selectors
from gitops_gen.support.kube.node_labels import CONTROL_PLANE_LABEL
from gitops_gen.support.kube.objects import Obj, maps_at, pod_template
from gitops_gen.support.kube.taints import Taint

_MOST_COMPARED = 20  # DaemonSets on one port, those with the fewest selectors first. The cap keeps the time linear
_Pools = list[tuple[dict[str, str], list[Taint]]]  # the labels and the taints of each pool


@dataclass(frozen=True)
class _Claim:
    manifest: Manifest
    address: str  # empty for every address of the node
    terms: frozenset[selectors.Term]
    pools: frozenset[int]

    def collides_with(self, other: _Claim) -> bool:
        return (
            self.manifest is not other.manifest
            and (self.address == other.address or not (self.address and other.address))
            and not self.pools.isdisjoint(other.pools)
            and any(selectors.can_hold(mine | theirs) for mine in self.terms for theirs in other.terms)
        )


def host_ports_are_free(subject: Subject) -> Iterator[Problem]:
    wanted: dict[str, list[tuple[Manifest, Obj, str]]] = defaultdict(list)
    for manifest in subject.workload:
        if template := pod_template(manifest.body):
            for port, address in dict.fromkeys(_host_ports(template["spec"])):
                wanted[port].append((manifest, template["spec"], address))
    contested = {port: users for port, users in wanted.items() if len(users) > 1}
    pools = _pools(subject.spec) if contested and subject.spec else []
    for port, users in contested.items():
        claims = sorted((_claim(*user, pools) for user in users), key=_precedence)
        holders = [claim for claim in claims[:_MOST_COMPARED] if claim.manifest.body["kind"] == "DaemonSet"]
        first_alike: dict[object, _Claim] = {}
        for position, claim in enumerate(claims):
            alike = first_alike.get(placement := (claim.address, claim.terms, claim.pools))
            rivals = [*islice(holders, position), *([alike] if alike else [])]
            if rival := next(filter(claim.collides_with, rivals), None):
                message = f"it wants the host port {port}, as {rival.manifest.identity} does"
                hint = (
                    "Give one of the two workloads another host port, "
                    "or give them node selectors that exclude each other."
                )
                yield claim.manifest.advice(f"{message}, and a node can run only one of the two", hint)
            if claim.manifest.body["kind"] == "DaemonSet":
                first_alike.setdefault(placement, claim)


def _host_ports(pod: Obj) -> Iterator[tuple[str, str]]:
    """Yield each host port of the pod, with its address.

    On the host's network, every port is a host port. Of the init containers, only a sidecar keeps its ports.
    """
    sidecars = [one for one in maps_at(pod, "initContainers") if one.get("restartPolicy") == "Always"]
    for container in (*maps_at(pod, "containers"), *sidecars):
        for port in maps_at(container, "ports"):
            if number := port.get("hostPort") or (pod.get("hostNetwork") and port.get("containerPort")):
                address = str(port.get("hostIP") or "")
                yield f"{number}/{port.get('protocol') or 'TCP'}", "" if address == "0.0.0.0" else address


def _precedence(claim: _Claim) -> tuple[bool, bool, int]:
    """Return a sort key. The later of two claims is reported, so the user's objects come after those of charts/."""
    is_own = not claim.manifest.origin.file.startswith(("charts/", "<"))
    return claim.manifest.body["kind"] != "DaemonSet", is_own, min(map(len, claim.terms))


def _pools(spec: ClusterSpec) -> _Pools:
    found: _Pools = []
    for pool in spec.topology.pools:
        labels, taints = pool.synced_labels | pool.kubelet_labels, list(pool.taints)
        if pool.is_control_plane:
            labels[CONTROL_PLANE_LABEL] = ""
            taints += (
                []
                if spec.config.keys["controlPlane"]["schedulable"]
                else [Taint(CONTROL_PLANE_LABEL, "", "NoSchedule")]
            )
        found.append((labels, [taint for taint in taints if taint.effect != "PreferNoSchedule"]))
    return found


def _claim(manifest: Manifest, pod: Obj, address: str, pools: _Pools) -> _Claim:
    """Return the pod's claim, with the pools on which it can run. A label that no pool declares may be on any node."""
    terms, declared = selectors.node_terms(pod), {key for labels, _ in pools for key in labels}
    known = [[one for one in term if one.key in declared] for term in terms]
    taking = (
        index
        for index, (labels, taints) in enumerate(pools)
        if any(selectors.matches(term, labels) for term in known) and all(one.is_tolerated_by(pod) for one in taints)
    )
    return _Claim(manifest, address, terms, frozenset(taking if pools else [0]))


RULES = (host_ports_are_free,)
