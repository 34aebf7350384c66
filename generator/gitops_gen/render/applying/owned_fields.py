"""Fields that the API server or a controller fills in, and that each sync would empty again."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from gitops_gen.errors import Advice
from gitops_gen.model.build import Build, Deliverable, Manifest
from gitops_gen.support.kube.hooks import ARGO_HOOK, HELM_HOOK
from gitops_gen.support.kube.objects import Obj, annotations_of

Path = tuple[str, ...]  # the keys that lead to a field; in a list, the path applies to every item

_WEBHOOKS: list[Path] = [("webhooks", "clientConfig", "caBundle")]
_CA_BUNDLES: dict[tuple[str, str], list[Path]] = {
    ("admissionregistration.k8s.io", "MutatingWebhookConfiguration"): _WEBHOOKS,
    ("admissionregistration.k8s.io", "ValidatingWebhookConfiguration"): _WEBHOOKS,
    ("apiextensions.k8s.io", "CustomResourceDefinition"): [
        ("spec", "conversion", "webhook", "clientConfig", "caBundle")
    ],
    ("apiregistration.k8s.io", "APIService"): [("spec", "caBundle")],
}
_FILLED_IN: dict[tuple[str, str], list[Path]] = _CA_BUNDLES | {
    ("", "PersistentVolume"): [("spec", "claimRef")],
    ("", "PersistentVolumeClaim"): [("spec", "volumeName")],
    ("", "Pod"): [("spec", "nodeName")],
    ("", "Service"): [
        *(("spec", field) for field in ("clusterIP", "clusterIPs", "ipFamilies", "healthCheckNodePort")),
        ("spec", "ports", "nodePort"),
    ],
}
_KINDS = {"ClusterRole", "Job", *(kind for _, kind in _FILLED_IN)}
_BLANKS: tuple[object, ...] = (None, "", 0, [], {}, [""], "Cg==", "\n")  # Cg== is the usual stand-in for a caBundle
_INJECTORS = ("cert-manager.io/inject-ca-from", "cert-manager.io/inject-apiserver-ca")


def leave_out(build: Build) -> Build:
    engine, warnings = build.config.keys["gitops"]["engine"], list[Advice]()

    def trimmed(deliverable: Deliverable, manifest: Manifest) -> Manifest:
        if manifest.body["kind"] not in _KINDS or not deliverable.can_change(manifest):
            return manifest
        body, kind = manifest.body, manifest.identity[:2]
        for path in _FILLED_IN.get(kind, ()):
            if any(value in _BLANKS for value in _values(body, path)):
                body = _without_blanks(body, path)
        if _is_injected(body) and any(value for path in _CA_BUNDLES.get(kind, ()) for value in _values(body, path)):
            message = "cert-manager writes its caBundle, and each sync puts this one back"
            warnings.append(
                manifest.advice(message, "Remove either the caBundle or cert-manager's annotation from this object.")
            )
        if kind == ("rbac.authorization.k8s.io", "ClusterRole") and body.get("aggregationRule") and "rules" in body:
            if body["rules"]:
                message = "its rules are left out, because Kubernetes replaces them with those of its aggregationRule"
                warnings.append(
                    manifest.advice(message, "Move the rules to a ClusterRole that the aggregationRule selects.")
                )
            body = _without(body, "rules")
        if kind == ("batch", "Job") and deliverable.delivery == "sync" and _is_made_again(manifest, engine):
            body = body | {"spec": _without(body["spec"], "ttlSecondsAfterFinished")}
        return manifest.with_body(body)

    return build.with_manifests(trimmed).with_warnings(warnings)


def _is_injected(body: Obj) -> bool:
    return any(str(key).startswith(_INJECTORS) for key in annotations_of(body))


def _is_made_again(job: Manifest, engine: str) -> bool:
    """Return whether the Job deletes itself, so that the next sync would create it again.

    Argo CD does not create a Job again that it runs as a hook.
    """
    is_argos = engine == "argocd" and not job.hook and annotations_of(job.body).keys() & {ARGO_HOOK, HELM_HOOK}
    return not is_argos and isinstance(spec := job.body.get("spec"), dict) and "ttlSecondsAfterFinished" in spec


def _values(data: Any, path: Path) -> Iterator[Any]:
    if not path:
        yield data
    elif isinstance(data, list):
        yield from (value for item in data for value in _values(item, path))
    elif isinstance(data, dict) and path[0] in data:
        yield from _values(data[path[0]], path[1:])


def _without_blanks(data: Any, path: Path) -> Any:
    if isinstance(data, list):
        return [_without_blanks(item, path) for item in data]
    if not isinstance(data, dict) or path[0] not in data:
        return data
    if path[1:]:
        return data | {path[0]: _without_blanks(data[path[0]], path[1:])}
    return _without(data, path[0]) if data[path[0]] in _BLANKS else data


def _without(data: Obj, field: str) -> Obj:
    return {key: value for key, value in data.items() if key != field}
