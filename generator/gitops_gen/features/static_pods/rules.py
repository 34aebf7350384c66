"""Rules against patches that kubeadm would ignore or mangle while it reports success."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator
from typing import Any

from gitops_gen.blueprint.quoting import cloud_init_syntax
from gitops_gen.errors import REQUIRED, Problem, did_you_mean
from gitops_gen.features.static_pods import kubelet
from gitops_gen.features.static_pods.sources import KUBELET, PODS, StaticPodPatch, read_patches
from gitops_gen.spec import Config
from gitops_gen.spec.cluster import ClusterSpec
from gitops_gen.spec.feature_gates import configured_refusal
from gitops_gen.support.kube import definitions, feature_gates
from gitops_gen.support.kube.merge import without_nulls
from gitops_gen.support.kube.objects import pointer_steps
from gitops_gen.support.kube.schema import Fault, faults, validator_for
from gitops_gen.support.yamlio import Node

_OPERATIONS = ("add", "remove", "replace", "move", "copy", "test")
_CHOICES = {
    "dnsPolicy": ("ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"),
    "imagePullPolicy": ("Always", "IfNotPresent", "Never"),
    "restartPolicy": ("Always", "Never", "OnFailure"),
}
_COMMAND_HINT = "Set flags with the component's extraArgs under controlPlane."
# The component's own container or its command, whole or by position. Appending with `-` is safe.
_OWN_COMMAND = re.compile(r"/spec(/containers(/0(/command(/[0-9]+)?)?)?)?")


def patches_take_effect(spec: ClusterSpec) -> Iterator[Problem]:
    patches, problems = read_patches(spec.config)
    yield from problems
    for patch in patches:
        yield from _problems_of(patch, spec)


def _problems_of(patch: StaticPodPatch, spec: ClusterSpec) -> Iterator[Problem]:
    config = spec.config
    if patch.target == "etcd" and any(entry["role"] == "external-etcd" for entry in config.keys["nodes"]):
        yield patch.node.problem("etcd is external, so there is no etcd pod to patch", "Remove this patch.")
    yield from _scalar_problems(patch.node)
    yield from _refused_gates(patch.target, patch.node, config)
    if patch.target == KUBELET:
        yield from _newer_fields(patch.node, config)
    if patch.type == "json":
        for operation in patch.node.items:
            yield from _operation_problems(operation, patch.target, config)
        return
    for fault in _faults(patch.target, _without_directives(patch.node.plain()), config):
        yield patch.node.problem(fault.message, fault.hint, fault.path)
    policy = patch.node.get("spec", "dnsPolicy")
    needs_dns = patch.target == "kube-scheduler" and "tas" in spec.addons
    if needs_dns and policy and policy.text != "ClusterFirstWithHostNet":
        yield policy.problem(
            "the scheduler can find TAS only with the dnsPolicy ClusterFirstWithHostNet", "Remove this line."
        )
    if containers := patch.node.get("spec", "containers"):
        if patch.type == "merge":
            yield containers.problem(
                "a merge patch replaces the whole list of containers", "Use a strategic patch instead."
            )
        for container in containers.items:
            yield from _container_problems(container, patch.target)


def kubelet_problems(settings: Node, config: Config) -> Iterator[Problem]:
    """Yield the problems of KubeletConfiguration fields that are written as a map."""
    yield from _refused_gates(KUBELET, settings, config)
    yield from _newer_fields(settings, config)
    for fault in _faults(KUBELET, without_nulls(settings.plain()), config):
        yield settings.problem(fault.message, fault.hint, fault.path)


def _refused_gates(target: str, patch: Node, config: Config) -> Iterator[Problem]:
    for path, gate in feature_gates.in_patch(target, patch.plain()):
        if message := configured_refusal(config, gate):
            yield patch.problem(message, f"Remove the feature gate {gate.name}.", path)


def _newer_fields(patch: Node, config: Config) -> Iterator[Problem]:
    paths = (path for operation in patch.items if (path := operation.get("path")))
    named = [*patch.fields.items(), *((step, path) for path in paths for step in pointer_steps(path.text)[:1])]
    for name, node in named:
        if kubelet.SINCE.get(name, 0) > config.version.minor and not node.is_null:
            message = f"the kubelet of 1.{config.version.minor} has no field {name}, and would ignore it"
            yield node.problem(message, f"Remove the field, or upgrade to 1.{kubelet.SINCE[name]} first.")


def _scalar_problems(node: Node, key: str = "") -> Iterator[Problem]:
    for name, child in [*node.fields.items(), *(("", item) for item in node.items)]:
        yield from _scalar_problems(child, name)
    if syntax := cloud_init_syntax(node.text) or cloud_init_syntax(key):
        yield node.problem(f"cloud-init would evaluate {syntax} as a template", f"Remove {syntax} from the patch.")
    elif key in _CHOICES and node.text and node.text not in _CHOICES[key]:
        yield node.problem(f"{node.text} is not a valid value of {key}", did_you_mean(node.text, _CHOICES[key]))


def _container_problems(container: Node, target: str) -> Iterator[Problem]:
    name = container.text_at("name")
    if container.get("$patch") and name in ("", target):
        yield container.problem(f"this patch removes the command of {target}", _COMMAND_HINT, ("$patch",))
    elif name == target:
        if container.get("command"):
            yield container.problem(
                "this patch replaces the whole command that kubeadm wrote", _COMMAND_HINT, ("command",)
            )
    elif not container.get("image") or name in PODS or difflib.get_close_matches(name, [target], cutoff=0.75):
        hint = f"The pod's own container is called {target}. A sidecar needs an image and a name of its own."
        yield container.problem("this patch would add a second container", hint, ("name",))


def _operation_problems(operation: Node, target: str, config: Config) -> Iterator[Problem]:
    op, path, value = operation.text_at("op"), operation.text_at("path"), operation.get("value")
    if op not in _OPERATIONS:
        yield operation.problem("this value is not a JSON 6902 operation", did_you_mean(op, _OPERATIONS), ("op",))
    elif not path.startswith("/"):
        yield operation.problem("the path must start with /", "", ("path",))
    elif op in ("add", "replace", "test") and value is None:
        yield operation.problem(REQUIRED, "", ("value",))
    elif op != "test" and target != KUBELET and _OWN_COMMAND.fullmatch(path) and (op, path[-2:]) != ("add", "/0"):
        yield operation.problem("this operation changes the command that kubeadm wrote", _COMMAND_HINT, ("path",))
    else:
        steps = pointer_steps(path)
        data = value.plain() if value else None
        for step in reversed(steps):
            data = [data] if step == "-" or step.isdecimal() else {step: data}
        for fault in _faults(target, data, config):
            inside = fault.path[len(steps) :]
            is_in_path = not inside and fault.is_unknown_field
            message = f"the path names an unknown field {fault.path[-1]}" if is_in_path else fault.message
            yield operation.problem(message, fault.hint, ("path",) if is_in_path else ("value", *inside))
        if value and steps[-1] in _CHOICES:
            yield from _scalar_problems(value, steps[-1])
        if value and re.fullmatch(r"/spec/containers/(-|[0-9]+)", path) and not value.get("image"):
            yield value.problem("this operation would add a container with no image", "Give the container an image.")


def _faults(target: str, data: Any, config: Config) -> Iterator[Fault]:
    if target == KUBELET:
        schema = definitions.strict(kubelet.SCHEMA)
    else:
        schema = definitions.schema_of(definitions.nearest_minor(config.version), definitions.POD, partial=True)
    return faults(validator_for(schema), schema, data)


def _without_directives(data: Any) -> Any:
    if isinstance(data, dict):
        directives = ("$patch", "$retainKeys", "$setElementOrder/", "$deleteFromPrimitiveList/")
        return {key: _without_directives(value) for key, value in data.items() if not key.startswith(directives)}
    return [_without_directives(item) for item in data] if isinstance(data, list) else data
