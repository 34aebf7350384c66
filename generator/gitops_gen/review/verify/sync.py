"""Applying one cluster's objects to an API server, in the order and manner of a sync."""

from __future__ import annotations

import time
from dataclasses import dataclass

from gitops_gen.errors import Problem
from gitops_gen.model.build import RESOURCES, Manifest
from gitops_gen.model.layout import Side, folder_of
from gitops_gen.review.report import Report
from gitops_gen.review.rig import ApiError, Client
from gitops_gen.review.rig.client import UnknownKindError
from gitops_gen.review.schemas.store import Crds
from gitops_gen.state import Snapshot
from gitops_gen.support.kube import definitions
from gitops_gen.support.kube.objects import CALLBACK_KINDS, Obj, dig, map_at, maps_at, pod_template
from gitops_gen.support.kube.order import apply_order

POLICY_DELAY = 2.0  # an API server looks for new admission policies once a second


@dataclass
class Sync:
    client: Client
    crds: Crds
    report: Report

    def apply(self, snapshot: Snapshot, side: Side, existing_namespaces: list[str]) -> None:
        manifests = in_order(snapshot.subject.on(side))
        self.prepare(manifests, side, existing_namespaces)
        for manifest in manifests:
            self.apply_one(manifest)
        if has_policies(manifests):
            time.sleep(POLICY_DELAY)

    def prepare(self, manifests: list[Manifest], side: Side, existing_namespaces: list[str]) -> None:
        """Make the CRDs and namespaces that the cluster has before its first sync."""
        brought = {(dig(m.body, "spec", "group"), dig(m.body, "spec", "names", "kind")) for m in manifests}
        needed = sorted({m.identity[:2] for m in manifests} & self.crds.keys() - brought)
        self.client.install(self.crds[kind] for kind in needed)
        if side == "management":  # the cluster is shared, so the repository need not create every namespace
            users = f"{folder_of(side, RESOURCES)}/"
            existing_namespaces = [
                *existing_namespaces,
                *(m.identity.namespace for m in manifests if m.origin.file.startswith(users)),
            ]
        for name in filter(None, existing_namespaces):
            self.client.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})

    def apply_one(self, manifest: Manifest) -> None:
        if manifest.verbatim is not None:
            self.report.unchecked.append(f"{manifest.identity}: the object is encrypted")
            return
        try:
            self.send(manifest.body)
            self.report.checked += 1
        except ApiError as error:
            self.note_refusal(manifest, error)

    def send(self, body: Obj, *, replace: bool = False) -> None:
        write = self.client.replace if replace else self.client.apply
        if body["kind"] == "CustomResourceDefinition" and isinstance(body.get("spec"), dict):
            write(body, dry_run=True)
            self.client.install([body | {"spec": {k: v for k, v in body["spec"].items() if k != "conversion"}}])
        else:
            write(body, dry_run=body["kind"] in CALLBACK_KINDS)  # Once stored, these would make the server call out.

    def note_refusal(self, manifest: Manifest, error: ApiError) -> None:
        if not isinstance(error, UnknownKindError):
            self.report.problems.append(manifest.problem(f"the API server refuses this object: {error}"))
        elif manifest.identity[:2] in self.crds or _is_retired(manifest.body):
            self.report.problems.append(manifest.problem(str(error)))
        else:
            self.report.unchecked.append(f"{manifest.identity}: {error}")

    def admit_pods(self, manifests: list[Manifest], static_pods: list[Obj]) -> None:
        """Try a pod of each workload, because the server accepts a workload whose pods Pod Security refuses."""
        for manifest in manifests:
            if (template := pod_template(manifest.body)) and (failure := self._refusal(_pod_of(manifest, template))):
                self.report.problems.append(manifest.problem(f"the API server refuses this workload's pods: {failure}"))
        for pod in static_pods:
            if failure := self._refusal(pod):
                self.report.problems.append(
                    Problem(f"the API server refuses the static pod {pod['metadata']['name']}: {failure}")
                )

    def _refusal(self, pod: Obj) -> str:
        try:
            self.client.create(pod, dry_run=True)
        except ApiError as error:
            return str(error)
        return ""


def in_order(manifests: list[Manifest]) -> list[Manifest]:
    return sorted(manifests, key=lambda manifest: apply_order(manifest.identity))


def has_policies(manifests: list[Manifest]) -> bool:
    return any(manifest.body["kind"].endswith("AdmissionPolicyBinding") for manifest in manifests)


def _is_retired(body: Obj) -> bool:
    """Return whether a kind that the API server lacks was removed from Kubernetes, rather than added later."""
    serving = definitions.minors_serving(body["apiVersion"], body["kind"])
    return bool(serving) and serving[-1] != definitions.known_minors()[-1]


def _pod_of(manifest: Manifest, template: Obj) -> Obj:
    given = map_at(template, "metadata")
    metadata = {key: given[key] for key in ("labels", "annotations") if given.get(key)}
    names = (dig(claim, "metadata", "name") for claim in maps_at(manifest.body, "spec", "volumeClaimTemplates"))
    volumes = [
        *maps_at(template, "spec", "volumes"),
        *({"name": n, "persistentVolumeClaim": {"claimName": n}} for n in names),
    ]
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": metadata | {"generateName": "verify-", "namespace": manifest.identity.namespace},
        "spec": template["spec"] | {"volumes": volumes},
    }
