"""The Secrets that must exist, and that git does not hold."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from gitops_gen.engines.common import engine_namespace
from gitops_gen.model.build import Build, Manifest
from gitops_gen.model.layout import SIDES
from gitops_gen.spec import formats
from gitops_gen.spec.names import Names
from gitops_gen.support import paths
from gitops_gen.support.kube.cluster_api import kubeadm_spec
from gitops_gen.support.kube.objects import Obj, containers, dig, maps_at, pod_template
from gitops_gen.support.kube.references import references_of

TEMPLATE = "needed-secrets.yaml.j2"
_LOGIN = ("username", "password")
# Objects whose controller makes a Secret, and the field that names it. By default the Secret has the object's name.
_MAKERS = {
    "Secret": ("metadata", "name"),
    "Certificate": ("spec", "secretName"),
    "ExternalSecret": ("spec", "target", "name"),
    "SealedSecret": ("spec", "template", "metadata", "name"),
}


@dataclass(frozen=True)
class Needed:
    cluster: str  # management or workload
    namespace: str
    name: str
    keys: tuple[str, ...]
    purpose: str
    command: str = ""


def needed_secrets(build: Build) -> list[Needed]:
    names = build.config.names
    made = {("management", names.namespace, names.kubeconfig_secret)} if build.config.origin != "existing" else set()
    made |= {
        (side, one.identity.namespace, str(dig(one.body, *_MAKERS[one.identity.kind]) or one.identity.name))
        for side in SIDES
        for one in build.manifests(side)
        if one.identity.kind in _MAKERS
    }
    found: dict[tuple[str, str, str], Needed] = {}
    declared = list(_declared(build))
    made |= {("workload", "kube-system", entry["delivers"]) for entry in declared if "delivers" in entry}
    made |= {
        (addon.side, addon.namespace, name)
        for addon in build.spec.addons.values()
        if addon.fields["system"]
        for name in addon.fields.get("makesSecrets", ())
    }
    for secret in [
        *map(_of_entry, declared),
        *_of_charts(build),
        *_of_identities(build),
        *_named_by_objects(build),
        *_of_imported(build),
    ]:
        if (key := (secret.cluster, secret.namespace, secret.name)) not in made:
            first = found.setdefault(key, secret)
            found[key] = replace(first, keys=tuple(dict.fromkeys([*first.keys, *secret.keys])))
    return [replace(one, command=one.command or _command(one, names)) for _, one in sorted(found.items())]


def _declared(build: Build) -> Iterator[dict[str, Any]]:
    blueprint = build.config.blueprint
    folders = ("", "management-cluster/", f"{build.config.provider_folder}/")
    for template in filter(blueprint.has, (folder + TEMPLATE for folder in folders)):
        for entry in blueprint.document(template, build.spec.context):
            formats.check(blueprint, template, "neededSecret", entry)
            yield entry


def _of_entry(entry: dict[str, Any]) -> Needed:
    place = (entry.get("cluster", "management"), entry["namespace"], entry["name"])
    return Needed(*place, tuple(entry.get("keys", ())), entry["purpose"], entry.get("command", "").strip())


def _of_charts(build: Build) -> Iterator[Needed]:
    namespace = build.config.names.namespace
    for deliverable in build.deliverables:
        for name, key in deliverable.secret_values:
            yield Needed(
                "management", namespace, name, (key,), f"Flux reads values of {deliverable.name} from this Secret."
            )
        if deliverable.login and (chart := deliverable.chart):
            if build.config.keys["gitops"]["engine"] == "argocd":
                yield _login_of_argocd(engine_namespace(build.config), deliverable.login, chart.repo)
            else:
                purpose = f"Flux signs in to {chart.repo} with this Secret."
                yield Needed("management", namespace, deliverable.login, _LOGIN, purpose)


def _login_of_argocd(namespace: str, name: str, repo: str) -> Needed:
    """Return the Secret for a chart repository's login, which Argo CD finds by its label and the address in it."""
    fields = {"type": "helm", "name": name, "url": repo.removeprefix("oci://")}
    fields |= {"enableOCI": "true"} if repo.startswith("oci://") else {}
    named = [name, "--namespace", namespace]
    sources = [
        *(f"--from-literal={key}={value}" for key, value in fields.items()),
        *(f"--from-file={k}" for k in _LOGIN),
    ]
    create = shlex.join(["kubectl", "create", "secret", "generic", *named, *sources])
    label = shlex.join(["kubectl", "label", "secret", *named, "argocd.argoproj.io/secret-type=repository"])
    purpose = f"Argo CD signs in to {repo} with this Secret."
    return Needed("management", namespace, name, (*fields, *_LOGIN), purpose, f"{create}\n{label}")


def _of_identities(build: Build) -> Iterator[Needed]:
    for addon in build.spec.addons.values():
        if addon.is_from_catalogue and (name := dig(addon.fields, "identity", "secretRef")):
            keys = tuple(addon.fields["secretKeys"])
            yield Needed(addon.side, addon.namespace, name, keys, f"The add-on {addon.name} signs in with this Secret.")


def _named_by_objects(build: Build) -> Iterator[Needed]:
    for side in SIDES:
        for deliverable in build.side(side):
            for manifest in deliverable.manifests:
                namespace = manifest.identity.namespace or deliverable.namespace
                for name, keys, purpose in (*_of_machines(manifest), *_of_pods(manifest)):
                    if name:
                        yield Needed(side, namespace, str(name), tuple(str(key) for key in keys if key), purpose)


def _of_imported(build: Build) -> Iterator[Needed]:
    """Yield every Secret that an imported object names.

    A provider makes some of these Secrets itself, such as azure's NAME-azure-json, but nothing tells those apart.
    """
    for manifest in build.manifests("management") if build.config.origin == "imported" else ():
        purpose = f"The {manifest.identity.kind} {manifest.identity.name} names this Secret."
        for one in references_of(manifest.body) if manifest.origin.file.startswith(f"{paths.IMPORTED}/") else ():
            yield from [Needed("management", one.namespace, one.name, (), purpose)] if one.kind == "Secret" else []


def _of_machines(manifest: Manifest) -> Iterator[tuple[Any, list[Any], str]]:
    if manifest.identity.kind in ("KubeadmControlPlaneTemplate", "KubeadmConfigTemplate"):
        spec = kubeadm_spec(manifest.body)
        for file in maps_at(spec, "files"):
            secret = dig(file, "contentFrom", "secret")
            yield (
                dig(secret, "name"),
                [dig(secret, "key")],
                f"Each new machine gets a key of this Secret as the file {file.get('path')}.",
            )
        for user in maps_at(spec, "users"):
            secret = dig(user, "passwdFrom", "secret")
            yield (
                dig(secret, "name"),
                [dig(secret, "key")],
                f"This Secret holds the password hash of {user.get('name')}.",
            )


def _of_pods(manifest: Manifest) -> Iterator[tuple[Any, list[Any], str]]:
    spec: Obj = dig(pod_template(manifest.body), "spec") or {}
    volumes = maps_at(spec, "volumes")
    sources = [*volumes, *(source for volume in volumes for source in maps_at(volume, "projected", "sources"))]
    references = [*(source.get("secret") for source in sources), *maps_at(spec, "imagePullSecrets")]
    for container in containers(spec):
        references += [dig(variable, "valueFrom", "secretKeyRef") for variable in maps_at(container, "env")]
        references += [source.get("secretRef") for source in maps_at(container, "envFrom")]
    purpose = f"The pods of the {manifest.identity.kind} {manifest.identity.name} need this Secret."
    for one in (one for one in references if isinstance(one, dict) and not one.get("optional")):
        keys = [one.get("key"), *(item.get("key") for item in maps_at(one, "items"))]
        yield one.get("secretName") or one.get("name"), keys, purpose


def _command(secret: Needed, names: Names) -> str:
    """Return the commands that create the Secret, reading each key from a file of that name.

    The label makes `clusterctl move` take the Secret along.
    """
    is_remote = secret.cluster == "workload" and names.kubeconfig_secret
    kubectl = ["kubectl", *(["--kubeconfig", f"{names.cluster}.kubeconfig"] if is_remote else [])]
    named = [secret.name, "--namespace", secret.namespace]
    sources = [f"--from-file={key}" for key in secret.keys] or [f"--from-file={secret.name}/"]
    lines = [[*kubectl, "create", "secret", "generic", *named, *sources]]
    if secret.cluster == "management":
        lines.append([*kubectl, "label", "secret", *named, "clusterctl.cluster.x-k8s.io/move="])
    return "\n".join(map(shlex.join, lines))
