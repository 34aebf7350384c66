"""The hash of a file, as the lock records it."""

from __future__ import annotations

import codecs
import hashlib

_CONTROLS = bytes({*range(32), 127} - set(b"\b\t\n\r\f\x1b"))


def with_lf(content: bytes) -> bytes:
    """Return `content` without the CRLF line ends that a checkout may have given it."""
    return content.replace(b"\r\n", b"\n")


def as_text(content: bytes) -> bytes:
    """Return text with LF line ends and no byte order mark.

    Content that git takes for binary, and so never converts, is returned unchanged.
    """
    text = with_lf(content)
    controls = len(text) - len(text.translate(None, _CONTROLS))
    is_binary = b"\0" in text or b"\r" in text or controls > (len(text) - controls) // 128
    return content if is_binary else text.removeprefix(codecs.BOM_UTF8)


def digest(content: bytes) -> str:
    """Return a file's hash. Line ends do not count, so a checkout with CRLF is not a hand edit."""
    return hashlib.sha256(with_lf(content)).hexdigest()
