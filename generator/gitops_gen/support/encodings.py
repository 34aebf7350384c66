"""Decoding what a text holds under base64, gzip, percent-encoding and backslash escapes."""

from __future__ import annotations

import base64
import re
import zlib
from collections.abc import Iterator
from urllib.parse import unquote_to_bytes

_LARGEST = 1 << 24
_BASE64 = re.compile(rb"[A-Za-z0-9+/]{40,}(?:\s+[A-Za-z0-9+/]+)*")
_DATA_URL = re.compile(rb"data:[-\w/;=+]{0,80},([^\s\"']+)")
_ESCAPE = re.compile(rb'\\{1,8}([nrt"])')
_ESCAPED = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b'"': b'"'}


def layers(content: bytes, depth: int = 3) -> Iterator[tuple[bytes, bytes]]:
    """Yield `content` and everything that decodes from it, as pairs.

    The first item of a pair is the start of the encoded text in `content`, if there is one. The second is the layer.
    """
    content = _unzipped(content)
    yield b"", content
    if (plain := _ESCAPE.sub(lambda escape: _ESCAPED[escape[1]], content)) != content:
        yield b"", plain
    if depth:
        for start, decoded in _decodings(plain):
            yield from ((start[:40], inner) for _, inner in layers(decoded, depth - 1))


def from_base64(digits: bytes) -> bytes:
    digits = digits.rstrip(b"=")
    return base64.b64decode((digits[:-1] if len(digits) % 4 == 1 else digits) + b"==")


def _decodings(content: bytes) -> Iterator[tuple[bytes, bytes]]:
    for url in _DATA_URL.findall(content):
        if b"%" in url:
            yield url, unquote_to_bytes(url)
    for run in _BASE64.findall(content):
        lines: list[bytes] = []
        for word in [*run.split(), b""]:
            lines += [word] if lines or len(word) >= 40 else []
            if lines and (len(word) % 4 or not word):  # wrapped lines hold whole groups, so this line is the last
                yield lines[0], from_base64(b"".join(lines))
                lines = []


def _unzipped(content: bytes) -> bytes:
    try:
        return zlib.decompressobj(wbits=31).decompress(content, _LARGEST) if content[:2] == b"\x1f\x8b" else content
    except zlib.error:
        return content
