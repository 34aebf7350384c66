"""Reading YAML. libyaml gets the bytes, and knows byte order marks, UTF-16 and every line end itself."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml

from gitops_gen.errors import InputError, Location
from gitops_gen.support.yamlio.builder import Builder, ExpansionError
from gitops_gen.support.yamlio.node import Node
from gitops_gen.support.yamlio.scalars import resolve
from gitops_gen.support.yamlio.syntax import explained, syntax_problem
from gitops_gen.support.yamlio.text import read_bytes

_ANCHOR = re.compile(rb"(?:^|[\s\[{,])&[-\w]")
_TWO_HALVES = re.compile(rb"\\\\|(\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})", re.IGNORECASE)


def read_file(path: Path, name: str) -> list[Node]:
    """Return the documents of the file at `path`, which messages call `name`."""
    return read_documents(read_bytes(path, name), name)


def read_mapping_file(path: Path, name: str) -> Node:
    return read_mapping(read_bytes(path, name), name)


def read_mapping(source: str | bytes, name: str) -> Node:
    """Return the one map that `source` holds. An empty file is an empty map."""
    first, *others = read_documents(source, name) or [Node({}, Location(name, 1, 1))]
    if others:
        raise InputError(
            others[0].problem("a second YAML document starts here", "Keep only one document in this file.")
        )
    if not isinstance(first.value, dict):
        hint = "Write lines such as: name: my-cluster"
        raise InputError(first.problem("this document must be a map of keys and values", hint))
    return first


def read_documents(source: str | bytes, name: str) -> list[Node]:
    """Return the documents that are not empty, as located nodes."""
    data = _with_whole_characters(_as_bytes(source))
    try:
        return [document for document in Builder(data, name).documents() if not document.is_null]
    except yaml.YAMLError as error:
        raise InputError(explained(error, data, name)) from None


def load(source: str | bytes, name: str = "<text>") -> Any:
    """Return the first document of `source`, or None."""
    return next(iter(load_all(source, name)), None)


def load_all(source: str | bytes, name: str = "<text>", unquoted: Callable[[str], Any] = resolve) -> list[Any]:
    """Return the documents that are not empty, as plain data. As in Helm, the last of two equal keys wins."""
    try:
        documents = Builder(_as_bytes(source), name, unquoted).documents()
    except yaml.YAMLError as error:
        raise InputError(syntax_problem(error, name)) from None
    return [document for document in documents if document is not None]


def check_aliases(data: bytes, name: str) -> None:
    """Raise ExpansionError if the aliases in a file expand past the limits.

    Only another program reads the file, so every other fault is for that program to judge.
    """
    if _ANCHOR.search(data):
        try:
            load_all(data, name)
        except ExpansionError:
            raise
        except InputError:
            return


def _with_whole_characters(data: bytes) -> bytes:
    """Return JSON with each escaped surrogate pair replaced by its character, and any other data unchanged.

    JSON may escape an emoji as two halves. kubectl reads that in a JSON file, but YAML has no such escape.
    """
    if not any(_TWO_HALVES.findall(data)):
        return data
    try:
        json.loads(data)
    except (ValueError, RecursionError):  # in YAML, a backslash outside double quotes is only a backslash
        return data
    return _TWO_HALVES.sub(lambda found: json.loads(b'"%s"' % found[1]).encode() if found[1] else found[0], data)


def _as_bytes(source: str | bytes) -> bytes:
    """Return `source` as bytes. Surrogates, which a command's argument can hold, pass through for libyaml to refuse."""
    return source.encode(errors="surrogatepass") if isinstance(source, str) else source
