"""Automatic escaping for YAML templates.

Each `{{ expression }}` prints a token instead of its value. The text is parsed, and only then are the
tokens replaced, so no value ever meets the YAML parser.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from dataclasses import replace
from typing import Any, NamedTuple

import jinja2
from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream

from gitops_gen.errors import InputError, Location
from gitops_gen.support import yamlio
from gitops_gen.support.kube.version import Version
from gitops_gen.support.yamlio.scalars import resolve

_TOKEN = re.compile("\ue000([0-9]+)\ue001")
_LINE_MARK = re.compile("\ue002([^\ue003]*)\ue003([0-9]+)(?=\n)")
_LEFT_OUT = object()

values: ContextVar[list[Any]] = ContextVar("values")


class _Whole(NamedTuple):
    """A token that is a whole unquoted scalar, and so keeps its value's type."""

    number: int


class LineMarks(Extension):
    """A Jinja extension that ends each output line with the template line that it came from, for YAML errors."""

    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        for token in stream:
            if token.type != "data":
                yield token
                continue
            *lines, last = token.value.split("\n")
            marked = [f"{line}\ue002{stream.filename}\ue003{token.lineno + i}" for i, line in enumerate(lines)]
            yield Token(token.lineno, "data", "\n".join([*marked, last]))


@jinja2.pass_context  # without pass_context, Jinja would finalise constants once, at compile time
def to_token(_context: object, value: Any) -> str:
    store = values.get()
    store.append(_plain(value))
    return f"\ue000{len(store) - 1}\ue001"


def documents(text: str, store: list[Any], name: str) -> list[Any]:
    """Return the documents of a template's output, with each token replaced by its value from `store`."""
    filled = (_fill(document, store) for document in _parse(text, name))
    return [document for document in filled if document is not _LEFT_OUT]


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, str | bool | int | float):
        return value
    if isinstance(value, jinja2.Undefined | Version):
        return str(value)  # str() raises an error for an undefined name
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | Iterator):
        return [_plain(item) for item in value]
    raise TypeError(f"a {type(value).__name__} cannot be written as YAML")


@functools.lru_cache(maxsize=512)  # clusters of the same shape give the same text
def _parse(text: str, name: str) -> list[Any]:
    try:
        return yamlio.load_all(_LINE_MARK.sub("", text), name, _unquoted)
    except InputError as error:
        problem = error.problems[0]
        line = problem.at.line if problem.at else 1
        marks = _LINE_MARK.findall("\n".join(text.split("\n")[:line]) + "\n")
        at = Location(marks[-1][0], int(marks[-1][1])) if marks else Location(name)
        raise InputError(replace(problem, at=at)) from None


def _unquoted(text: str) -> Any:
    if whole := _TOKEN.fullmatch(text):
        return _Whole(int(whole[1]))
    return resolve(text) if text else _LEFT_OUT


def _fill(data: Any, store: list[Any]) -> Any:
    """Return `data` with its tokens replaced, and without whatever comes out empty.

    A written `{}`, `[]` or `null` stays.
    """
    if isinstance(data, str):
        return _interpolate(data, store)
    if isinstance(data, _Whole):
        return _LEFT_OUT if store[data.number] in (None, [], {}) else store[data.number]
    if isinstance(data, dict) and data:
        fields = {}
        for key, item in data.items():
            if (filled := _fill(item, store)) is not _LEFT_OUT:
                fields[_interpolate(key, store)] = filled
        return fields or _LEFT_OUT
    if isinstance(data, list) and data:
        return [filled for item in data if (filled := _fill(item, store)) is not _LEFT_OUT] or _LEFT_OUT
    return data.copy() if isinstance(data, dict | list) else data


def _interpolate(text: str, store: list[Any]) -> str:
    return _TOKEN.sub(lambda token: _as_text(store[int(token[1])]), text) if "\ue000" in text else text


def _as_text(value: Any) -> str:
    if value is None or isinstance(value, dict | list):
        what = "none" if value is None else "a map" if isinstance(value, dict) else "a list"
        raise TypeError(f"an expression inside text gave {what}, but must give text, a number or a boolean")
    return str(value).lower() if isinstance(value, bool) else str(value)
