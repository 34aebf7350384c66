"""Skipping a cluster in which nothing has changed since its last render.

A stamp is a digest of content, never of times. It covers every file of the repository, the fleet's layer, and
gitops-gen itself. If the stamp is unchanged, a render would write nothing, and a check would find what it found before.
"""

from __future__ import annotations

import contextlib
import functools
import hashlib
import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path

import gitops_gen
from gitops_gen.errors import Advice, HostError, Location, Problem
from gitops_gen.fleet.definition import Member
from gitops_gen.support import paths
from gitops_gen.support.cache import read_entry, write_entry
from gitops_gen.support.programs.finder import fingerprint, look_for
from gitops_gen.support.programs.pins import PINS

Contents = dict[str, bytes]  # a digest of each file, by its path


@dataclass(frozen=True)
class Record:
    """What a command found in a cluster whose output was up to date when it ended."""

    warnings: list[Problem]
    shared_ids: dict[str, bool]
    unchecked: list[str]
    tried_git: bool = False  # git was enabled, so a cluster with its own repository has its first commit
    fail_on: str = ""  # review.failOn; empty if even a plan with no changes would have a note
    output: str = ""  # what `output_id` gives for the output


@dataclass(frozen=True)
class Stamp:
    member: Member
    inherited: dict[str, bytes]
    before: Contents  # the repository's files before the render read them

    @classmethod
    def take(cls, member: Member, inherited: dict[str, bytes]) -> Stamp:
        return cls(member, inherited, _contents(member.root))

    def recall(self, topic: str) -> Record | None:
        """Return the record stored under `topic`, or None if there is none or a file has changed since."""
        if not (entry := read_entry(self._file(topic))):
            return None
        digest, record = json.loads(entry)
        if digest != self._digest(self.before):
            return None
        warnings = [Advice(**one | {"at": one["at"] and Location(**one["at"])}) for one in record["warnings"]]
        return Record(**record | {"warnings": warnings})

    def record(self, topic: str, record: Record, written: dict[str, bytes] | None = None) -> None:
        """Store `record` under `topic`, with the digest that the repository should have now.

        The digest comes from the content that was read and `written`, not from the disk, so that an edit made during
        the render does not count as rendered.
        """
        with contextlib.suppress(OSError, HostError):
            after = self.before
            if written:
                found = _contents(self.member.root, skipped=written)
                kept = {name: digest for name, digest in after.items() if name in found} if after else found
                after = kept | {name: _hash(content) for name, content in written.items()}
            write_entry(self._file(topic), json.dumps([self._digest(after), asdict(record)]).encode())

    def _file(self, topic: str) -> Path:
        return paths.cache_dir() / "fleet" / _hash(os.fsencode(f"{topic}:{self.member.root}")).hex()

    def _digest(self, contents: Contents) -> str:
        has_git = (self.member.root / ".git").exists()
        state = [_tool(), fingerprint("helm"), self.inherited, has_git, sorted(contents.items())]
        return _hash(repr(state).encode()).hex()


def output_id(blobs: dict[str, bytes]) -> str:
    """Return one digest of the git blob ids of the files that a plan compares."""
    return _hash(repr(sorted(blobs.items())).encode()).hex()


@functools.cache
def _tool() -> bytes:
    folders = (Path(gitops_gen.__file__).parent, paths.BLUEPRINTS, paths.CHARTS, paths.OVERLAYS)
    kustomize = look_for(PINS["kustomize"])
    state = [kustomize and fingerprint("kustomize"), *(sorted(_contents(folder).items()) for folder in folders)]
    return _hash(repr(state).encode())


def _contents(root: Path, skipped: dict[str, bytes] | None = None) -> Contents:
    found: Contents = {}
    pending = [""] if root.is_dir() else []
    while pending:
        folder = pending.pop()
        for entry in os.scandir(f"{root}/{folder}"):
            name = folder + entry.name
            if entry.name in (".git", "__pycache__") or name in (skipped or ()):
                continue
            if entry.is_dir(follow_symlinks=False):
                pending.append(f"{name}/")
            elif entry.is_file():
                with open(entry.path, "rb", buffering=0) as stream:  # noqa: PTH123
                    found[name] = _hash(stream.readall()) + (b"@" if entry.is_symlink() else b"")
            else:
                found[name] = b""
    return found


def _hash(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()
