"""How alike the settings of two clusters' folders are, apart from their names and places."""

from __future__ import annotations

import contextlib
import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from gitops_gen.errors import InputError
from gitops_gen.support import paths, yamlio

INPUTS = (paths.INHERITED_FILE, paths.CONFIG_FILE)  # a later file overrides an earlier one


class Settings(NamedTuple):
    name: str
    path: str  # gitops.path
    others: frozenset[tuple[str, str]]  # each key with its value

    @classmethod
    def of(cls, files: dict[str, bytes]) -> Settings:
        values: dict[str, str] = {}
        for name in INPUTS:
            with contextlib.suppress(InputError):  # that cluster's own render reports the error
                values.update(_leaves(yamlio.load(files.get(name, b"")) or {}, ""))
        name, path = values.pop(".name", ""), posixpath.normpath(values.pop(".gitops.path", "."))
        return cls(name, path, frozenset(item for item in values.items() if item[0] not in (".apiVersion", ".kind")))

    @classmethod
    def on_disk(cls, root: Path) -> Settings:
        return cls.of({name: (root / name).read_bytes() for name in INPUTS if (root / name).is_file()})

    def likeness(self, other: Settings) -> float:
        """Return how alike the settings are, from 0 (no setting in common) to 1 (all equal)."""
        total = len(self.others) + len(other.others)
        return 2 * len(self.others & other.others) / total if total else 1.0


def _leaves(data: Any, key: str) -> Iterator[tuple[str, str]]:
    if isinstance(data, dict | list):
        for step, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _leaves(value, f"{key}.{step}")
    else:
        yield key, str(data)
