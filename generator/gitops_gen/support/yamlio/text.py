"""A file's bytes, and its text where that is needed: to run a template, to edit a file or to explain an error."""

from __future__ import annotations

import io
import json
from pathlib import Path

from gitops_gen.errors import HostError, InputError, Location, Problem
from gitops_gen.support.conflicts import refuse_conflict
from gitops_gen.support.yamlio.limits import MAX_FILE_BYTES


def read_bytes(path: Path, name: str) -> bytes:
    """Return the content of `path`, which messages call `name`."""
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        raise InputError(Problem("there is no such file", Location(name))) from None
    except OSError as error:
        raise HostError(Problem(f"gitops-gen cannot read this file: {error.strerror}", Location(name))) from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(Problem(f"this file is over the limit of {MAX_FILE_BYTES >> 20} MiB", Location(name)))
    refuse_conflict(data, name)
    return data


def read_text(path: Path, name: str) -> str:
    return decode(read_bytes(path, name), name)


def decode(data: bytes, name: str) -> str:
    """Return the text of the file called `name`, with LF line ends. JSON and YAML have the same encodings."""
    try:
        return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data)).read()
    except UnicodeDecodeError as error:
        raise InputError(not_text(Location(name, data.count(b"\n", 0, error.start) + 1))) from None


def not_text(at: Location) -> Problem:
    return Problem("this file is not UTF-8 text", at, hint="Save the file as UTF-8.")
