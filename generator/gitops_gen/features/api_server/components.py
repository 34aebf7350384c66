"""`certSANs`, `serviceAccountIssuer`, and each component's `extraVolumes` and `extraEnvs`."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from gitops_gen.errors import Problem
from gitops_gen.spec import Config
from gitops_gen.spec.machine_text import evaluated_by_cloud_init, is_host
from gitops_gen.support.kube.control_plane import COMPONENTS, KUBERNETES_OWN

# An extra volume would replace kubeadm's own volume of the same name. The last three names are gitops-gen's volumes.
_TAKEN_VOLUMES = ("k8s-certs", "kubeconfig", "admission", "scheduler-config", "tas-client")
_TAKEN_PATHS = tuple(f"/etc/kubernetes/{name}" for name in ("pki", "admission", "scheduler", "tas/scheduler"))


def names_fit_a_certificate(config: Config) -> Iterator[Problem]:
    for index, name in enumerate(config.keys["controlPlane"]["certSANs"]):
        if name and not is_host(name.removeprefix("*.")):
            hint = "Write a name in lower case or an address, with no scheme and no port."
            yield config.problem(("controlPlane", "certSANs", index), "a certificate cannot hold this name", hint)


def issuer_has_one_source(config: Config) -> Iterator[Problem]:
    path, issuer = ("controlPlane", "serviceAccountIssuer"), config.keys["controlPlane"]["serviceAccountIssuer"]
    yield from evaluated_by_cloud_init(config, path, issuer)
    if issuer and "service-account-issuer" in config.flags_of("apiServer"):
        message = "the API server's flag service-account-issuer would override this key"
        yield config.problem(path, message, "Remove either the flag or this key.")


def volumes_can_be_mounted(config: Config) -> Iterator[Problem]:
    for component, _ in KUBERNETES_OWN:
        names, mounts = set(_TAKEN_VOLUMES), set(_TAKEN_PATHS)
        for index, volume in enumerate(config.keys["controlPlane"][component]["extraVolumes"]):
            path = ("controlPlane", component, "extraVolumes", index)
            mount = posixpath.normpath(volume["mountPath"] or volume["hostPath"] or str(index))
            if volume["name"] and volume["name"] in names:
                yield config.problem((*path, "name"), "another volume of the pod has this name", "Choose another name.")
            if mount in mounts:
                yield config.problem(
                    path, f"another volume of the pod is mounted at {mount}", "Choose another mountPath."
                )
            names.add(volume["name"])
            mounts.add(mount)
            for key, text in (("hostPath", volume["hostPath"]), ("mountPath", volume["mountPath"])):
                yield from evaluated_by_cloud_init(config, (*path, key), text)
                if ".." in (text or "").split("/"):
                    yield config.problem(
                        (*path, key), "the kubelet refuses a path that contains '..'", "Write the path without '..'."
                    )


def etcd_takes_its_settings(config: Config) -> Iterator[Problem]:
    etcd = config.keys["controlPlane"]["etcd"]
    if etcd["extraVolumes"]:
        hint = "Add the volume with controlPlane.patches."
        yield config.problem(("controlPlane", "etcd", "extraVolumes"), "kubeadm mounts no extra volume into etcd", hint)
    if etcd["extraEnvs"] and any(entry["role"] == "external-etcd" for entry in config.keys["nodes"]):
        message = "etcd is external, so there is no etcd pod to get these variables"
        yield config.problem(("controlPlane", "etcd", "extraEnvs"), message, "Remove this key.")


def variables_can_be_set(config: Config) -> Iterator[Problem]:
    for component, _ in COMPONENTS:
        written, seen = config.keys["controlPlane"][component]["extraEnvs"] or [], set()
        variables: list[tuple[str | int, str, str]] = (
            [(name, name, value) for name, value in written.items()]
            if isinstance(written, dict)
            else [(index, one["name"], one["value"]) for index, one in enumerate(written)]
        )
        for step, name, value in variables:
            path = ("controlPlane", component, "extraEnvs", step)
            if not re.fullmatch("[-._a-zA-Z][-._a-zA-Z0-9]*", name):
                yield config.problem(path, "a variable cannot have this name", "Use letters, digits and underscores.")
            elif name in seen:
                yield config.problem(path, f"{name} is listed twice", "Keep one of the two entries.")
            seen.add(name)
            yield from evaluated_by_cloud_init(config, path, value)


RULES = (
    names_fit_a_certificate,
    issuer_has_one_source,
    volumes_can_be_mounted,
    etcd_takes_its_settings,
    variables_can_be_set,
)
