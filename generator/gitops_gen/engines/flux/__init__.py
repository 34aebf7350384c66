"""Flux: what it prunes, why it leaves an object behind, and how to remove what it leaves."""

from __future__ import annotations

import contextlib
import functools
import graphlib
import operator
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from gitops_gen.engines import commands
from gitops_gen.engines.flux.objects import emit, release_kustomization
from gitops_gen.engines.flux.progress import progress_of
from gitops_gen.engines.manner import Manner
from gitops_gen.engines.protection import FLUX_PRUNE
from gitops_gen.engines.reasons import MARKED, UNSYNCED, Reason
from gitops_gen.engines.referenced_charts import LASTING_OBJECTS
from gitops_gen.model.build import Build, Output
from gitops_gen.model.delivered import Permission
from gitops_gen.model.layout import CRS, DeliverableKey
from gitops_gen.state.comparison import Comparison, Placed, State
from gitops_gen.state.findings import Leftover, subject_of
from gitops_gen.support.kube.names import shorten
from gitops_gen.support.kube.objects import Identity, Obj, annotations_of, dig, identity, labels_of, maps_at
from gitops_gen.support.words import counted

Step = Leftover.Step

_SUSPEND = '{"spec":{"suspend":true}}'


class Flux:
    name, title = "flux", "Flux"
    decrypts = True
    needs_key_for_ssh = True
    runs_helm = True
    sync_kind = "Kustomization"
    chart_kinds: Mapping[str, Reason | None] = {
        "HelmRepository": Reason("Flux does not prune the source of a chart", step_of_own=Step.SOURCES),
        "HelmRelease": None,
    }
    why_own_is_spared = MARKED

    progress_of = staticmethod(progress_of)

    def emit(self, build: Build, output: Output, _permitted_before: frozenset[Permission]) -> Output:
        return emit(build, output)

    def manner_of(self, body: Obj) -> Manner:
        def says(key: str, value: str) -> bool:
            places = (annotations_of(body), labels_of(body))
            return any(str(place.get(f"kustomize.toolkit.fluxcd.io/{key}")).lower() == value for place in places)

        if says("ssa", "ifnotpresent"):
            return Manner.ONCE
        return Manner.FORCE if says("force", "enabled") else Manner.APPLY

    def spares(self, body: Obj) -> bool:
        return "disabled" in (annotations_of(body).get(FLUX_PRUNE), labels_of(body).get(FLUX_PRUNE))

    def why_left(self, old: Placed, after: State) -> Reason | None:
        if self.spares(old.body):
            return MARKED
        # Deleting the Kustomization of the ClusterResourceSets deletes its objects. Deleting the Kustomization
        # of a deliverable leaves its objects in the cluster.
        return None if old.folder == CRS or after.syncs(old.deliverable) else UNSYNCED

    def references(self, body: Obj) -> Iterator[tuple[str, Obj]]:
        for source in (dig(body, "spec", "sourceRef"), dig(body, "spec", "chart", "spec", "sourceRef")):
            if isinstance(source, dict):
                yield str(source.get("kind")), source
        yield from ((body["kind"], needed) for needed in maps_at(body, "spec", "dependsOn"))

    def secrets_in(self, body: Obj) -> Iterator[tuple[str, str]]:
        if body["kind"] == "GitRepository" and (name := dig(body, "spec", "secretRef", "name")):
            yield str(name), "Flux uses the Secret to clone this repository"
        if body["kind"] == "HelmRepository" and (name := dig(body, "spec", "secretRef", "name")):
            yield str(name), "Flux uses the Secret to fetch a chart"
        for source in maps_at(body, "spec", "valuesFrom") if body["kind"] == "HelmRelease" else ():
            yield str(source.get("name")), "Flux reads a chart's values from the Secret"
        if name := dig(body, "spec", "decryption", "secretRef", "name"):
            yield str(name), "Flux uses the Secret to decrypt SOPS files"

    def values_in(self, body: Obj, addon: str) -> Iterator[Any]:
        if body["kind"] == "HelmRelease" and dig(body, "spec", "releaseName") == addon:
            yield dig(body, "spec", "values")

    def uninstall_order(self, state: State) -> list[DeliverableKey]:
        needs = {
            key.name: [str(entry.get("name")) for entry in maps_at(placed.body, "spec", "dependsOn")]
            for (_, key), placed in state.objects.items()
            if key.kind == self.sync_kind and placed.belongs_to_engine
        }

        awaited: dict[str, int] = {}  # by Kustomization: a bit for itself, and for each that comes before it
        with contextlib.suppress(graphlib.CycleError):  # Flux would have installed none of them
            for number, name in enumerate(graphlib.TopologicalSorter(needs).static_order()):
                awaited[name] = functools.reduce(
                    operator.or_, map(awaited.__getitem__, needs.get(name, ())), 1 << number
                )

        def prerequisites(deliverable: DeliverableKey) -> int:
            """Count the Kustomizations that Flux awaits first. A release counts more than any that it needs."""
            name = release_kustomization(deliverable.name)
            return (awaited.get(name) or awaited.get(shorten(f"{state.lock.cluster}-{name}"), 1)).bit_count() - 1

        return sorted(state.lock.units, key=prerequisites, reverse=True)

    def release_leftovers(self, comparison: Comparison, deliverable: DeliverableKey) -> Iterator[Leftover]:
        kubectl, what = (
            comparison.kubectl("management"),
            f"The HelmRelease of {subject_of(deliverable)} is never pruned",
        )
        names = comparison.config.names
        release = Identity("helm.toolkit.fluxcd.io", "HelmRelease", names.namespace, names.scoped(deliverable.name))
        if deliverable not in comparison.after.lock.units:
            what += f". Deleting the HelmRelease uninstalls the chart, except for its {LASTING_OBJECTS}."
            yield Leftover(what, commands.delete(kubectl, [release]), Step.RELEASES)
        elif comparison.after.fetcher(deliverable) != self.name:
            what += (
                ", and would undo the new delivery's changes. The command suspends and deletes the HelmRelease, "
                "and uninstalls nothing."
            )
            yield Leftover(what, _abandon(kubectl, [release]), Step.ENGINE)
        elif (old := comparison.before.lock.units[deliverable].namespace) != (
            comparison.after.lock.units[deliverable].namespace
        ):
            what = (
                f"Objects of {subject_of(deliverable)} stay in the namespace {old} if its chart gives them no "
                "namespace, because Flux looks for them in the new namespace. After the move, run the "
                "command to delete those objects, except for volumes."
            )
            yield Leftover(what, _delete_strays(comparison.kubectl(deliverable.side), release, old), Step.REMAINS)

    def disarm(self, _kubectl: list[str], _objects: list[Placed]) -> str:
        """Return no command, because the `deletionPolicy` of each Kustomization already keeps its workloads."""
        return ""

    def teardown(self, comparison: Comparison, objects: list[Placed]) -> Iterator[Leftover]:
        kubectl = comparison.kubectl("management")
        releases = [one.body for one in objects if one.body["kind"] == "HelmRelease"]
        if abandoned := [identity(one) for one in releases if not _needs_uninstall(one, comparison.after)]:
            what = (
                f"Flux keeps {counted(len(abandoned), 'HelmRelease')} of the old cluster. The command suspends "
                "and deletes each HelmRelease, so that Flux uninstalls nothing."
            )
            yield Leftover(what, _abandon(kubectl, abandoned), Step.ENGINE)
        if uninstalled := [identity(one) for one in releases if _needs_uninstall(one, comparison.after)]:
            what = (
                f"Flux keeps {counted(len(uninstalled), 'chart')} of the old cluster installed on the management "
                "cluster. Deleting a HelmRelease uninstalls its chart."
            )
            yield Leftover(what, commands.delete(kubectl, uninstalled), Step.RELEASES)


def _abandon(kubectl: list[str], releases: list[Identity]) -> str:
    """Return a command that deletes HelmReleases without an uninstall, and the HelmCharts that Flux then leaves."""
    charts = [
        Identity("source.toolkit.fluxcd.io", "HelmChart", one.namespace, f"{one.namespace}-{one.name}")
        for one in releases
    ]
    return f"{commands.patch(kubectl, releases, _SUSPEND)} && {commands.delete(kubectl, [*releases, *charts])}"


def _delete_strays(kubectl: list[str], release: Identity, namespace: str) -> str:
    """Return a command that deletes a release's objects from its old namespace, except for volumes.

    Helm's annotation tells those objects from the ones that the new release puts in the same namespace.
    """
    listing = shlex.join([*kubectl, "api-resources", "--namespaced", "--verbs=list,delete", "--output=name"])
    kinds = f'"$({listing} | grep -vx persistentvolumeclaims | paste -s -d , -)"'
    labels = f"helm.toolkit.fluxcd.io/name={release.name},helm.toolkit.fluxcd.io/namespace={release.namespace}"
    old = rf'.items[?(@.metadata.annotations.meta\.helm\.sh/release-namespace=="{namespace}")]'
    options = ["--namespace", namespace, "--selector", labels, f"--output=jsonpath={{range {old}}}{{@}}{{end}}"]
    delete = shlex.join([*kubectl, "delete", "--ignore-not-found", "--filename", "-"])
    return f"{shlex.join(kubectl)} get {kinds} {shlex.join(options)} | {delete}"


def _needs_uninstall(release: Obj, after: State) -> bool:
    """Return whether the release is on the management cluster and the new cluster does not take it over."""
    now = after.lock.units.get(DeliverableKey("management", str(dig(release, "spec", "releaseName"))))
    is_taken_over = now is not None and now.namespace == dig(release, "spec", "targetNamespace")
    is_local = after.machines is not None and after.machines.has_cluster and not dig(release, "spec", "kubeConfig")
    return is_local and not is_taken_over
