"""The removal of flags that kind accepts and cluster.yaml refuses. Each gets a note, and the conversion succeeds."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from gitops_gen import pipeline
from gitops_gen.errors import Advice, InputError, Location
from gitops_gen.scaffold.from_kind_reader import Reader
from gitops_gen.support.disk import temporary_folder
from gitops_gen.support.yamlio import Node


def without_refused(reader: Reader, settings: dict[str, Any]) -> Any:
    """Return `settings` as plain data, without the values that cluster.yaml would refuse.

    Only a value that came from a patch, which `settings` holds as a `Node`, can be left out.
    """
    patched: dict[Location, Node] = {}
    written = _as_node(settings, patched)
    refused = set()
    try:
        with temporary_folder() as folder:
            if patched:
                pipeline.configure(Path(folder), written)
    except InputError as error:
        for problem in error.problems:
            if (node := patched.get(problem.at or written.at)) and not isinstance(problem, Advice):
                reader.note(node, f"not carried over: {problem.message}", problem.hint)
                refused.add(node)
    return _plain(settings, refused)


def _as_node(data: Any, patched: dict[Location, Node]) -> Node:
    """Return `data` as a `Node`. Each patched value gets a place of its own, so that a problem leads back to it."""
    if isinstance(data, Node):
        patched[place := Location("", len(patched) + 1)] = data
        return Node.of(data.text, place)
    if isinstance(data, dict):
        return Node({key: _as_node(value, patched) for key, value in data.items()}, Location(""))
    if isinstance(data, list):
        return Node([_as_node(item, patched) for item in data], Location(""))
    return Node.of(data, Location(""))


def _plain(data: Any, refused: set[Node]) -> Any:
    if isinstance(data, Node):
        return None if data in refused else data.text
    if isinstance(data, dict):
        return {key: plain for key, value in data.items() if (plain := _plain(value, refused)) not in (None, {}, [])}
    if isinstance(data, list):
        return [plain for item in data if (plain := _plain(item, refused)) is not None]
    return data
