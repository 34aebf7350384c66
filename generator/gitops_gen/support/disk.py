"""Writing to the disk, with errors that name the folder. The system's own error for a full disk names no file."""

from __future__ import annotations

import contextlib
import errno
import json
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from gitops_gen.errors import HostError, Problem

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_OTHER_FOLDER = "Make room in the temporary folder, or set TMPDIR to another folder, and run the command again."


@contextlib.contextmanager
def writing_to(folder: Path, hint: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"gitops-gen cannot write to {folder}: {error.strerror or error}"
        raise HostError(Problem(message, hint=hint)) from None


@contextlib.contextmanager
def temporary_folder(prefix: str = "gitops-gen-") -> Iterator[str]:
    """Yield a folder that is removed afterwards.

    Any write that runs out of room meanwhile is reported as a write to the temporary folder.
    """
    try:
        top = Path(tempfile.gettempdir())
    except OSError as error:
        message = f"gitops-gen cannot create a temporary folder: {error.strerror}"
        raise HostError(Problem(message, hint=_OTHER_FOLDER)) from None
    with writing_to(top, _OTHER_FOLDER):
        folder = tempfile.TemporaryDirectory(prefix=prefix)
    with folder as name:
        try:
            yield name
        except OSError as error:
            if error.errno not in _NO_ROOM:
                raise
            message = f"gitops-gen cannot write to {top}: {error.strerror}"
            raise HostError(Problem(message, hint=_OTHER_FOLDER)) from None


def replace_text(file: Path, text: str, like: bytes) -> None:
    """Replace the file's text atomically, keeping the encoding and line ends of `like`, its previous content."""
    target = file.resolve()
    draft, encoding = target.with_name(f".{target.name}.new"), json.detect_encoding(like)
    with writing_to(target.parent, f"The file {file.name} was not changed."):
        try:
            draft.write_text(text, encoding, newline="\r\n" if "\r\n" in like.decode(encoding) else "\n")
            shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
