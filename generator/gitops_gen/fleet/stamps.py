"""Skipping a cluster in which nothing has changed since its last render.

A stamp is a digest of content, never of times: every file of the repository, the fleet's layer, and
gitops-gen itself. If it is the same, a render would write nothing.
"""

from __future__ import annotations

import contextlib
import functools
import hashlib
import json
import os
from pathlib import Path
from typing import Any

import gitops_gen
from gitops_gen import paths
from gitops_gen.cache import write_atomically
from gitops_gen.errors import Advice, HostError, Problem
from gitops_gen.fleet.definition import Member
from gitops_gen.programs.finder import fingerprint

_SKIPPED = (".git", "__pycache__")


def recall(member: Member, inherited: dict[str, bytes], task: object) -> list[Problem] | None:
    """The warnings of the last render, if it still holds."""
    try:
        stamp, warnings = json.loads(_file(member).read_bytes())
        return [Advice(text) for text in warnings] if stamp == _stamp(member, inherited, task) else None
    except (OSError, TypeError, ValueError):
        return None


def record(member: Member, inherited: dict[str, bytes], task: object, warnings: list[Problem]) -> None:
    with contextlib.suppress(OSError, HostError):
        content = [_stamp(member, inherited, task), [str(warning) for warning in warnings]]
        write_atomically(_file(member), json.dumps(content).encode())


def _file(member: Member) -> Path:
    return paths.cache_dir() / "fleet" / hashlib.sha256(os.fsencode(member.root)).hexdigest()


def _stamp(member: Member, inherited: dict[str, bytes], task: object) -> str:
    needs_commit = getattr(task, "use_git", False) and member.has_own_repository
    state = [_tool(), fingerprint("helm"), inherited, needs_commit and (member.root / ".git").exists(), needs_commit]
    digest = hashlib.sha256(repr(state).encode())
    _add_folder(digest, str(member.root))
    return digest.hexdigest()


@functools.cache
def _tool() -> str:
    digest = hashlib.sha256()
    for folder in (Path(gitops_gen.__file__).parent, paths.BLUEPRINTS, paths.CHARTS, paths.OVERLAYS):
        _add_folder(digest, str(folder))
    return digest.hexdigest()


def _add_folder(digest: Any, folder: str) -> None:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name in _SKIPPED:
            continue
        digest.update(b"\0%s\0%d" % (os.fsencode(entry.path), entry.is_symlink()))
        if entry.is_dir(follow_symlinks=False):
            _add_folder(digest, entry.path)
        elif entry.is_file():
            with open(entry.path, "rb", buffering=0) as stream:  # noqa: PTH123
                content = stream.readall()
            digest.update(b"\0%d\0%s" % (len(content), content))
