"""The overlays and the blueprint that the settings take from other git repositories."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass, field

from gitops_gen.errors import InputError
from gitops_gen.spec.layers.lists import fold
from gitops_gen.support import paths, urls
from gitops_gen.support.digests import digest
from gitops_gen.support.yamlio import Node

NOT_VENDORED = "Run: gitops-gen vendor"
_ADDRESS = re.compile(r"((https?|ssh|git|file)://|\w[-\w.]*@\w[-\w.]*:|/)[^\x00-\x1f]+")
_TAG = re.compile(r"(?!.*\.\.)\w[-\w.+/@]*")


@dataclass(frozen=True)
class GitSource:
    git: str
    ref: str
    path: str
    folder: str  # the vendored copy; it is the same for every tag, so that a review shows what a new tag changes
    node: Node = field(compare=False)


def overlay_source(entry: Node) -> GitSource | None:
    if not (place := _place(entry)):
        return None
    git, _, path = place
    name = re.sub(r"[^-\w]+", "-", posixpath.basename(git.rstrip("/") if path == "." else path).removesuffix(".git"))
    return GitSource(*place, f"{paths.VENDORED}/{name[:40]}-{digest(repr((git, path)).encode())[:6]}", entry)


def blueprint_source(written: Node) -> GitSource | None:
    entry = written.get("blueprint")
    return GitSource(*place, f"{paths.VENDORED}/blueprint", entry) if entry and (place := _place(entry)) else None


def git_sources(written: Node) -> list[GitSource]:
    return list(filter(None, [blueprint_source(written), *map(overlay_source, fold(written, "overlays").items)]))


def _place(entry: Node) -> tuple[str, str, str] | None:
    """Return the entry's `git`, `ref` and `path`, or None if a key is missing, which the schema reports."""
    git, ref, path = entry.text_at("git"), entry.text_at("ref"), entry.text_at("path") or "."
    if not (git and ref):
        return None
    if not _ADDRESS.fullmatch(git):
        raise InputError(
            entry.problem("the value must be the URL of a git repository", "Write the URL as for git clone.", ("git",))
        )
    if urls.has_credential(git):
        hint = "Remove the credential, because git signs in with its own credential helper or with your SSH key."
        raise InputError(entry.problem("this URL holds a credential", hint, ("git",)))
    if not _TAG.fullmatch(ref):
        raise InputError(entry.problem("the value must be the name of a tag, such as v1.2.0", "", ("ref",)))
    if not (paths.stays_below(path) and path.isprintable()):
        raise InputError(entry.problem("the value must be a folder inside the git repository", "", ("path",)))
    return git, ref, posixpath.normpath(path)
