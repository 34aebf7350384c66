"""The teardown of a cluster that git now knows by another name."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.engines import CHART_KINDS, CONTROLLERS, commands
from gitops_gen.model.layout import BOOTSTRAP
from gitops_gen.review.plan.cleanup.stop_engine import stop_engine
from gitops_gen.state.comparison import Comparison, Placed
from gitops_gen.state.findings import Leftover
from gitops_gen.support.kube.objects import identity
from gitops_gen.support.kube.stock_objects import maker_of
from gitops_gen.support.words import counted

Step = Leftover.Step


def old_cluster_stays(comparison: Comparison) -> Iterator[Leftover]:
    """Yield the commands that tear down the old cluster.

    All of them go to the management cluster, because the workload cluster's objects are deleted with its machines.
    """
    kubectl = comparison.kubectl("management")
    gone = [old for (side, _), old, new in comparison.altered if side == "management" and old and not new]
    engines = [one for one in gone if one.belongs_to_engine]
    yield from _of_the_engine(comparison, engines)

    others = [identity(one.body) for one in gone if not one.belongs_to_engine and not maker_of(one.body)]
    clusters = [one for one in others if one[:2] == ("cluster.x-k8s.io", "Cluster")]
    for cluster in clusters:
        what = (
            f"The cluster {cluster.name} keeps running, although it is no longer in git. This command deletes its "
            "machines, with all the workloads and data on them. First delete the cluster's LoadBalancer Services and "
            "volumes, or they outlive the cluster."
        )
        yield Leftover(what, commands.delete(kubectl, [cluster]), Step.CUSTOM_RESOURCES)

    in_use = {key.namespace for side, key in comparison.after.objects if side == "management"}
    spaces = [one for one in others if one[:2] == ("", "Namespace")]
    emptied = {one.name: one for one in spaces if one.name not in in_use}
    rest = [*others, *(identity(one.body) for one in engines if CHART_KINDS.get(one.body["kind"]))]
    if outside := [one for one in rest if one.namespace not in emptied and one not in (*clusters, *spaces)]:
        what = f"The management cluster keeps {counted(len(outside), 'other object')} of the old cluster."
        yield Leftover(what, commands.delete(kubectl, outside), Step.REMAINS)
    for name, namespace in emptied.items():
        what = (
            f"The management cluster keeps the namespace {name}. Delete it only when the old cluster is gone, because "
            "the provider needs the objects in it to remove the machines."
        )
        yield Leftover(what, commands.delete(kubectl, [namespace]), Step.CRDS_AND_NAMESPACES)


def _of_the_engine(comparison: Comparison, objects: list[Placed]) -> Iterator[Leftover]:
    kubectl = comparison.kubectl("management")
    if syncing := [one for one in objects if one.body["kind"] not in CHART_KINDS]:
        what = (
            f"The engine keeps {counted(len(syncing), 'object')} under the old name, and they would sync the new "
            "cluster's files. Run this command, which deletes no workload, before the merge. "
            f"After the merge, apply {BOOTSTRAP}."
        )
        yield Leftover(what, stop_engine(kubectl, syncing), Step.ENGINE)
    for controller in CONTROLLERS.values():
        yield from controller.teardown(comparison, objects)
