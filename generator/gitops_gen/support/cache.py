"""The cache on disk. Other runs of gitops-gen may use it at the same time, and its entries may be damaged."""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from gitops_gen.errors import HostError, Problem


def read_entry(path: Path) -> bytes | None:
    """Return what `write_entry` put at `path`, or None if the entry is absent, damaged or written for another name."""
    try:
        seal, _, content = path.read_bytes().partition(b"\n")
    except OSError:
        return None
    return content if seal == _seal(path, content) else None


def write_entry(path: Path, content: bytes) -> None:
    write_atomically(path, _seal(path, content) + b"\n" + content)


def _seal(path: Path, content: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + content).hexdigest().encode()


def write_atomically(path: Path, content: bytes) -> None:
    """Write `content` to `path` so that a reader sees either all of it or the file's previous content."""
    draft = path.with_name(f".new-{os.urandom(8).hex()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise _unwritable(path.parent, error) from None


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Let one process or thread at a time build `path`. The lock is released if its holder dies."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(path.with_name(f"{path.name}.lock"), os.O_RDWR | os.O_CREAT, 0o666)
    except OSError as error:
        raise _unwritable(path.parent, error) from None
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _unwritable(folder: Path, error: OSError) -> HostError:
    message = f"gitops-gen cannot write to {folder}: {error.strerror}"
    return HostError(Problem(message, hint="Set GITOPS_GEN_CACHE to a folder that you can write to."))
