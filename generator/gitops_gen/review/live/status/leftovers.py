"""What earlier merges have left on the management cluster."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.blueprint.blueprint import MADE_ELSEWHERE
from gitops_gen.engines import commands
from gitops_gen.engines.protection import FLUX_PRUNE
from gitops_gen.review.live.running import management_objects
from gitops_gen.state.comparison import State
from gitops_gen.state.findings import Leftover
from gitops_gen.state.live import Seen
from gitops_gen.state.metadata import CLUSTER_API
from gitops_gen.support.kube.objects import Identity, Obj, annotations_of, dig, labels_of, strings
from gitops_gen.support.kube.references import references_of
from gitops_gen.support.kube.templates import is_template, without_hash
from gitops_gen.support.programs.kubectl import Kind
from gitops_gen.support.words import counted

RELEASE: Kind = ("helm.toolkit.fluxcd.io/v2", "HelmRelease")


def leftovers_of(state: State, seen: Seen, cluster: Identity) -> Iterator[Leftover]:
    ours = management_objects(state)
    projects = {name.name for name in ours if name.kind == "AppProject"}
    # Only an object with gitops-gen's mark against pruning can be left behind. The topology controller copies
    # that mark to the objects that it owns, so those are skipped.
    left = {
        name: obj
        for name, obj in seen.objects.items()
        if name not in ours
        and FLUX_PRUNE in annotations_of(obj)
        and f"topology.{CLUSTER_API}/owned" not in labels_of(obj)
    }
    users = {
        name: obj for name, obj in seen.objects.items() if name not in left and name.namespace == cluster.namespace
    }
    referred = {(one.kind, one.name) for obj in users.values() for one in references_of(obj)}
    # A patch of the class can name a template in any text. A text that is also another object's name is ignored.
    named = {text for obj in users.values() for text in strings(obj.get("spec"))} - {name.name for name in users}
    unused = [
        name
        for name, obj in left.items()
        if is_template(obj)
        and name.namespace == cluster.namespace
        and name.name not in named
        and name[1::2] not in referred
    ]
    if state.lock.provider == "imported":  # another cluster may share the namespace
        stems = {(name.kind, without_hash(name.name)) for name in ours}
        unused = [name for name in unused if (name.kind, without_hash(name.name)) in stems]
    if unused and not seen.unread & {"ClusterClass", "MachineDeployment"}:
        what = (
            f"The management cluster has {counted(len(unused), 'template')} that git no longer has and the "
            "ClusterClass does not use."
        )
        yield Leftover(what, commands.delete(["kubectl"], unused))
    for name, obj in sorted(left.items()):
        if name.kind in ("MachineDeployment", "MachinePool") and dig(obj, "spec", "clusterName") == cluster.name:
            what = f"The {name.kind} {name.name} is no longer in git, and still runs. Deleting it deletes its machines."
            yield Leftover(what, commands.delete(["kubectl"], [name]))
        elif _installs_a_chart(name, obj, state, cluster, projects):
            what = (
                f"The {name.kind} {name.name} still installs a chart that git no longer has. Deleting it can run the "
                "chart's hooks, so take the commands from a plan against a commit that still had the chart."
            )
            yield Leftover(what, "gitops-gen plan --base COMMIT")


def _installs_a_chart(name: Identity, obj: Obj, state: State, cluster: Identity, projects: set[str]) -> bool:
    prefix = f"{state.lock.cluster}-" if state.lock.provider in MADE_ELSEWHERE else ""
    is_release = name[1:] == (RELEASE[1], cluster.namespace, f"{prefix}{dig(obj, 'spec', 'releaseName')}")
    return is_release or (name.kind == "Application" and dig(obj, "spec", "project") in projects)
