"""`set`, which changes keys in the cluster.yaml of an existing repository."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gitops_gen import pipeline
from gitops_gen.blueprint import Blueprint
from gitops_gen.errors import InputError, Problem
from gitops_gen.render import files
from gitops_gen.spec import layers
from gitops_gen.spec.layers.editing import edit
from gitops_gen.spec.layers.git_sources import NOT_VENDORED
from gitops_gen.spec.layers.merge import merge_all
from gitops_gen.spec.layers.settings import Setting
from gitops_gen.support import paths, yamlio
from gitops_gen.support.disk import replace_text
from gitops_gen.support.yamlio import Node


class Result(NamedTuple):
    is_changed: bool
    warnings: list[Problem]


def update(root: Path, settings: Sequence[Setting]) -> Result:
    """Write `settings` into cluster.yaml, or raise InputError if they cause a new problem.

    A problem that the file had before does not stop the edit, so that the file can be repaired key by key.
    """
    file = root / paths.CONFIG_FILE
    with files.exclusive(root):
        data, written = yamlio.read_bytes(file, file.name), layers.read_written(root)
        wanted = merge_all([written, *(setting.layer() for setting in settings)])
        errors, warnings = _judge(root, wanted)
        known = {(one.key, one.message) for one in _judge(root, written)[0]} if errors else set()
        faults = (one for one in errors if one.hint != NOT_VENDORED)  # vendor needs the new tag in the file
        if new := [one for one in faults if (one.key, one.message) not in known or not _is_in_a_file(one, settings)]:
            raise InputError(*new)
        before = yamlio.decode(data, file.name)
        after = edit(before, settings, _blueprint(root, written))
        is_changed = _as_written(after) != _as_written(before)
        if is_changed:
            replace_text(file, after, like=data)
    return Result(is_changed, [*errors, *warnings])


def _judge(root: Path, written: Node) -> tuple[Sequence[Problem], Sequence[Problem]]:
    """Return the errors and the warnings that a render with these settings would give."""
    try:
        return [], pipeline.generate(root, written=written).warnings
    except InputError as error:
        return error.problems, []


def _is_in_a_file(problem: Problem, settings: Sequence[Setting]) -> bool:
    return all(problem.at != setting.value.at for setting in settings)


def _as_written(text: str) -> object:
    return yamlio.read_mapping(text, "").plain(unquoted=lambda word: (word,))


def _blueprint(root: Path, written: Node) -> Blueprint:
    try:
        return layers.blueprint_of(root, written)
    except InputError:  # This edit may be the one that repairs the key `blueprint`.
        return Blueprint.of(root)
