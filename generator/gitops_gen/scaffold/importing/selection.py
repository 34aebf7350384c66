"""The choice of the objects that a cluster's repository takes, with the reason for leaving out each other object."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from gitops_gen.controlplanes.imported.sizes import version_holders
from gitops_gen.errors import InputError, Problem, did_you_mean, raise_if_any
from gitops_gen.model.build import Manifest
from gitops_gen.state.metadata import CLUSTER_API
from gitops_gen.support.kube import selectors
from gitops_gen.support.kube.conditions import condition
from gitops_gen.support.kube.objects import Identity, Obj, dig, labels_of, maps_at, with_metadata
from gitops_gen.support.kube.references import needed_by, references_of
from gitops_gen.support.kube.scope import cluster_scoped_kinds
from gitops_gen.support.kube.version import Version

_CLUSTER = (CLUSTER_API, "Cluster")
_OF_TOPOLOGY = f"topology.{CLUSTER_API}/owned"
_SECRET = "It is a Secret, and git holds none. It must stay on the management cluster."
_MADE = "A controller made it, and keeps it."

Place = tuple[str, ...]  # a kind, a namespace and a name


@dataclass(frozen=True)
class Selection:
    cluster: Manifest
    version: str
    kept: list[Manifest]
    left_out: dict[Identity, str]  # each with a sentence that says why
    shared: list[str]  # each class and template that the kept objects need and that is kept elsewhere, as KIND/NAME


def select(given: list[Manifest], name: str, namespace: str, *, is_live: bool, sees_all: bool = True) -> Selection:
    """Choose the objects that belong to one Cluster.

    Unless `sees_all` says that every Cluster was read, a live cluster's class is left out, because another Cluster may
    use it too.
    """
    chosen = _chosen(given, name, namespace).identity
    objects = _placed(given, home := chosen.namespace or namespace or "default")
    cluster = objects["Cluster", home, chosen.name]
    graph = _Graph(objects)
    ours = graph.reached_from(cluster)
    others = [one for one in objects.values() if one.identity[:2] == _CLUSTER and one is not cluster]
    users = {place: other.identity for other in others for place in graph.reached_from(other)}
    kept, left_out = list[Manifest](), dict[Identity, str]()
    for place, manifest in objects.items():
        if place in ours and place in users:
            reason: str | None = f"The {users[place]} uses it too."
        elif place in ours and is_live and not sees_all and _is_of_class(place, cluster, graph):
            reason = "Clusters of other namespaces may use it too, and this login may not list those."
        else:
            reason = _why_not(manifest, is_ours=place in ours, is_alone=not (others or is_live))
        if reason is None:
            kept.append(manifest)
        elif reason:
            left_out[manifest.identity] = reason
    needs = [(one, needed) for one in kept for needed in needed_by(one.body)]
    taken = {one.identity[1:] for one in kept}
    lacking = [(one, needed) for one, needed in needs if needed[:3] not in objects and needed.namespace == home]
    hint = "" if is_live else "Add the file that holds the missing object to the command."
    raise_if_any(
        one.problem(f"this object refers to the {lost.kind} {lost.name}, which is missing", hint)
        for one, lost in lacking
    )
    shared = sorted({f"{needed.kind}/{needed.name}" for _, needed in needs if needed[:3] not in taken})
    return Selection(cluster, _version(cluster, kept), kept, left_out, shared)


def _chosen(given: list[Manifest], name: str, namespace: str) -> Manifest:
    clusters = [one for one in given if one.identity[:2] == _CLUSTER]
    names = sorted({one.identity.name for one in clusters})
    matching = [one for one in clusters if name in ("", one.identity.name)]
    matching = [one for one in matching if not namespace or one.identity.namespace in ("", namespace)]
    if not matching:
        wanted = " ".join(filter(None, ["Cluster", name, namespace and f"in the namespace {namespace}"]))
        raise InputError(Problem(f"the input has no {wanted}", hint=did_you_mean(name, names)))
    if len({one.identity for one in matching}) > 1:
        listed = ", ".join(sorted(str(one.identity).removeprefix("Cluster ") for one in matching))
        hint = f"Choose one Cluster with {'--namespace' if name else '--cluster NAME'}. Each needs its own repository."
        raise InputError(Problem(f"the input has several Clusters: {listed}", matching[1].origin, hint=hint))
    cluster = matching[0]
    plane = dig(cluster.body, "spec", "controlPlaneRef", "kind")
    if plane != "KubeadmControlPlane" and (plane or not dig(cluster.body, "spec", "topology")):
        named = f"a {plane}" if plane else "not named"
        message = f"this Cluster's control plane is {named}, and only a KubeadmControlPlane can be imported"
        raise InputError(
            cluster.problem(
                message, "To manage only the cluster's add-ons, run: gitops-gen new-cluster NAME --provider existing"
            )
        )
    return cluster


def _placed(given: list[Manifest], namespace: str) -> dict[Place, Manifest]:
    unscoped, found = cluster_scoped_kinds(one.body for one in given), dict[Place, Manifest]()
    for one in given:
        is_placed = one.identity.namespace or one.identity[:2] in unscoped
        placed = one if is_placed else one.with_body(with_metadata(one.body, namespace=namespace))
        if (first := found.setdefault(placed.identity[1:], placed)).body != placed.body:
            raise InputError(
                placed.problem(
                    f"this object is also at {first.origin}, with different content",
                    "Keep only one of the two in the input.",
                )
            )
    return found


class _Graph:
    def __init__(self, objects: dict[Place, Manifest]) -> None:
        self.objects, self.members = objects, defaultdict(list)
        self.selecting = [one for one in objects.values() if isinstance(dig(one.body, "spec", "clusterSelector"), dict)]
        for one in objects.values():
            if (name := dig(one.body, "spec", "clusterName")) and not _is_made(one.body):
                self.members[one.identity.namespace, str(name)].append(one)

    def reached_from(self, cluster: Manifest) -> set[Place]:
        """Return the places of the Cluster, the objects that name or select it, and all that those refer to."""
        near = (one for one in self.selecting if one.identity.namespace == cluster.identity.namespace)
        sets = [one for one in near if selectors.selects(one.body["spec"]["clusterSelector"], labels_of(cluster.body))]
        return self.closure([cluster, *self.members[cluster.identity[2:]], *sets])

    def closure(self, pending: list[Manifest]) -> set[Place]:
        found: set[Place] = set()
        while pending:
            if (place := (manifest := pending.pop()).identity[1:]) not in found:
                found.add(place)
                targets = (self.find(*one[:3]) for one in references_of(manifest.body))
                pending += (target for target in targets if target)
        return found

    def find(self, kind: str, namespace: str, name: str) -> Manifest | None:
        return self.objects.get((kind, namespace, name)) or self.objects.get((kind, "", name))


def _is_of_class(place: Place, cluster: Manifest, graph: _Graph) -> bool:
    classes = (graph.find(*one[:3]) for one in needed_by(cluster.body) if one.kind == "ClusterClass")
    return place in graph.closure([one for one in classes if one])


def _is_made(obj: Obj) -> bool:
    """Return whether a controller made the object.

    An owner that is a Cluster does not count, because Cluster API also makes the Cluster own what the user wrote.
    """
    owners = (one for one in maps_at(obj, "metadata", "ownerReferences") if one.get("controller"))
    is_binding = obj["kind"] == "ClusterResourceSetBinding"
    return is_binding or _OF_TOPOLOGY in labels_of(obj) or any(one.get("kind") != "Cluster" for one in owners)


def _why_not(manifest: Manifest, *, is_ours: bool, is_alone: bool) -> str | None:
    """Return why the object is left out: None if it is kept, and "" if it has nothing to do with this cluster."""
    is_near = is_ours or is_alone
    if manifest.identity[:2] == ("", "Secret"):
        return _SECRET if is_near else ""
    if manifest.identity[:2] == ("", "Namespace"):
        return "Other clusters may share the namespace." if is_near else ""
    if is_ours:
        return None
    if is_alone:
        return _MADE if _is_made(manifest.body) or dig(manifest.body, "metadata", "ownerReferences") else None
    return ""


def _version(cluster: Manifest, kept: list[Manifest]) -> str:
    owners = {id(one.body): one for one in kept}
    versions = [
        (owners[id(obj)], str(holder.get("version"))) for obj, holder in version_holders(one.body for one in kept)
    ]
    plane, version = next(pair for pair in versions if pair[0].identity.kind in ("Cluster", "KubeadmControlPlane"))
    raise_if_any(_unsettled(cluster, plane, version, versions))
    return version


def _unsettled(
    cluster: Manifest, plane: Manifest, version: str, versions: list[tuple[Manifest, str]]
) -> Iterator[Problem]:
    if str(Version.of_cluster(version)) != version:
        yield plane.problem(
            f"this object has the version {version}, but cluster.yaml takes only a plain version, such as v1.34.3"
        )
    hint = "Finish the upgrade, and then import the cluster."
    for manifest, other in (pair for pair in versions if pair[1] != version):
        yield manifest.problem(f"this object has the version {other}, but the control plane has {version}", hint)
    reason = str(condition(cluster.body, "TopologyReconciled").get("reason"))
    if "Upgrad" in reason or dig(plane.body, "status", "version") not in (None, version):
        yield cluster.problem(f"this Cluster has not finished its upgrade to {version}", hint)
