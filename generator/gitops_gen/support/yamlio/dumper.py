"""The one YAML writer. Every string that it writes reads back as that string in Kubernetes."""

from __future__ import annotations

import functools
import io
import json
import re
from collections.abc import Callable, Iterable
from typing import Any

import yaml

from gitops_gen.support.yamlio.node import Node
from gitops_gen.support.yamlio.scalars import needs_quotes

_IDENTIFYING = ("apiVersion", "kind", "name", "namespace", "class", "path", "metadata")
_LEADING_KEYS = {key: rank for rank, key in enumerate(_IDENTIFYING)}
# YAML 1.1 takes most of these characters for line breaks, and a tab can be taken for indentation: escape them.
_ESCAPED = re.compile("[\t\r\x85\u2028\u2029\ufeff]")
_NEVER_FOLD = 2**30
_MAP, _MAP_END = yaml.MappingStartEvent(None, None, True, flow_style=False), yaml.MappingEndEvent()
_LIST, _LIST_END = yaml.SequenceStartEvent(None, None, True, flow_style=False), yaml.SequenceEndEvent()


def dump(data: Any, *, sort: bool = True) -> str:
    """Return `data` as one document. Keys are sorted, identifying ones first, so equal data gives equal bytes."""
    stream = io.StringIO()
    emitter: Any = yaml.CSafeDumper(stream, allow_unicode=True, width=_NEVER_FOLD)
    emitter.emit(yaml.StreamStartEvent())
    emitter.emit(yaml.DocumentStartEvent(explicit=False))
    _emit(data, emitter.emit, sort)
    emitter.emit(yaml.DocumentEndEvent(explicit=False))
    return stream.getvalue()


def dump_object(data: dict[str, Any]) -> str:
    """Return the same as `dump` for plain data, from a cache.

    Most objects are the same in every cluster, and their JSON, which is the cache key, is far quicker to write than
    YAML.
    """
    return _dump_json(json.dumps(data))


@functools.lru_cache(maxsize=256)
def _dump_json(text: str) -> str:
    return dump(json.loads(text))


def dump_all(documents: Iterable[Any]) -> str:
    return "---\n".join(dump(document) for document in documents)


def _emit(data: Any, emit: Callable[[Any], None], sort: bool) -> None:
    if isinstance(data, str):
        emit(_string(str(data)))
    elif isinstance(data, dict):
        emit(_MAP)
        for key in sorted(data, key=_key_order) if sort else data:
            emit(_string(key))
            _emit(data[key], emit, sort)
        emit(_MAP_END)
    elif isinstance(data, list | tuple):
        emit(_LIST)
        for item in data:
            _emit(item, emit, sort)
        emit(_LIST_END)
    elif isinstance(data, Node):
        _emit_as_written(data, emit, sort)
    elif data is None or isinstance(data, bool | int | float):
        emit(yaml.ScalarEvent(None, None, (True, False), "null" if data is None else repr(data).lower()))
    else:
        raise TypeError(f"cannot write a {type(data).__name__} as YAML")


def _emit_as_written(node: Node, emit: Callable[[Any], None], sort: bool) -> None:
    """Emit a node. An unquoted scalar keeps its spelling, so that `0644` and `1.30` keep their meaning."""
    if isinstance(node.value, str) and not node.quoted:
        emit(yaml.ScalarEvent(None, None, (True, True), node.value))
    else:
        _emit(node.value, emit, sort)


def _key_order(key: str) -> tuple[int, str]:
    return _LEADING_KEYS.get(key, len(_LEADING_KEYS)), key


@functools.lru_cache(maxsize=8192)
def _string(text: str) -> yaml.ScalarEvent:
    style: str | None
    if _ESCAPED.search(text) or text.endswith("\n\n") or text == "\n":
        style = '"'  # a block that keeps trailing blank lines would also need a document end marker
    elif "\n" in text:
        style = "|"
    else:
        style = '"' if needs_quotes(text) else None
    return yaml.ScalarEvent(None, None, (True, True), text, style=style)
