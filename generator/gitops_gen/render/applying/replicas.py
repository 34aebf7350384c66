"""The `replicas` of a workload that an autoscaler scales, which each sync would set back.

When the field leaves a manifest, the API server resets it to 1 unless the autoscaler was the last to write it. So the
field is left out only if it is 1. For any other value, Argo CD is told to keep the live value. Other engines cannot do
that, so the user gets a warning.
"""

from __future__ import annotations

from dataclasses import replace

from gitops_gen.errors import Advice
from gitops_gen.model.build import Build, Deliverable, Manifest
from gitops_gen.model.layout import SIDES
from gitops_gen.support.kube.autoscalers import autoscalers_by_target
from gitops_gen.support.kube.objects import Obj, dig, identity, map_at, pod_template


def leave_to_autoscalers(build: Build) -> Build:
    for side in SIDES:
        if autoscalers := autoscalers_by_target(manifest.body for manifest in build.manifests(side)):
            for deliverable in build.side(side):
                fought = [one for one in deliverable.manifests if _fights(one.body, autoscalers.get(one.identity))]
                for manifest in fought if deliverable.delivery == "sync" else ():
                    build = _settle(build, deliverable, manifest, autoscalers[manifest.identity])
    return build


def _fights(body: Obj, autoscaler: Obj | None) -> bool:
    if not autoscaler or not isinstance(count := dig(body, "spec", "replicas"), int):
        return False
    if autoscaler["kind"] != "HorizontalPodAutoscaler":
        return True
    least, most = map_at(autoscaler, "spec").get("minReplicas", 1), dig(autoscaler, "spec", "maxReplicas")
    is_stopped = count == 0 != least  # an autoscaler leaves a workload with no replicas alone
    return not (is_stopped or least == most == count)


def _settle(build: Build, deliverable: Deliverable, manifest: Manifest, autoscaler: Obj) -> Build:
    body = manifest.body
    # A custom kind may require the field, or have another default.
    if body["spec"]["replicas"] == 1 and pod_template(body) and deliverable.can_change(manifest):
        spec = {key: value for key, value in body["spec"].items() if key != "replicas"}
        return build.with_replaced(manifest, manifest.with_body(body | {"spec": spec}))
    if build.config.keys["gitops"]["engine"] != "argocd":
        return build.with_warnings([_is_set_back(manifest, autoscaler)])
    current = build.deliverable(*deliverable.key) or deliverable
    return build.with_deliverable(replace(current, autoscaled=(*current.autoscaled, manifest.identity)))


def _is_set_back(manifest: Manifest, autoscaler: Obj) -> Advice:
    hint = (
        "Remove spec.replicas from this object, with a patch if the object comes from a chart.\n"
        "A running workload may then drop to 1 replica until the autoscaler next acts, so choose a quiet moment."
    )
    return manifest.advice(f"each sync sets its replicas back, and undoes the work of {identity(autoscaler)}", hint)
