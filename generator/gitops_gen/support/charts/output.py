"""Reading what `helm template` prints."""

from __future__ import annotations

import functools
import re
from typing import Any, NamedTuple

from gitops_gen.support import yamlio

_SOURCE = re.compile(r"^---\n# Source: (.*)\n", re.MULTILINE)
_NOT_UTF8 = re.compile("[\udc80-\udcff]")


class NotTextError(Exception):
    """A file of the chart rendered something that is not UTF-8. The argument is the file's path in the chart."""


class Document(NamedTuple):
    source: str  # the template, as a path in the chart
    body: Any


def sections(output: str) -> list[tuple[str, str]]:
    """Return each template's path, which starts with the chart's name, and its text."""
    _, *parts = _SOURCE.split(output)
    return list(zip(parts[::2], parts[1::2], strict=True))


def parse(source: str, text: str) -> list[Document]:
    if not text.isascii() and _NOT_UTF8.search(text):
        raise NotTextError(source)
    # Helm 3 and 4 differ in the blank lines after a document, which a final block scalar would keep.
    return [Document(source, body) for body in _load(text.rstrip() + "\n")]


def documents(output: str) -> list[Document]:
    return [found for source, text in sections(output) for found in parse(source.partition("/")[2], text)]


@functools.lru_cache(maxsize=256)  # most of a chart's objects are the same in every cluster
def _load(text: str) -> list[Any]:
    return yamlio.load_all(text)
