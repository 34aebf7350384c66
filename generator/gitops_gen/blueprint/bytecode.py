"""A cache of compiled templates between runs. Compiling them takes half the time of one render."""

from __future__ import annotations

import contextlib
import functools
import hashlib
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket

from gitops_gen.errors import HostError
from gitops_gen.support.cache import read_entry, write_entry
from gitops_gen.support.paths import cache_dir


class CompiledTemplates(jinja2.BytecodeCache):
    """Jinja's bytecode cache on disk. An entry's name is a hash of the template's text and name, and of the engine."""

    def __init__(self) -> None:
        # The folder is looked up now, because the skeleton changes the working directory later.
        self._folder = cache_dir() / "templates"

    def load_bytecode(self, bucket: Bucket) -> None:
        if content := read_entry(self._folder / _name(bucket)):
            bucket.bytecode_from_string(content)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with contextlib.suppress(HostError):
            write_entry(self._folder / _name(bucket), bucket.bytecode_to_string())


def _name(bucket: Bucket) -> str:
    key = f"{_engine()} {type(bucket.environment).__name__} {bucket.key} {bucket.checksum}"
    return hashlib.sha256(key.encode()).hexdigest()


@functools.cache
def _engine() -> str:
    code = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return f"{jinja2.__version__} {hashlib.sha256(code).hexdigest()}"
