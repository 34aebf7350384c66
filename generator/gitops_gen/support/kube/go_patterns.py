"""Translating a CRD's patterns from Go's syntax into JavaScript's, which JSON Schema uses."""

from __future__ import annotations

import re
from collections.abc import Iterator

_NAMED_CLASSES = {
    **{"alnum": "0-9A-Za-z", "alpha": "A-Za-z", "ascii": r"\x00-\x7f", "blank": r"\t ", "cntrl": r"\x00-\x1f\x7f"},
    **{"digit": "0-9", "graph": r"\x21-\x7e", "lower": "a-z", "print": r"\x20-\x7e", "space": r"\t-\r "},
    **{"punct": r"\x21-\x2f\x3a-\x40\x5b-\x60\x7b-\x7e", "upper": "A-Z", "word": "0-9A-Za-z_", "xdigit": "0-9A-Fa-f"},
}
_ESCAPED_CLASSES = {
    **{"d": "0-9", "w": "0-9A-Za-z_", "s": r"\t\n\f\r "},
    **{"D": "\\x00-\\x2f\\x3a-\U0010ffff", "S": "\\x00-\\x08\\x0b\\x0e-\\x1f\\x21-\U0010ffff"},
    "W": "\\x00-\\x2f\\x3a-\\x40\\x5b-\\x5e\\x60\\x7b-\U0010ffff",
}
_CONTROLS = {"a": "\a", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_SAME_MEANING = {r"\A": "^", r"\z": "$", ".": r"[^\n]"}
_ESCAPE = r"\\(?:x\{\w+\}|x\w\w|[pP]\{[^}]*\}|[pP]\w|.)"
_MEMBER = rf"\[:\^?\w+:\]|{_ESCAPE}|."
_TOKEN = re.compile(
    rf"\\Q.*?(?:\\E|\Z)|{_ESCAPE}|\[\^?+\]?+(?:\[:\^?\w+:\]|\\.|[^\]\\])*+\]"
    r"|\(\?(?:P?<\w+>|[-\w]*[:)])?|\{\d+(?:,\d*)?\}|.",
    re.DOTALL,
)


class UntranslatableError(ValueError):
    """The pattern has a part whose meaning might change in translation."""


def translated(pattern: str) -> str:
    """Return a JavaScript pattern that matches what `pattern` matches in Go."""
    parts: list[str] = []
    switches: list[list[str]] = [[]]  # the case switches of each open group; in Go, `(?i)` holds until its group ends
    for token in _TOKEN.findall(pattern):
        if token in ("(?i)", "(?-i)"):
            switches[-1].append(f"{token[:-1]}:")
            parts.append(switches[-1][-1])
        elif token == "|":
            parts += [")" * len(switches[-1]), "|", *switches[-1]]
        elif token == ")" and len(switches) > 1:
            parts.append(")" * (len(switches.pop()) + 1))
        elif token in ("(", "(?:", "(?i:", "(?-i:") or (token.startswith("(?") and token.endswith(">")):
            switches.append([])
            parts.append(token if token.endswith(":") else "(?:")
        else:
            parts.append(_atom(token))
    return "".join(parts) + ")" * len(switches[-1])


def _atom(token: str) -> str:
    if token.startswith(("(?", ")")) or token == "[":
        raise UntranslatableError(token)
    if token in ("^", "$", "*", "+", "?", r"\b", r"\B") or re.fullmatch(r"\{.+\}", token):
        return token
    if token in _SAME_MEANING:
        return _SAME_MEANING[token]
    if token.startswith(r"\Q"):
        return "".join(map(_literal, token[2:].removesuffix(r"\E")))
    if token.startswith("["):
        negation = "^" if token[1] == "^" else ""
        return f"[{negation}{''.join(_members(token[1 + len(negation) : -1]))}]"
    return f"[{several}]" if (several := _class(token)) else _character(token)


def _members(text: str) -> Iterator[str]:
    """Yield the translated members of a character class. A hyphen makes a range only between two single characters."""
    tokens, index = re.findall(_MEMBER, text, re.DOTALL), 0
    while index < len(tokens):
        first, *rest = tokens[index : index + 3]
        several = _class(first)
        is_range = not several and len(rest) == 2 and rest[0] == "-"
        yield several or (f"{_character(first)}-{_character(rest[1])}" if is_range else _character(first))
        index += 3 if is_range else 1


def _class(token: str) -> str:
    """Return the text between the brackets for a token that means several characters, or else an empty string."""
    if token.startswith("[:"):
        return _NAMED_CLASSES.get(token[2:-2], "")
    if re.fullmatch(r"\\[pP](\w|\{\w+\})", token):
        return f"{token[:2]}{{{token[2:].strip('{}')}}}"
    return _ESCAPED_CLASSES.get(token[1:], "")


def _character(token: str) -> str:
    if len(token) == 1:
        return _literal(token)
    if code := re.fullmatch(r"\\x\{?([0-9a-fA-F]{1,5})\}?", token):
        return _literal(chr(int(code[1], 16)))
    if len(token) == 2 and (token[1] in _CONTROLS or not token[1].isalnum()):
        return _literal(_CONTROLS.get(token[1], token[1]))
    raise UntranslatableError(token)


def _literal(character: str) -> str:
    return character if character.isalnum() or not character.isascii() else f"\\x{ord(character):02x}"
