"""Namespaces: every object gets its own, each is created before it is used, and Pod Security labels it."""

from __future__ import annotations

from gitops_gen.errors import Location
from gitops_gen.kube import pod_security
from gitops_gen.kube.objects import labels_of, pod_template, with_metadata
from gitops_gen.kube.scope import BUILT_IN_NAMESPACES, cluster_scoped_kinds
from gitops_gen.objects.model import Build, Manifest, Unit
from gitops_gen.paths import CONFIG_FILE


def settle(build: Build) -> None:
    _fill_in(build)
    _create(build)


def _fill_in(build: Build) -> None:
    """A ClusterResourceSet has no default namespace, and the engines would each take another."""
    unscoped = cluster_scoped_kinds(manifest.body for manifest in build.manifests())
    for unit in build.units:
        for manifest in unit.manifests:
            group, kind, namespace, _ = manifest.identity
            wanted = "" if (group, kind) in unscoped else namespace or unit.namespace or build.config.name
            if wanted != namespace and manifest.verbatim is None:
                manifest.body = with_metadata(manifest.body, namespace=wanted)


def _create(build: Build) -> None:
    """The first unit that needs a namespace holds its Namespace, and later ones depend on that unit."""
    units = build.side("workload")
    declared = {
        manifest.identity.name: (unit, manifest)
        for unit in reversed(units)
        for manifest in unit.manifests
        if manifest.identity[:2] == ("", "Namespace")
    }
    owners: dict[str, Unit] = {}
    for unit in units:
        for name in sorted(_needed_by(unit) - BUILT_IN_NAMESPACES):
            owner = owners.setdefault(name, unit)
            if owner is not unit:
                unit.depends_on = tuple(dict.fromkeys((*unit.depends_on, owner.name)))
            elif name not in declared:
                body = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}
                unit.manifests.insert(0, Manifest(body, Location(CONFIG_FILE)))
            else:
                holder, manifest = declared[name]
                holder.manifests.remove(manifest)
                unit.manifests.insert(0, manifest)


def _needed_by(unit: Unit) -> set[str]:
    identities = [manifest.identity for manifest in unit.manifests]
    names = {one.name if one[:2] == ("", "Namespace") else one.namespace for one in identities}
    return (names | ({unit.namespace} if unit.chart else set())) - {""}


def label(build: Build) -> None:
    """Give each add-on's namespace the strictest level that its pods pass, unless it has one already."""
    levels: dict[str, list[str]] = {}
    for unit in build.side("workload"):
        if unit.chart or unit.pod_security:
            levels.setdefault(unit.namespace, []).extend(_declared_level(build, unit))
    for unit in build.side("workload"):
        for manifest in unit.manifests:
            namespace = manifest.identity.namespace
            is_declared = unit.pod_security and namespace == unit.namespace
            if namespace in levels and not is_declared and (template := pod_template(manifest.body)):
                levels[namespace].append(pod_security.strictest_level(template))
    for manifest in build.manifests("workload"):
        if manifest.body["kind"] == "Namespace" and (needed := levels.get(manifest.identity.name)):
            written = labels_of(manifest.body)
            level = written.get(f"{pod_security.LABEL_PREFIX}enforce", pod_security.loosest(needed))
            ours = {f"{pod_security.LABEL_PREFIX}{mode}": level for mode in ("enforce", "audit", "warn")}
            manifest.body = with_metadata(manifest.body, labels=ours | written)


def _declared_level(build: Build, unit: Unit) -> list[str]:
    if unit.pod_security:
        return [unit.pod_security]
    if not unit.referenced_chart:
        return []
    cluster = build.config["podSecurity"]  # we cannot see its pods, so it keeps what the cluster would give it
    return [cluster["enforce"] if cluster["enabled"] else "privileged"]
