"""Notes about new RBAC rights, new access to the host, looser Pod Security, and changed images."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from gitops_gen.errors import InputError
from gitops_gen.state import Machines
from gitops_gen.state.comparison import Comparison
from gitops_gen.state.findings import Note
from gitops_gen.support import yamlio
from gitops_gen.support.kube import pod_security
from gitops_gen.support.kube.cluster_api import by_name, file_contents
from gitops_gen.support.kube.hooks import across_runs, is_run
from gitops_gen.support.kube.objects import Obj, containers, dig, labels_of, maps_at, pod_template, texts_at


def _bodies(comparison: Comparison) -> Iterator[tuple[str, Obj | None, Obj]]:
    """Yield the name, old body and new body of each added or changed object.

    A hook that runs again under a new name is compared with its last run.
    """
    last_runs = {
        (side, across_runs(identity)): old
        for (side, identity), old, new in comparison.altered
        if old and not new and is_run(old.body)
    }
    for (side, identity), old, new in comparison.altered:
        if new:
            before = old or last_runs.get((side, across_runs(identity)))
            yield str(identity), before.body if before else None, new.body


def _privilege(text: str) -> Note:
    return Note(f"New privilege: {text}.", is_privilege=True)


def roles_gain_rights(comparison: Comparison) -> Iterator[Note]:
    for name, old, new in _bodies(comparison):
        if new["kind"] in ("ClusterRole", "Role"):
            verbs = defaultdict(list)
            for resource, verb in sorted(_rights(new) - _rights(old)):
                verbs[resource].append(verb)
            resources = defaultdict(list)
            for resource, gained in verbs.items():
                resources["/".join(gained)].append(resource)
            if rights := [f"{gained} {', '.join(listed)}" for gained, listed in resources.items()]:
                yield _privilege(f"{name} may {'; '.join(rights)}")
        elif new["kind"] in ("ClusterRoleBinding", "RoleBinding"):
            for holder, role in sorted(_grants(new) - _grants(old)):
                yield _privilege(f"{holder} gets {role} through {name}")


def _rights(role: Obj | None) -> set[tuple[str, str]]:
    rights = set()
    for rule in maps_at(role, "rules"):
        suffixes = [f" named {name}" for name in texts_at(rule, "resourceNames")] or [""]
        groups = texts_at(rule, "apiGroups") or [""]
        kinds = [
            f"{kind}.{group}".rstrip(".") + name
            for group in groups
            for kind in texts_at(rule, "resources")
            for name in suffixes
        ]
        rights |= {
            (str(kind), str(verb))
            for kind in [*kinds, *texts_at(rule, "nonResourceURLs")]
            for verb in texts_at(rule, "verbs")
        }
    return rights


def _grants(binding: Obj | None) -> set[tuple[str, str]]:
    role = f"{dig(binding, 'roleRef', 'kind')} {dig(binding, 'roleRef', 'name')}"
    names = (
        (one.get("kind"), "/".join(str(one[key]) for key in ("namespace", "name") if one.get(key)))
        for one in maps_at(binding, "subjects")
    )
    return {(f"{kind} {name}", role) for kind, name in names}


def pods_gain_host_access(comparison: Comparison) -> Iterator[Note]:
    for name, old, new in _bodies(comparison):
        before, after = (
            set(pod_security.baseline_violations(t)) if body and (t := pod_template(body)) else set()
            for body in (old, new)
        )
        if gained := sorted(after - before):
            yield _privilege(f"{name} gets {', '.join(gained)}")


def pod_security_loosens(comparison: Comparison) -> Iterator[Note]:
    default_before, default_after = _default_level(comparison.old), _default_level(comparison.new)
    levels = [("the cluster", default_before, default_after)]
    label = f"{pod_security.LABEL_PREFIX}enforce"
    for name, old, new in _bodies(comparison):
        if new["kind"] == "Namespace" and new["metadata"]["name"] != "kube-system":  # kube-system is exempt
            before = labels_of(old).get(label, default_before) if old else default_before
            levels.append((name, str(before), str(labels_of(new).get(label, default_after))))
    for name, before, after in levels:
        if before != after and {before, after} <= set(pod_security.LEVELS):
            if pod_security.loosest([before, after]) == after:
                yield _privilege(f"Pod Security of {name} loosens from {before} to {after}")
            elif name == "the cluster":
                yield Note(
                    f"The cluster's Pod Security tightens from {before} to {after}. "
                    f"Pods that do not meet {after} are refused when they are next created."
                )


def _default_level(machines: Machines) -> str:
    spec = machines.control_plane.kubeadm
    path = by_name(spec, "clusterConfiguration", "apiServer", "extraArgs").get("admission-control-config-file", "")
    try:
        plugins = maps_at(yamlio.load(file_contents(spec).get(path, "")), "plugins")
    except InputError:
        plugins = []
    levels = (
        dig(plugin, "configuration", "defaults", "enforce") for plugin in plugins if plugin.get("name") == "PodSecurity"
    )
    return str(next(levels, None) or "privileged")


def images_change(comparison: Comparison) -> Iterator[Note]:
    for name, old, new in _bodies(comparison):
        before, after = _images(old), _images(new)
        for container, image in after.items():
            if image != before.get(container):
                former = f" in place of {before[container]}" if container in before else ""
                yield Note(f"{name} gets the image {image}{former}.")


def _images(body: Obj | None) -> dict[str, str]:
    template = pod_template(body) if body else None
    return {str(one.get("name")): str(one.get("image")) for one in containers(template["spec"])} if template else {}


RULES = (roles_gain_rights, pods_gain_host_access, pod_security_loosens, images_change)
