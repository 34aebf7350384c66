"""The patterns of each kind of credential, and of the placeholders that stand in for a credential."""

from __future__ import annotations

import functools
import re
from enum import IntEnum
from typing import NamedTuple


class Strength(IntEnum):
    GUESS = 1  # only the name suggests a credential
    CONTEXT = 2  # the value stands where a known format or command takes a credential
    FORM = 3  # the value has the form of an issuer's tokens
    KEY = 4  # the value is a private or an encryption key, which no setting allows


class Pattern(NamedTuple):
    what: str
    strength: Strength
    clues: tuple[str, ...]  # the expression runs only if the text, in lower case, holds one of these words
    expression: str  # its only group is the credential

    def search(self, text: str, lowered: str) -> list[str]:
        is_likely = any(clue in lowered for clue in self.clues)
        return [value for value in _compiled(self.expression).findall(text) if is_literal(value)] if is_likely else []


_compiled = functools.cache(re.compile)
_IS = r"""["']?[ \t]{0,40}[:=][ \t]{0,40}["']?"""
# The look-ahead at the end rules out prose such as `password: the one that you chose`.
_VALUE = r"""([^\s"',;\\]{1,200})(?=["',;\\]|[ \t]{0,40}(?:[\r\n#}&|]|--|\Z))"""
# Mixed case rules out names: a Kubernetes name has no capital, and a variable's name has no small letter.
_MIXED = "".join(rf"""(?=[^\s"',;]{{0,200}}{part})""" for part in ("[a-z]", "[A-Z]", r"\d")) + r"""(?=[^\s"',;]{8})"""
_WORD = r"""["']?([^\s"';]{1,200})"""
_LINE = r"[^\n]{0,300}?"
_AES_KEY = r"([A-Za-z0-9+/]{43}=|[A-Za-z0-9+/]{32}|[A-Za-z0-9+/]{14,86}==?)(?![-\w+/=.])"
_PASSWORD = r"(?i:password|passphrase|client[-_]?secret|secret[-_]?access[-_]?key|credential[-_]secret)"
_PASSWORD_CLUES = ("passw", "passphrase", "secret")
_ISSUED = (
    r"gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{40,}|gl(?:pat|dt|rt|ptt)-[-\w]{20,}|xox[abps]-\d{6,}-[-\w]{10,}"
    r"|hv[sb]\.[-\w]{24,}|tskey-[a-z]+-[-\w]{16,}|dckr_pat_[-\w]{20,}|npm_[A-Za-z0-9]{36}|GOCSPX-[-\w]{20,}"
    r"|[sr]k_live_[A-Za-z0-9]{20,}|do[por]_v1_[0-9a-f]{64}|hf_[A-Za-z]{34}"
)
_ISSUERS = "ghp_ gho_ ghu_ ghs_ ghr_ _pat_ glpat gldt glrt glptt xox hvs. hvb. tskey npm_ gocspx k_live_ _v1_ hf_"
# In these formats a password or token is always a credential: kubeconfig, containerd, Docker and cloud logins.
_KUBECONFIG = ("current-context", "users: user:", "client-certificate", "certificate-authority")
_REGISTRIES = ("registry.configs", '"auths"', "auths:")
_CLOUDS = ("auth_url", "auth-url", "[virtualcenter", "aadclient", "aws_access_key_id")
_KEY, _FORM, _CONTEXT, _GUESS = Strength.KEY, Strength.FORM, Strength.CONTEXT, Strength.GUESS

PATTERNS = (
    Pattern(
        "an encryption key", _KEY, ("aescbc", "aesgcm", "secretbox"), rf"\bsecret{_IS}(?:[|>]-?\s{{1,80}})?{_AES_KEY}"
    ),
    Pattern("an encryption key", _CONTEXT, ("encryption",), rf"(?i:encryption[-_]?key){_IS}{_AES_KEY}"),
    Pattern(
        "a private key", _KEY, ("privatekey", "presharedkey"), r"(?:Private|Preshared)Key ?= ?([A-Za-z0-9+/]{43}=)"
    ),
    Pattern("a private key", _KEY, ("kty",), rf"""\b[dk]{_IS}([-\w]{{43,}})(?=["'\s]|\Z)"""),
    Pattern(
        "a bootstrap token",
        _FORM,
        ("token",),
        rf"(?i:token)(?:{_IS}|(?: create)? )([a-z0-9]{{6}}\.[a-z0-9]{{16}})(?![-\w.])",
    ),
    Pattern(
        "kubeadm's certificate key", _FORM, ("certificate",), rf"certificate(?:Key|-key)(?:{_IS}| )([0-9a-f]{{64}})"
    ),
    Pattern("a token", _FORM, tuple(_ISSUERS.split()), rf"(?<![-\w])({_ISSUED})"),
    Pattern("a token", _FORM, (".eyj",), r"(?<![-\w])(eyJ[-\w]{10,}\.eyJ[-\w]{10,}\.[-\w]{20,})"),
    Pattern(
        "a webhook's secret address", _FORM, ("hooks.slack.com",), r"hooks\.slack\.com/services/T\w+/B\w+/(\w{20,})"
    ),
    Pattern(
        "a storage account's key", _FORM, ("accountkey", "accesskey="), r"(?:Account|SharedAccess)Key=([\w+/]{40,})"
    ),
    Pattern(
        "a token",
        _CONTEXT,
        ("system:masters",),
        r'(?m)^[ \t]{0,40}([-\w.]{8,200}),[-\w:.@]+,[-\w]+,"?(?:[-\w:]+,){0,9}system:masters',
    ),
    Pattern("a URL with a password", _CONTEXT, ("@",), r"""://[^\s/:@"']{0,100}:([^\s/@"']{1,200})@[\w\[]"""),
    Pattern(
        "a URL with a token",
        _CONTEXT,
        ("://",),
        r"[?&](?i:(?:access_|private_|auth_)?token|password|sig|x-amz-signature)=([-\w.%+~]{12,})",
    ),
    Pattern("a URL with a token", _GUESS, ("@",), r"https?://([-\w]{20,200}):?@\w"),
    Pattern(
        "a token", _CONTEXT, ("authorization",), rf"(?i:authorization{_IS}(?:bearer|basic|token)) ([-\w.+/=~]{{12,}})"
    ),
    Pattern(
        "a registry's password",
        _CONTEXT,
        ("auths", "registry"),
        rf"\b(?:auth|identitytoken){_IS}((?=[a-z\d+/]{{0,200}}[A-Z])(?=[A-Za-z+/]{{0,200}}[\d=])"
        r"[A-Za-z\d+/]{11,}=*)(?![-\w.])",
    ),
    Pattern(
        "a password or token",
        _CONTEXT,
        (*_KUBECONFIG, *_REGISTRIES, *_CLOUDS),
        rf"(?:{_PASSWORD}|(?<![-\w])(?:id-|refresh-)?token){_IS}{_VALUE}",
    ),
    Pattern(
        "a password",
        _CONTEXT,
        ("machine",),
        rf"\bmachine \S{{1,200}}\s{{1,40}}login \S{{1,200}}\s{{1,40}}password {_WORD}",
    ),
    Pattern(
        "a password",
        _CONTEXT,
        ("curl", "ctr "),
        rf"""\b(?:curl|ctr)\b{_LINE} (?:-u|--user|--proxy-user)[ =]?["']?[^\s:"']{{1,100}}:{_WORD}""",
    ),
    Pattern(
        "a password",
        _CONTEXT,
        ("login",),
        rf"\b(?:docker|podman|nerdctl|skopeo|oras|registry|az) login\b{_LINE} (?:-p|--password)[ =]{_WORD}",
    ),
    Pattern(
        "a password",
        _CONTEXT,
        ("chpasswd",),
        r"""echo ["']?[-\w]{1,40}:([^\s"']{1,200})["']? ?\| ?(?:sudo )?chpasswd(?! -e)""",
    ),
    Pattern(
        "a cloud's secret key",
        _CONTEXT,
        ("secret",),
        rf"(?i:secret[-_]?access[-_]?key)(?:{_IS}| )([A-Za-z0-9+/]{{40}})\b",
    ),
    Pattern("a password", _CONTEXT, _PASSWORD_CLUES, rf"{_PASSWORD}{_IS}{_MIXED}{_VALUE}"),
    Pattern("a password", _GUESS, _PASSWORD_CLUES, rf"{_PASSWORD}{_IS}{_VALUE}"),
    Pattern("a password", _GUESS, ("--password",), rf"--password (?!-){_WORD}"),
    Pattern(
        "a token",
        _GUESS,
        ("token", "key"),
        rf"(?i:token|api[-_]?key|secret[-_]?key){_IS}(?=[-\w.]{{0,200}}[A-Za-z0-9]{{16}})(?=\S{{0,200}}\d){_VALUE}",
    ),
)

_STAND_IN = re.compile(
    r"""[$%{<\[(`*@/|>!~&.].*|.*(\$[{(]|\{\{|://|\.\.\.).*|ENC\[.*|[A-Z_]+|[A-Z0-9]*_[A-Z0-9_]*|[xX]+|\d{1,3}|.*:"""
    r"|(?i:(vault|ref\+\w+|env|file|secret):.*|true|false|yes|no|on|off|null|none|nil|string|required|optional|redacted"
    r"|(my|your|the|example)?[-_]?(pass|pwd|passwd|password|secret|token|client[-_]?secret)([-_]here)?"
    r"|(change|replace)[-_]?(me|it|this))"
)


def is_literal(value: str) -> bool:
    """Return whether `value` is a real value, and not a variable, a template, a path, a switch or a placeholder."""
    return bool(value) and not _STAND_IN.fullmatch(value)
