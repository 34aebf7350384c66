"""The spellings of a git repository's address, and of a revision in it."""

from __future__ import annotations

import re
from urllib.parse import unquote

from gitops_gen.support import urls

_SCP_STYLE = re.compile(r"([-\w.]+@[-\w.]+):/?([^\s*?\[\]]+)")  # git's own form, which is not a URL
_REVISIONS = {"commit": r"[0-9a-f]{40}", "name": r"HEAD|refs/.+", "tag": r"v?[0-9]+\.[0-9]+\.[0-9]+.*"}


def as_ssh_url(address: str) -> str:
    """Return `git@host:path` as an ssh:// URL, which both engines take. Return any other address unchanged."""
    return f"ssh://{scp[1]}/{scp[2]}" if (scp := _SCP_STYLE.fullmatch(address)) else address


def normal_address(url: str) -> str:
    """Return a form of `url` that is the same for every spelling of one repository's address."""
    parts = urls.parts_of(as_ssh_url(url).lower())
    try:
        port = f":{parts.port}" if parts.port else ""
    except ValueError:
        return url
    return f"{parts.hostname or parts.scheme}{port}{parts.path}".rstrip("/").removesuffix(".git")


def is_address(url: str) -> bool:
    """Return whether an engine could clone `url`. A wildcard is refused, since Argo CD would read it as a pattern."""
    if not urls.is_url(url, "https", "http", "ssh"):
        return False
    path = unquote(urls.parts_of(url).path)
    return len(path) > 1 and set(path).isdisjoint("*?[]")


def revision_kind(revision: str) -> str:
    """Return Flux's word for the revision: `commit`, `tag`, `branch`, or `name` for a full reference."""
    return next((kind for kind, pattern in _REVISIONS.items() if re.fullmatch(pattern, revision)), "branch")


def branch_named(revision: str) -> str:
    """Return the branch that `revision` names, or "" if it names no branch."""
    is_branch = revision.startswith("refs/heads/") or revision_kind(revision) == "branch"
    return revision.removeprefix("refs/heads/") if is_branch else ""
