"""What a URL holds, as `urllib.parse` reads it."""

from __future__ import annotations

import re
from urllib.parse import SplitResult, quote, urlsplit


def parts_of(url: str) -> SplitResult:
    """Split `url`, escaped first so that `#`, `?` or `[` in a password neither hides it nor raises an error."""
    return urlsplit(quote(url.strip(), safe=":/@+"))


def is_url(text: str, *schemes: str) -> bool:
    """Return whether `text` has one of `schemes` in lower case, a host, and no white space."""
    try:
        parts = urlsplit(text, allow_fragments=False)
    except ValueError:
        return False
    is_as_written = parts.geturl() == text and not any(map(str.isspace, text))
    return parts.scheme in schemes and bool(parts.hostname) and is_as_written


def without_credentials(text: str) -> str:
    """Return `text` with no user, password or query in any URL. A query can be the signature of a download."""
    return re.sub(r"(?<=://)(?:[^\s/]*@)?([^\s?\"]*)(?:\?[^\s\"]*)?", r"\1", text)


def has_credential(url: str) -> bool:
    """Return whether the URL holds a credential.

    Over HTTP a user name alone can be a token. Over SSH the user name is only the account, such as `git`.
    """
    parts = parts_of(url)
    return (parts.username if parts.scheme.endswith(("http", "https")) else parts.password) is not None
