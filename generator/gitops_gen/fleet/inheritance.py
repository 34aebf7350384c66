"""What a fleet puts into a cluster's repository: inherited.yaml, and copies of the files that it names."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from gitops_gen import pipeline, spec
from gitops_gen.blueprint import Blueprint
from gitops_gen.errors import InputError, Problem, raise_if_any
from gitops_gen.fleet.definition import Member
from gitops_gen.model import lock
from gitops_gen.render import files
from gitops_gen.render.vendored import Fetch, Vendored, copies
from gitops_gen.scaffold import inputs
from gitops_gen.spec import layers, list_keys
from gitops_gen.spec.cluster import ClusterSpec
from gitops_gen.spec.layers.git_sources import git_sources
from gitops_gen.spec.layers.lists import ever_listed
from gitops_gen.spec.layers.merge import Merged
from gitops_gen.support import paths, yamlio
from gitops_gen.support.kube.version import DEFAULT_KUBERNETES
from gitops_gen.support.yamlio import Node

_HEADER = "# Written by `gitops-gen fleet render`. Change the fleet file, or override a value in cluster.yaml.\n"


class Inheritance(NamedTuple):
    files: dict[str, bytes]
    written: Node  # the same settings, located in the fleet file, with the repository's own merged over them


def own_config(member: Member) -> str:
    """Return the cluster.yaml for a new repository."""
    identity = yamlio.dump({"apiVersion": spec.API_VERSION, "kind": "ClusterConfig", "name": member.name})
    return inputs.with_editor_hint(f"# What you set here wins over the fleet's {paths.INHERITED_FILE}.\n{identity}")


def inheritance(member: Member) -> Inheritance:
    own, layer = _own_layer(member), member.layer
    given = {
        f"{paths.INHERITED_FOLDER}/{paths.check_utf8(name)}": (member.source / name).read_bytes()
        for name in inputs.companions(layer, member.source)
    }
    if given:
        named = inputs.path_nodes(layer, ever_listed)
        layer = _with_paths_moved(layer, {id(n) for n in named if inputs.files_at(member.source, n.text)})
    fixed = {"apiVersion": spec.API_VERSION, "kind": "ClusterConfig"} | _written_in(
        member, layers.merge_all([layer, own])
    )
    layer = layers.merge(layer, Node.of(fixed, layer.at))
    written = replace(layers.merge_all([layer, own]), at=layer.at)
    if list_keys.has_changes(layer):
        layer = list_keys.flatten(layer, list_keys.likely_schema(written, _blueprint(member, written)))
    return Inheritance(given | {paths.INHERITED_FILE: (_HEADER + yamlio.dump(layer)).encode()}, written)


def _blueprint(member: Member, written: Node) -> Blueprint:
    """Return the cluster's blueprint, whose schema says which keys are lists.

    If the repository does not have its copy of a shared blueprint yet, read the blueprint from the fleet's folder.
    """
    for root, settings in ((member.root, written), (member.source, member.layer)):
        with contextlib.suppress(InputError):
            return layers.blueprint_of(root, settings)
    return Blueprint.of(member.root)


def _own_layer(member: Member) -> Node:
    if member.root.is_symlink():
        hint = "Replace the link with a real folder, because gitops-gen does not write through a symbolic link."
        raise InputError(Problem(f"{member.root} is a symbolic link", hint=hint))
    if not (member.root / paths.CONFIG_FILE).exists():
        return yamlio.read_mapping(own_config(member), paths.CONFIG_FILE)
    own = layers.read_layer(member.root, paths.CONFIG_FILE)
    if own.text_at("name") != member.name:
        hint = "Use the same name in this file and in the fleet file."
        raise InputError(own.problem(f"the fleet file calls this cluster {member.name}", hint, ("name",)))
    return own


def _written_in(member: Member, merged: Node) -> dict[str, object]:
    """Return the defaults to write into inherited.yaml.

    Left implicit, `kubernetesVersion` would change when gitops-gen is upgraded, and `controlPlane.schedulable` would
    turn false when the first worker pool is added. In cluster.yaml they would override the fleet file for ever.
    """
    version, schedulable = merged.text_at("kubernetesVersion"), merged.text_at("controlPlane", "schedulable")
    has_workers = any(entry.text_at("role").lower() == "worker" for entry in merged.fields.get("nodes", merged).items)
    earlier = Node({}, merged.at)
    if (member.root / paths.INHERITED_FILE).exists():
        with contextlib.suppress(InputError):  # a damaged file is reported later, as a hand edit
            earlier = layers.read_layer(member.root, paths.INHERITED_FILE)
    fixed: dict[str, object] = {}
    if not version:
        fixed["kubernetesVersion"] = earlier.text_at("kubernetesVersion") or str(DEFAULT_KUBERNETES)
    if not schedulable and (not has_workers or earlier.text_at("controlPlane", "schedulable") == "true"):
        fixed["controlPlane"] = {"schedulable": True}
    return fixed


def _with_paths_moved(node: Node, moved: set[int]) -> Node:
    if id(node) in moved:
        return replace(node, value=f"./{paths.INHERITED_FOLDER}/{Path(node.text).as_posix()}", quoted=True)
    if isinstance(node, Merged):
        node = replace(node, layers=tuple(_with_paths_moved(layer, moved) for layer in node.layers))
    if isinstance(node.value, dict):
        return replace(node, value={key: _with_paths_moved(child, moved) for key, child in node.value.items()})
    return replace(node, value=[_with_paths_moved(item, moved) for item in node.items]) if node.items else node


@contextlib.contextmanager
def inputs_of(member: Member, inherited: Inheritance, fetch: Fetch | None = None) -> Iterator[tuple[Path, Vendored]]:
    """Yield the repository, or a temporary copy, with the fleet's files and the folders vendored from git in place."""
    previous = lock.read(member.root, salvage=True) if git_sources(inherited.written) else None
    vendored = copies(member.root, inherited.written, previous, fetch)
    given = {name: content for name, content in inherited.files.items() if name != paths.INHERITED_FILE}
    with files.staged(member.root, [paths.INHERITED_FOLDER, *vendored.pins], given | vendored.files) as root:
        yield root, vendored


def spec_of(member: Member) -> ClusterSpec:
    """Return the specification that the fleet's settings and the cluster's own give. No chart is rendered."""
    raise_if_any(member.problems)
    inherited = inheritance(member)
    with inputs_of(member, inherited) as (root, _):
        return pipeline.specify(pipeline.configure(root, inherited.written))
