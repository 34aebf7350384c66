"""Looking for credentials in one text, or in each text of some data."""

from __future__ import annotations

import contextlib
import functools
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from gitops_gen.errors import InputError
from gitops_gen.support import yamlio
from gitops_gen.support.credentials.patterns import PATTERNS, Strength, is_literal
from gitops_gen.support.encodings import layers
from gitops_gen.support.kube.objects import dig, map_at
from gitops_gen.support.kube.private_keys import private_key_in

Path = tuple[str | int, ...]

_SECRET = re.compile(r"""kind["']?: {0,9}["']?Secret\b""")


class Found(NamedTuple):
    what: str
    strength: Strength
    value: str  # never to be shown
    written: str  # the value, or the start of the encoded text that holds it
    secret: str = ""  # the Secret's namespace/name, if the value is data of a Secret


def in_data(data: Any) -> Iterator[tuple[Path, Found]]:
    """Yield each credential in `data` with its path.

    Each text is searched with the keys that lead to it in front, so that a pattern matches data as it matches a file.
    """
    for path, keys, item in _walk(data):
        if isinstance(item, str):
            separator = "\n" if "\n" in item.strip() else " "
            yield from ((path, found) for found in (*_in_entry(f"{keys}{separator}{item}"), *_secrets_in(item)))
        elif path:
            yield from ((path, found) for found in _data_of_secret(item))


def in_text(content: bytes) -> tuple[Found, ...]:
    """Return the strongest finding for each credential in `content`."""
    found: dict[str, Found] = {}
    for start, layer in layers(content):
        for one in _in_layer(layer):
            if one.value not in found or one.strength > found[one.value].strength:
                found[one.value] = one._replace(written=start.decode(errors="replace") or one.written)
    return tuple(found.values())


@functools.lru_cache(maxsize=8192)  # most settings are the same in every cluster
def _in_entry(text: str) -> tuple[Found, ...]:
    return in_text(text.encode(errors="replace"))


def _in_layer(layer: bytes) -> Iterator[Found]:
    if start := private_key_in(layer):
        yield Found("a private key", Strength.KEY, start.decode(errors="replace"), start.decode(errors="replace"))
    text = layer.decode(errors="replace")
    lowered = text.lower()
    for pattern in PATTERNS:
        yield from (Found(pattern.what, pattern.strength, value, value) for value in pattern.search(text, lowered))
    yield from _secrets_in(text)


def _secrets_in(text: str) -> Iterator[Found]:
    """Yield the data of the Secrets in a text that is YAML or JSON."""
    if _SECRET.search(text):
        with contextlib.suppress(InputError):
            for _, _, item in _walk(yamlio.load_all(text, unquoted=str)):
                yield from _data_of_secret(item)


def _data_of_secret(item: Any) -> Iterator[Found]:
    if (dig(item, "apiVersion"), dig(item, "kind")) != ("v1", "Secret") or not dig(item, "metadata", "name"):
        return
    name = f"{dig(item, 'metadata', 'namespace') or 'default'}/{item['metadata']['name']}"
    for value in (*map_at(item, "data").values(), *map_at(item, "stringData").values()):
        if isinstance(value, str) and is_literal(value.strip()) and not re.search(r"\$[{(]|\{\{", value):
            yield Found("a Secret's plain data", Strength.CONTEXT, value, value.strip().partition("\n")[0], name)


def _walk(data: Any) -> Iterator[tuple[Path, str, Any]]:
    """Yield every text and map in `data`, with its path and the keys that lead to it.

    The `name` of a variable or flag counts as the key of its `value`.
    """
    pending: list[tuple[Path, str, Any]] = [((), "", data)]
    while pending:
        path, keys, item = pending.pop()
        if isinstance(item, list):
            pending += reversed([((*path, index), keys, child) for index, child in enumerate(item)])
        elif isinstance(item, dict):
            yield path, keys, item
            names = {"value": item["name"]} if isinstance(item.get("name"), str) else {}
            pending += reversed([((*path, k), f"{keys} {names.get(k, k)}:", child) for k, child in item.items()])
        elif isinstance(item, str) and item:
            yield path, keys, item
