"""The check that Flux will be able to decrypt each SOPS file."""

from __future__ import annotations

from gitops_gen.engines.interface import Engine
from gitops_gen.engines.protection import FLUX_PRUNE
from gitops_gen.errors import raise_if_any
from gitops_gen.model.build import Build, Deliverable, Manifest

MARK_BY_HAND = f"{FLUX_PRUNE}: disabled"  # the annotation that keeps an encrypted object, which gitops-gen cannot edit


def check(build: Build, engine: Engine) -> None:
    encrypted = (
        (deliverable, m) for deliverable in build.deliverables for m in deliverable.manifests if m.verbatim is not None
    )
    findings = ((manifest, _obstacle(build, engine, deliverable, manifest)) for deliverable, manifest in encrypted)
    raise_if_any(manifest.problem(*obstacle) for manifest, obstacle in findings if obstacle)


def _obstacle(build: Build, engine: Engine, deliverable: Deliverable, manifest: Manifest) -> tuple[str, str] | None:
    useless = "nothing could decrypt this SOPS file"
    if not engine.decrypts:
        return useless, "Only Flux decrypts SOPS files. Set gitops.engine to flux, or create the Secret outside git."
    if deliverable.delivery != "sync":
        return f"{useless} with delivery {deliverable.delivery}", "Set gitops.delivery to sync."
    if not build.config.keys["secrets"]["sops"]:
        return (
            f"{useless}, because secrets.sops is not set",
            "Set secrets.sops.secretRef to the Secret that holds the key. "
            f"That Secret must be in the namespace {build.config.names.namespace}.",
        )
    if not manifest.identity.namespace:
        return (
            "this encrypted object has no namespace, and gitops-gen cannot add one",
            "Add metadata.namespace, and encrypt the file again.",
        )
    return None
