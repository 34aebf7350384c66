"""Recognising a private key: armoured or bare, and under layers of base64 or gzip."""

from __future__ import annotations

import functools
import json
import re

from gitops_gen.support.encodings import layers
from gitops_gen.support.kube.objects import strings

ALTERNATIVES = (
    "Name a Secret that you create outside git, encrypt the Secret with SOPS under Flux, "
    "or use an operator such as External Secrets."
)
SHORTEST_KEY = 48
_BEGIN = rb"-----BEGIN [A-Z0-9 ]*PRIVATE KEY( BLOCK)?-----"
_LOOSELY_ARMOURED = re.compile(_BEGIN + rb".{0,200}?[A-Za-z0-9+/]{16}", re.DOTALL)
_ARMOURED = re.compile(
    _BEGIN + rb"(\W{1,80}(Proc-Type|DEK-Info|Version|Comment):[^\n]{0,100}){0,3}\W{1,80}[A-Za-z0-9+/]{48}"
    rb"|AGE-SECRET-KEY-1[A-Z0-9]{50}"
    rb"|Private-Lines: \d+\s+[A-Za-z0-9+/]{16}",  # PuTTY
    re.DOTALL,
)
_SEQUENCE = rb"\x30(\x82..|\x81.|[\x00-\x7f])"
_BARE = re.compile(
    _SEQUENCE + rb"\x02\x01[\x00\x01][\x30\x02\x04]"  # PKCS 1, PKCS 8, SEC 1
    rb"|openssh-key-v1\x00",
    re.DOTALL,
)


def holds_private_key(data: object) -> bool:
    return _json_holds_key(json.dumps(data))


@functools.lru_cache(maxsize=256)  # most objects are the same in every cluster
def _json_holds_key(document: str) -> bool:
    return any(_has_key(text.encode()) for text in strings(json.loads(document)) if len(text) >= SHORTEST_KEY)


@functools.lru_cache(maxsize=1024)
def _has_key(content: bytes) -> bool:
    return any(private_key_in(layer) or _LOOSELY_ARMOURED.search(layer) for _, layer in layers(content))


def private_key_in(content: bytes) -> bytes:
    """Return the start of the first private key in `content`, without decoding it, or empty bytes.

    `content` may be a whole file, so a mere mention of a key does not count.
    """
    return found[0] if (found := _ARMOURED.search(content) or _BARE.match(content)) else b""
