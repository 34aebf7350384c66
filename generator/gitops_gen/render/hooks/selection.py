"""Which of a chart's hooks are delivered, and what is lost when they become ordinary objects."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gitops_gen.engines.protection import IRREPLACEABLE_KINDS
from gitops_gen.errors import Advice
from gitops_gen.model.build import Build, Deliverable, Manifest
from gitops_gen.support.kube.hooks import HELM_HOOK, Hook, hook_of, is_run
from gitops_gen.support.kube.objects import annotations_of, dig, with_metadata


def admit(document: Any) -> list[Any]:
    """Return the documents to keep for one that Helm rendered: none for a test, delete or rollback hook."""
    if not (hook := hook_of(document)):
        return [document]
    if not (hook.at_install or hook.at_upgrade):
        return []
    prefix = dig(document, "metadata", "generateName")
    # Helm creates a hook, but an apply needs a name.
    if isinstance(prefix, str) and not dig(document, "metadata", "name"):
        return [with_metadata(document, name=prefix.rstrip("-."), generateName=None)]
    return [document]


def select(build: Build) -> Build:
    """Choose the hooks to deliver, and make them ordinary objects unless Helm runs them.

    Afterwards a manifest has a `hook` only if Helm does not run it, and it then has none of Helm's hook annotations.
    """
    for deliverable in build.deliverables:
        if not any(manifest.hook for manifest in deliverable.manifests):
            continue
        if deliverable.delivery == "helm":
            manifests = [replace(manifest, hook=None) for manifest in _without_copies(list(deliverable.manifests))]
        else:
            manifests, left_out = _for_an_install([_as_ordinary(manifest) for manifest in deliverable.manifests])
            manifests = _without_copies(manifests)
            build = build.with_warnings(_never_runs(build, deliverable, run) for run in left_out)
            build = build.with_warnings(_lost_order(build, deliverable, manifests))
        build = build.with_deliverable(replace(deliverable, manifests=tuple(manifests)))
    return build


def _as_ordinary(manifest: Manifest) -> Manifest:
    """Return the manifest without Helm's hook annotations, and with the events that the patches left it.

    A patch may give a hook other events, or none. If a patch only replaced all annotations, the events are kept.
    """
    if not manifest.hook:
        return manifest
    notes = annotations_of(manifest.body)
    kept = {key: value for key, value in notes.items() if not key.startswith(HELM_HOOK)}
    hook = hook_of(manifest.body) if HELM_HOOK in notes else manifest.hook
    return replace(manifest, body=with_metadata(manifest.body, annotations=kept), hook=hook)


def _for_an_install(manifests: list[Manifest]) -> tuple[list[Manifest], list[Manifest]]:
    """Return the manifests that a new cluster may get, and the upgrade-only runs that it must not get.

    The hooks that only those runs use are left out too.
    """
    runs = [(manifest, manifest.hook) for manifest in manifests if manifest.hook and is_run(manifest.body)]
    left_out = [run for run, hook in runs if hook.at_upgrade and not hook.at_install]
    idle = {event for _, hook in runs if not hook.at_install for event in hook.events}
    busy = {event for _, hook in runs if hook.at_install for event in hook.events}

    def stays(manifest: Manifest) -> bool:
        if not (hook := manifest.hook) or hook.at_install:
            return True
        if is_run(manifest.body) or not hook.at_upgrade:
            return False
        return manifest.body["kind"] in IRREPLACEABLE_KINDS or bool(hook.events & busy or not hook.events & idle)

    return list(filter(stays, manifests)), left_out


def _without_copies(manifests: list[Manifest]) -> list[Manifest]:
    """Return the manifests with one copy of each object.

    A chart may have one object as several hooks, or as both a hook and an ordinary object. The ordinary object is kept,
    or else the hook that Helm would create last.
    """

    def turn(manifest: Manifest) -> tuple[bool, int]:
        hook = manifest.hook or Hook(frozenset())
        return any(event.startswith("post-") for event in hook.events), hook.weight

    # Two runs of one name both stay, unless Helm runs them, because each gets its own name.
    def key(manifest: Manifest) -> object:
        is_ours = manifest.hook and is_run(manifest.body) and HELM_HOOK not in annotations_of(manifest.body)
        return manifest.identity, repr(manifest.body["spec"]) if is_ours else ""

    ordinary = {key(manifest) for manifest in manifests if not manifest.hook}
    last = {key(manifest): manifest for manifest in sorted(manifests, key=turn)}
    return [one for one in manifests if not one.hook or (key(one) not in ordinary and last[key(one)] is one)]


def _never_runs(build: Build, deliverable: Deliverable, run: Manifest) -> Advice:
    message = f"{run.identity} is left out, because Helm runs it only for an upgrade and a sync may be the first"
    hint = (
        f"If this {run.identity.kind} does no harm to a new cluster, "
        f"use a patch to add pre-install to its annotation {HELM_HOOK}."
    )
    return build.config.advice(("addons", deliverable.name), message, hint + _or_helm(deliverable))


def _lost_order(build: Build, deliverable: Deliverable, manifests: list[Manifest]) -> Iterator[Advice]:
    """Yield a warning for each sequence of runs that Helm orders by weight, and that would now start together.

    Retries make a run wait for what it needs from an API, but they do not put one migration after another.
    """
    runs = [(one.hook, str(one.identity)) for one in manifests if one.hook and is_run(one.body)]
    orders: dict[tuple[str, ...], None] = {}
    for event in sorted({event for hook, _ in runs for event in hook.events if event.endswith(("install", "upgrade"))}):
        steps = sorted((hook.weight, name) for hook, name in runs if event in hook.events)
        if steps[0][0] != steps[-1][0]:
            orders[tuple(name for _, name in steps)] = None
    for names in orders:
        message = f"Helm runs {', then '.join(names)}, and here they start together"
        hint = "Check that each of these hooks waits, or fails, until the hook before it has finished."
        yield build.config.advice(("addons", deliverable.name), message, hint + _or_helm(deliverable))


def _or_helm(deliverable: Deliverable) -> str:
    can_choose = deliverable.side == "workload"
    return f"\nTo have Helm run the hooks, set addons.{deliverable.name}.delivery: helm" if can_choose else ""
