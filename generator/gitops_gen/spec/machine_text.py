"""Checks of the text that keys put on machines."""

from __future__ import annotations

import ipaddress
import re
import ssl
from collections.abc import Iterator

from gitops_gen.blueprint.quoting import cloud_init_syntax, literal_content
from gitops_gen.errors import Problem
from gitops_gen.spec.config import Config
from gitops_gen.support.kube.cluster_api import MAX_FILE_CONTENT
from gitops_gen.support.yamlio.node import KeyPath

_LABEL = "[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?"


def is_host(text: str) -> bool:
    """Return whether `text` is an IP address or a DNS name in lower case."""
    try:
        return bool(ipaddress.ip_address(text))
    except ValueError:
        return bool(re.fullmatch(rf"{_LABEL}(\.{_LABEL})*", text)) and not re.fullmatch("[0-9.]+", text)


def too_long_for_a_file(config: Config, path: KeyPath, text: str, hint: str) -> Iterator[Problem]:
    if (size := len(literal_content(text or "-")["content"])) > MAX_FILE_CONTENT:
        message = f"this content takes {size} characters in the template, and Cluster API allows {MAX_FILE_CONTENT}"
        yield config.problem(path, message, hint)


def evaluated_by_cloud_init(config: Config, path: KeyPath, text: str | None) -> Iterator[Problem]:
    if syntax := cloud_init_syntax(text or ""):
        yield config.problem(
            path, f"cloud-init would evaluate {syntax} as a template", f"Remove {syntax} from the value."
        )


def not_a_certificate(config: Config, path: KeyPath, text: str | None) -> Iterator[Problem]:
    try:
        if text:
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=text)
    except (ssl.SSLError, TypeError, ValueError):
        hint = "Paste the certificate from BEGIN CERTIFICATE to END CERTIFICATE, below a | that keeps its line breaks."
        yield config.problem(path, "the value is not a certificate in PEM format", hint)
