"""The merging of `addons.NAME.valuesFiles` beneath the add-on's `values`. Each value keeps its own file and line."""

from __future__ import annotations

import functools
import os
from dataclasses import replace
from pathlib import Path, PurePosixPath

from gitops_gen.errors import InputError, Problem
from gitops_gen.spec.layers.merge import merge
from gitops_gen.support import paths, yamlio
from gitops_gen.support.yamlio import Node


def resolve(source: Node, root: Path) -> tuple[Node, list[Problem]]:
    addons, problems = source.get("addons"), list[Problem]()
    if not addons or not any(addon.get("valuesFiles") for addon in addons.fields.values()):
        return source, problems
    resolved = {name: _with_files(addon, root, problems) for name, addon in addons.fields.items()}
    return replace(source, value=source.fields | {"addons": replace(addons, value=resolved)}), problems


def _with_files(addon: Node, root: Path, problems: list[Problem]) -> Node:
    """Return the add-on with its files merged beneath `values`. The schema reports a value of the wrong type."""
    layers, listed = [], addon.get("valuesFiles")
    for entry in (entry for entry in (listed.items if listed else ()) if entry.text):
        try:
            layers.append(_read(entry, root))
        except InputError as error:
            problems += error.problems
    if not layers:
        return addon
    layers += [values] if (values := addon.get("values")) and not values.is_null else []
    merged = functools.reduce(lambda weaker, stronger: merge(weaker, stronger, top=False), layers)
    return replace(addon, value=addon.fields | {"values": merged})


def _read(entry: Node, root: Path) -> Node:
    name = os.path.normpath(entry.text)
    if not (paths.is_inside(root, name) and (root / name).is_file()):
        hint = "Give the file's path relative to the folder of cluster.yaml."
        raise InputError(entry.problem(f"there is no file {entry.text} in the repository", hint))
    if PurePosixPath(name).parts[0] == "rendered":
        raise InputError(
            entry.problem("gitops-gen writes this file", "Copy the file out of rendered/, and list the copy.")
        )
    values = yamlio.read_mapping_file(root / name, name)
    if values.get("sops", "mac"):
        hint = "Put the values in an encrypted Secret in resources/management, and name the Secret in valuesFrom."
        raise InputError(entry.problem("this file is encrypted, and gitops-gen decrypts nothing", hint))
    return values
