"""Checks that the scheduler can still reach TAS, and the API server the adapter, after the user's patches."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from gitops_gen.errors import Problem
from gitops_gen.model.build import Manifest
from gitops_gen.state.subject import Subject
from gitops_gen.support.kube.cluster_api import by_name, file_contents, kubeadm_spec
from gitops_gen.support.kube.control_plane import SCHEDULER
from gitops_gen.support.kube.mounts import is_mounted, parsed, patches_of
from gitops_gen.support.kube.objects import Obj, dig, map_at, maps_at, pod_template, texts_at

_FOLDER = "/etc/kubernetes/tas"
_HINT = (
    "Make your patches add to lists instead of replacing them. For a cluster without TAS, set addons.tas.enabled: false"
)


def scheduler_reaches_tas(subject: Subject) -> Iterator[Problem]:
    services = [
        m
        for m in subject.workload
        if m.body["kind"] == "Service" and dig(m.body, "spec", "selector", "app.kubernetes.io/name") == "tas"
    ]
    for template in subject.cluster_api("KubeadmControlPlaneTemplate"):
        spec = kubeadm_spec(template.body)
        files, path = (
            file_contents(spec),
            by_name(spec, "clusterConfiguration", "scheduler", "extraArgs").get("config", ""),
        )
        urls = [str(extender.get("urlPrefix")) for extender in maps_at(parsed(files.get(path, "")), "extenders")]
        if not (services or any("//tas-service." in url for url in urls)):
            continue
        for gap in _gaps(spec, files, path):
            yield template.problem(f"the scheduler could not reach TAS: {gap}", _HINT)
        for service in services if urls else []:
            _, _, namespace, name = service.identity
            served = {
                f"https://{name}.{namespace}.svc:{port.get('port')}" for port in maps_at(service.body, "spec", "ports")
            }
            if not served.intersection(urls):
                yield service.problem(
                    f"the scheduler could not reach TAS: it calls {urls[0]}, which this Service does not serve",
                    "Keep this Service's name and port.",
                )


def _gaps(spec: Obj, files: dict[str, str], config_path: str) -> Iterator[str]:
    if not config_path:
        yield "the scheduler has lost its config flag"
    elif not (extenders := maps_at(parsed(files.get(config_path, "")), "extenders")):
        yield f"the template writes no file {config_path} with an extender"
    else:
        tls_files = (str(dig(one, "tlsConfig", key)) for one in extenders for key in ("caFile", "certFile", "keyFile"))
        needed = [config_path, *(path for path in tls_files if path.startswith(_FOLDER))]
        if unseen := [path for path in needed if not is_mounted(spec, SCHEDULER, path)]:
            yield f"{unseen[0]} is not mounted into the scheduler"
    if not _mints(spec, "scheduler"):
        yield "no command creates the scheduler's certificate"
    for step in ("init", "join"):
        patches = patches_of(spec, SCHEDULER, step)
        if [policy for patch in patches for policy in _dns_policies(patch)][-1:] != ["ClusterFirstWithHostNet"]:
            yield f"after kubeadm {step}, the scheduler's dnsPolicy is not ClusterFirstWithHostNet"


def _dns_policies(patch: Any) -> list[Any]:
    if isinstance(patch, list):
        return [dig(operation, "value") for operation in patch if dig(operation, "path") == "/spec/dnsPolicy"]
    spec = map_at(patch, "spec")
    return [spec["dnsPolicy"]] if "dnsPolicy" in spec else []


def pods_find_their_certificates(subject: Subject) -> Iterator[Problem]:
    mounted = {folder for manifest in subject.workload for folder in _minted_mounts(manifest)}
    for template in subject.cluster_api("KubeadmControlPlaneTemplate"):
        spec = kubeadm_spec(template.body)
        for folder in sorted(mounted):
            if not _mints(spec, folder):
                yield template.problem(f"no command creates the certificate in {_FOLDER}/{folder}", _HINT)
        if "adapter" in mounted and "SSL_CERT_FILE" not in by_name(
            spec, "clusterConfiguration", "apiServer", "extraEnvs"
        ):
            yield template.problem("the API server cannot verify prometheus-adapter without SSL_CERT_FILE", _HINT)


def _minted_mounts(manifest: Manifest) -> list[str]:
    paths = (str(dig(volume, "hostPath", "path")) for volume in maps_at(pod_template(manifest.body), "spec", "volumes"))
    return [path.removeprefix(f"{_FOLDER}/") for path in paths if path.startswith(f"{_FOLDER}/")]


def _mints(spec: Obj, folder: str) -> bool:
    is_run = any(f"{_FOLDER}/mint.sh {folder} " in command for command in texts_at(spec, "preKubeadmCommands"))
    return is_run and f"{_FOLDER}/mint.sh" in file_contents(spec)


RULES = (scheduler_reaches_tas, pods_find_their_certificates)
