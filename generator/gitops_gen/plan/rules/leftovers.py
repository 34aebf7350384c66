"""What git no longer has and nothing will delete, with the command that would."""

from __future__ import annotations

import shlex
from collections import defaultdict
from collections.abc import Iterator

from gitops_gen.delivery.common import BOOTSTRAP, CRS, GITOPS
from gitops_gen.delivery.protection import is_protected
from gitops_gen.hashing import is_template
from gitops_gen.kube.objects import Identity
from gitops_gen.kube.order import apply_order
from gitops_gen.plan.comparison import Comparison, Placed
from gitops_gen.plan.model import Change, Leftover
from gitops_gen.plan.rules.addons import POLICIES, subject_of


def objects_stay(comparison: Comparison) -> Iterator[Leftover]:
    groups = defaultdict(list)
    for (side, identity), old, new in comparison.altered:
        is_borrowed = old and old.unit == POLICIES and identity.kind == "Namespace"  # the workloads in it are not ours
        if (
            old
            and not new
            and not is_borrowed
            and identity.kind != "HelmRelease"
            and (why := _why_it_stays(comparison, old))
        ):
            groups[not why.startswith("the old engine"), side, why].append((old.folder != BOOTSTRAP, identity))
    for (_, side, why), found in sorted(groups.items()):
        found.sort(key=lambda pair: apply_order(pair[1]), reverse=True)
        identities = [identity for _, identity in sorted(found, key=lambda pair: pair[0])]  # a root goes first
        yield Leftover(
            f"{Change.count(len(found), None, 'object')} on the {side} cluster: {why}",
            _deletion(comparison, side, identities),
        )


def _why_it_stays(comparison: Comparison, old: Placed) -> str:
    before, after = comparison.before.lock, comparison.after.lock
    was, now = before.units.get(old.unit), after.units.get(old.unit)
    is_synced = comparison.after.snapshot.folder(old.folder) is not None
    if old.folder == BOOTSTRAP or old.folder.startswith(GITOPS):
        if before.engine != after.engine or old.folder == BOOTSTRAP:
            return "the old engine's own, which can go without deleting anything else"
        return "" if is_synced else "the folder that held them is no longer synced"
    if is_template(old.body):
        return "templates are never pruned; once this has synced, nothing uses these"
    if is_protected(old.body):
        return "these are never pruned; deleting them deletes what they hold"
    if was and was.delivery == "crs":
        return "a ClusterResourceSet never deletes"
    if was and was.delivery == "helm":
        is_chart = f"rendered/helm/values/{old.unit.partition('/')[2]}.yaml" in comparison.before.snapshot.files
        return "" if is_chart else "install.sh never deletes"
    if after.engine == "none" or before.engine != after.engine:
        return "kubectl apply never deletes" if after.engine == "none" else "the new engine does not know them"
    if old.folder == CRS:
        is_owned = is_synced and after.engine == "argocd" and old.body["kind"] == "ConfigMap"
        return "Argo CD never prunes an object that has an owner" * is_owned
    return "" if is_synced and now and now.delivery == "sync" else "an add-on that is no longer synced keeps running"


def _deletion(comparison: Comparison, side: str, identities: list[Identity]) -> str:
    by_namespace = defaultdict(list)
    for group, kind, namespace, name in identities:
        by_namespace[namespace].append(f"{kind.lower()}.{group}".rstrip(".") + f"/{name}")
    commands = (
        [*_kubectl(comparison, side), "delete", *(["--namespace", namespace] if namespace else []), *names]
        for namespace, names in sorted(by_namespace.items(), key=lambda item: not item[0])
    )
    return " && ".join(map(shlex.join, commands))


def _kubectl(comparison: Comparison, side: str) -> list[str]:
    return ["kubectl", *(["--kubeconfig", f"{comparison.new.name}.kubeconfig"] if side == "workload" else [])]


def releases_stay(comparison: Comparison) -> Iterator[Leftover]:
    cluster, engine = comparison.new.name, comparison.before.lock.engine
    for unit, was in comparison.before.lock.units.items():
        side, _, name = unit.partition("/")
        now, subject = comparison.after.lock.units.get(unit), subject_of(unit)
        release = f"--namespace {cluster} helmrelease/{name}"
        had_release = was.release and was.delivery == "sync" and engine == "flux"
        has_release = now and now.release and now.delivery == "sync" and comparison.after.lock.engine == "flux"
        if had_release and not now:
            yield Leftover(
                f"the HelmRelease of {subject}; deleting it uninstalls the chart", f"kubectl delete {release}"
            )
        elif had_release and not has_release:
            suspend = f'kubectl patch {release} --type merge --patch \'{{"spec":{{"suspend":true}}}}\''
            what = f"the HelmRelease of {subject}, which would fight the new delivery; suspended, it uninstalls nothing"
            yield Leftover(what, f"{suspend} && kubectl delete {release}")
        elif (
            not now
            and was.delivery == "helm"
            and f"rendered/helm/values/{name}.yaml" in comparison.before.snapshot.files
        ):
            command = f"helm --kubeconfig {cluster}.kubeconfig uninstall --namespace {was.namespace} {name}"
            yield Leftover(f"the Helm release of {subject}", command)
        elif not now and was.release:
            source, version, _ = was.release.split()
            repo, _, chart = source.rpartition("/")
            where = [source] if repo.startswith("oci://") else [chart, "--repo", repo]
            template = ["helm", "template", name, *where, "--version", version, "--namespace", was.namespace]
            delete = [
                *_kubectl(comparison, side),
                "delete",
                "--namespace",
                was.namespace,
                "--ignore-not-found",
                "--filename",
                "-",
            ]
            yield Leftover(
                f"the objects of {subject}, which keeps running", f"{shlex.join(template)} | {shlex.join(delete)}"
            )


RULES = (objects_stay, releases_stay)
