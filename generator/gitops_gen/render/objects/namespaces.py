"""Namespaces: each object gets a namespace, which is created before it is used and labelled for Pod Security."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from gitops_gen.errors import Location, Problem
from gitops_gen.model.build import Build, Deliverable, Manifest
from gitops_gen.render.objects import operators
from gitops_gen.support.kube import pod_security
from gitops_gen.support.kube.objects import dig, labels_of, of_kind, pod_template, with_metadata
from gitops_gen.support.kube.scope import BUILT_IN_NAMESPACES, cluster_scoped_kinds, sounds_cluster_scoped
from gitops_gen.support.paths import CONFIG_FILE


def place(build: Build) -> Build:
    """Give each object its namespace, and add a Namespace object for each namespace of the workload cluster."""
    return _create(_fill_in(build))


def _fill_in(build: Build) -> Build:
    """Write the namespace into each namespaced object.

    A ClusterResourceSet has no default namespace, and each engine would choose a different default.
    """
    unscoped = cluster_scoped_kinds(manifest.body for manifest in build.manifests())
    crds = of_kind((manifest.body for manifest in build.manifests()), "CustomResourceDefinition")
    defined = {(str(dig(crd, "spec", "group")), str(dig(crd, "spec", "names", "kind"))) for crd in crds}
    has_argocd = build.config.keys["gitops"]["engine"] == "argocd"

    def placed(deliverable: Deliverable, manifest: Manifest) -> Manifest:
        group, kind, namespace, _ = manifest.identity
        # A wrong guess costs nothing here: Argo CD would then fill in the same namespace.
        may_guess = has_argocd and (deliverable.side, deliverable.delivery) == ("workload", "sync") and not namespace
        if may_guess and (group, kind) not in defined and sounds_cluster_scoped(group, kind):
            return manifest
        wanted = "" if (group, kind) in unscoped else namespace or deliverable.namespace or build.config.names.namespace
        if wanted == namespace or manifest.verbatim is not None:
            return manifest
        return manifest.with_body(with_metadata(manifest.body, namespace=wanted))

    return build.with_manifests(placed)


def _create(build: Build) -> Build:
    """Put each Namespace in the first deliverable that needs it, and make later deliverables depend on that one."""
    deliverables = {deliverable.name: deliverable for deliverable in build.side("workload")}
    declared = {
        manifest.identity.name: (deliverable.name, manifest)
        for deliverable in reversed(deliverables.values())
        for manifest in deliverable.manifests
        if manifest.identity[:2] == ("", "Namespace")
    }
    owners: dict[str, str] = {}
    taken: set[tuple[str, int]] = set()  # each Namespace that is placed, with the deliverable that declared it

    def without_taken(deliverable: Deliverable) -> Deliverable:
        kept = (manifest for manifest in deliverable.manifests if (deliverable.name, id(manifest)) not in taken)
        return replace(deliverable, manifests=tuple(kept))

    for user, deliverable in deliverables.items():
        held, awaited = [], []
        for name in sorted(_needed_by(without_taken(deliverable)) - BUILT_IN_NAMESPACES):
            if (owner := owners.setdefault(name, user)) != user:
                awaited.append(owner)
                continue
            body = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}
            holder, namespace = declared.get(name, (user, Manifest(body, Location(CONFIG_FILE))))
            taken.add((holder, id(namespace)))
            held.append(namespace)
        deliverables[user] = replace(
            deliverable,
            manifests=(*reversed(held), *without_taken(deliverable).manifests),
            depends_on=tuple(dict.fromkeys((*deliverable.depends_on, *awaited))),
        )
    return replace(
        build,
        deliverables=tuple(
            deliverables[deliverable.name] if deliverable.side == "workload" else deliverable
            for deliverable in build.deliverables
        ),
    )


def _needed_by(deliverable: Deliverable) -> set[str]:
    identities = [manifest.identity for manifest in deliverable.manifests]
    names = {one.name if one[:2] == ("", "Namespace") else one.namespace for one in identities}
    return (names | ({deliverable.namespace} if deliverable.chart else set())) - {""}


def label(build: Build) -> Build:
    """Label each add-on's namespace with the strictest Pod Security level that its pods pass, unless it has a level."""
    levels: dict[str, list[str]] = {}
    for deliverable in build.side("workload"):
        if deliverable.chart or deliverable.pod_security:
            levels.setdefault(deliverable.namespace, []).extend(_declared_level(build, deliverable))
    for deliverable in build.side("workload"):
        for manifest in deliverable.manifests:
            namespace = manifest.identity.namespace
            is_declared = deliverable.pod_security and namespace == deliverable.namespace
            if namespace in levels and not is_declared and (template := pod_template(manifest.body)):
                levels[namespace].append(pod_security.strictest_level(template))

    def labelled(deliverable: Deliverable, manifest: Manifest) -> Manifest:
        is_namespace = deliverable.side == "workload" and manifest.body["kind"] == "Namespace"
        if not (is_namespace and (needed := levels.get(manifest.identity.name))):
            return manifest
        written = labels_of(manifest.body)
        level = written.get(f"{pod_security.LABEL_PREFIX}enforce", pod_security.loosest(needed))
        labels = {f"{pod_security.LABEL_PREFIX}{mode}": level for mode in ("enforce", "audit", "warn")}
        return manifest.with_body(with_metadata(manifest.body, labels=labels | written))

    return build.with_manifests(labelled).with_warnings(_guesses(build, levels))


def _guesses(build: Build, levels: dict[str, list[str]]) -> Iterator[Problem]:
    """Yield a warning for each operator whose namespace gets a Pod Security level that the user did not choose."""
    for deliverable in build.side("workload"):
        namespace, level = deliverable.namespace, pod_security.loosest(levels.get(deliverable.namespace, []))
        if deliverable.pod_security or level == "privileged" or not operators.may_create_pods(deliverable):
            continue
        held = (m.body for m in build.manifests("workload") if m.body["kind"] == "Namespace")
        enforce = f"{pod_security.LABEL_PREFIX}enforce"
        if any(body["metadata"]["name"] == namespace and enforce not in labels_of(body) for body in held):
            message = f"this chart may create pods of its own, and the Pod Security level {level} may refuse those"
            hint = (
                f"Set addons.{deliverable.name}.podSecurity to the level that those pods need, even if it is {level}."
            )
            yield build.config.advice(("addons", deliverable.name), message, hint)


def _declared_level(build: Build, deliverable: Deliverable) -> list[str]:
    if deliverable.pod_security:
        return [deliverable.pod_security]
    if not (deliverable.referenced_chart or operators.may_be_one(deliverable)):
        return []
    cluster = build.config.keys["podSecurity"]  # not all of its pods are known, so it keeps the cluster's level
    return [cluster["enforce"] if cluster["enabled"] else "privileged"]
