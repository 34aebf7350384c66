"""The syntax of Kubernetes names and labels."""

from __future__ import annotations

import hashlib
import re

MAX_LABEL = 63
_DNS_LABEL = re.compile(r"[a-z0-9]([-a-z0-9]*[a-z0-9])?")
_LABEL_PART = re.compile(r"[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?")


def is_dns_label(text: str) -> bool:
    return len(text) <= MAX_LABEL and _DNS_LABEL.fullmatch(text) is not None


def is_dns_subdomain(text: str) -> bool:
    return len(text) <= 253 and all(_DNS_LABEL.fullmatch(part) for part in text.split("."))


def is_label_value(text: str) -> bool:
    return text == "" or (len(text) <= MAX_LABEL and _LABEL_PART.fullmatch(text) is not None)


def is_label_key(text: str) -> bool:
    prefix, slash, name = text.rpartition("/")
    return name != "" and is_label_value(name) and (not slash or is_dns_subdomain(prefix))


def slug(text: str) -> str:
    """Return `text` with only the characters that a DNS label may hold. The result can be empty, or too long."""
    return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")


def shorten(name: str, limit: int = MAX_LABEL) -> str:
    """Return `name`, cut to `limit` if need be.

    A cut name ends in a hash of the whole name, so that two cut names never collide.
    """
    if len(name) <= limit:
        return name
    return f"{name[: limit - 9].rstrip('-.')}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"
