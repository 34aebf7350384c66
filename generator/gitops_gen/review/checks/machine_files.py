"""Checks for files on a machine that their program would not find or could not read."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from gitops_gen.errors import InputError, Problem
from gitops_gen.model.build import Manifest
from gitops_gen.spec.layers.lists import COMMANDS, ever_listed, fold
from gitops_gen.state.subject import Subject
from gitops_gen.state.written import entry_of
from gitops_gen.support import yamlio
from gitops_gen.support.kube.cluster_api import file_contents, kubeadm_spec
from gitops_gen.support.kube.control_plane import COMPONENTS
from gitops_gen.support.kube.flags import component_flags, kubelet_flags
from gitops_gen.support.kube.objects import Obj, dig, maps_at, texts_at
from gitops_gen.support.yamlio import Node

# Kubernetes' own decoder reads the files of these flags, and takes a text that starts with a brace for JSON.
_DECODED = (
    *("admission-control-config-file", "audit-policy-file", "authentication-config", "authorization-config"),
    *("config", "egress-selector-config-file", "encryption-provider-config", "tracing-config-file"),
    "image-credential-provider-config",
)
_AUDIT_LEVELS = ("None", "Metadata", "Request", "RequestResponse")
_PATCHES_FOLDER = "/etc/kubernetes/patches"
_KUBELET_PATCH = re.compile(r"kubeletconfiguration.*\.(yaml|json)")


class _Flag(NamedTuple):
    program: str
    name: str
    value: str
    written: Node | None


def flags_name_usable_files(subject: Subject) -> Iterator[Problem]:
    for template in subject.kubeadm_templates():
        spec, entry = kubeadm_spec(template.body), entry_of(subject, template)
        contents = _known_contents(spec)
        for flag in _flags(subject, template, entry):
            if flag.name in _DECODED and (fault := _content_fault(flag.name, contents.get(flag.value, ""))):
                place = _file_at(entry, flag.value) or flag.written or template
                yield place.problem(f"{flag.program} would not start: {flag.value} {fault[0]}", fault[1])
            elif entry and _is_dropped(flag.value, entry, spec):
                message = f"{flag.program} would not start: the files of {entry.key} no longer include {flag.value}"
                hint = "Write files+ instead of files to keep the inherited files, or remove this flag."
                yield (flag.written or template).problem(message, hint)
                yield from _losses(subject)


def kubelet_patches_are_read(subject: Subject) -> Iterator[Problem]:
    """Report workers' kubelet patches that kubeadm would ignore.

    The control plane is not checked, because `controlPlane.patches` owns its folder of patches.
    """
    for template in subject.cluster_api("KubeadmConfigTemplate"):
        spec = kubeadm_spec(template.body)
        read = posixpath.normpath(str(dig(spec, "joinConfiguration", "patches", "directory")))
        for path in file_contents(spec):
            folder, name = posixpath.split(posixpath.normpath(path))
            is_patch = _KUBELET_PATCH.fullmatch(name) and (folder == _PATCHES_FOLDER or "+" in name)
            if is_patch and folder != read and not _is_in_commands(folder, spec):
                yield (_file_at(entry_of(subject, template), path) or template).problem(
                    f"kubeadm would ignore {path}, because it reads no patches from {folder} on these workers",
                    "Write these settings under the pool's key kubelet instead.",
                )


def _flags(subject: Subject, template: Manifest, entry: Node | None) -> Iterator[_Flag]:
    spec = kubeadm_spec(template.body)
    for name, value in kubelet_flags(spec).items():
        yield _Flag("the kubelet", name, value, entry and entry.get("kubeletArgs", name))
    for component in COMPONENTS if template.body["kind"] == "KubeadmControlPlaneTemplate" else ():
        for name, value in component_flags(spec, component).items():
            written = subject.settings and subject.settings.get("controlPlane", component.key, "extraArgs", name)
            yield _Flag(component.pod, name, value, written)


def _known_contents(spec: Obj) -> dict[str, str]:
    """Return each file's text by path, except for files that are packed or that cloud-init or a command may change."""
    packed = {file.get("path") for file in maps_at(spec, "files") if file.get("encoding") not in (None, "base64")}
    templates = {file.get("path") for file in maps_at(spec, "files") if re.search("{[{%]", str(file.get("content")))}
    return {
        path: text
        for path, text in file_contents(spec).items()
        if path not in packed | templates and not _is_in_commands(path, spec)
    }


def _content_fault(flag: str, text: str) -> tuple[str, str] | None:
    if not text:  # the file comes from a Secret, or from the machine's image
        return None
    if text.lstrip().startswith("{"):
        try:
            json.loads(text)
        except (ValueError, RecursionError):
            return (
                "starts with {, so it is read as JSON, but it is not valid JSON",
                "Write the file as block YAML, with one key on each line.",
            )
    if flag != "audit-policy-file":
        return None
    try:
        policy = next(iter(yamlio.read_documents(text, "")), None)
    except InputError as error:
        is_lenient = "duplicate" in error.problems[0].message
        return None if is_lenient else ("is not YAML", f"The parser says: {error.problems[0].message}.")
    if not policy or policy.text_at("apiVersion") != "audit.k8s.io/v1" or policy.text_at("kind") not in ("Policy", ""):
        return "is not an audit policy", "Start the file with apiVersion: audit.k8s.io/v1 and kind: Policy."
    if not (rules := (policy.get("rules") or policy).items):
        return "has no rules", "Add at least one rule, as in: rules: [{level: Metadata}]"
    if any(rule.text_at("level") not in _AUDIT_LEVELS for rule in rules):
        return "has a rule without a known level", f"Choose from: {', '.join(_AUDIT_LEVELS)}"
    return None


def _is_dropped(path: str, entry: Node, spec: Obj) -> bool:
    """Return whether a weaker layer gave the file and now nothing does.

    Any other file may be in the machine's image.
    """
    was_given = path.startswith("/") and any(file.text_at("path") == path for file in ever_listed(entry, "files"))
    return was_given and path not in file_contents(spec) and not _is_in_commands(path, spec)


def _is_in_commands(path: str, spec: Obj) -> bool:
    return any(path in command for command in texts_at(spec, "preKubeadmCommands"))


def _file_at(entry: Node | None, path: str) -> Node | None:
    files = entry and entry.get("files")
    return next((file for file in (files.items if files else []) if file.text_at("path") == path), None)


def _losses(subject: Subject) -> Iterator[Problem]:
    """Yield the warnings about dropped files and commands again, because an error at this stage would hide them."""
    nodes = subject.settings and subject.settings.get("nodes")
    for entry in nodes.items if nodes else ():
        for name in ("files", *COMMANDS):
            yield from fold(entry, name).warnings()


RULES = (flags_name_usable_files, kubelet_patches_are_read)
