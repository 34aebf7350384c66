"""What an unquoted scalar means to Kubernetes and Helm, whose reader follows YAML 1.1."""

from __future__ import annotations

import functools
import math
import re

Scalar = str | int | float | bool | None


def _spellings(words: str, value: Scalar) -> dict[str, Scalar]:
    return {form: value for word in words.split() for form in (word, word.title(), word.upper())}


_WORDS = {
    "": None,
    **_spellings("~ null", None),
    **_spellings("y yes on true", True),
    **_spellings("n no off false", False),
}
_INTEGER = re.compile(r"[-+]?(0[xX][0-9a-fA-F]+|0[bB][01]+|0[oO][0-7]+|(?P<octal>0[0-7]+)|0|[1-9][0-9]*)")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_AMBIGUOUS = re.compile(r"y|n|yes|no|on|off|true|false|null|~|=|<<|[-+.0-9_].*|", re.IGNORECASE | re.DOTALL)
_LONGEST_NUMBER = 400


@functools.lru_cache(maxsize=8192)
def resolve(text: str) -> Scalar:
    """Return the value of `text` written without quotes: `0644` is 420, `no` is false, a date stays text."""
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in "+-.0123456789" or len(text) > _LONGEST_NUMBER:
        return text
    digits = text.replace("_", "")
    if integer := _INTEGER.fullmatch(digits):
        return int(digits, 8 if integer["octal"] else 0)
    if _FLOAT.fullmatch(digits) and math.isfinite(number := float(digits)):
        return number
    return text


def needs_quotes(text: str) -> bool:
    """Return whether some YAML reader could take `text`, unquoted, for anything but a string."""
    return _AMBIGUOUS.fullmatch(text) is not None
