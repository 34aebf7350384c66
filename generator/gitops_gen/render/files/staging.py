"""A preview of a repository's inputs with some folders replaced, which leaves the repository untouched."""

from __future__ import annotations

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path

from gitops_gen.render.files.writer import write_new
from gitops_gen.support import paths
from gitops_gen.support.disk import temporary_folder


@contextlib.contextmanager
def staged(root: Path, folders: list[str], files: dict[str, bytes]) -> Iterator[Path]:
    """Yield a repository in which `folders` hold exactly `files`: `root` if it does already, or else a copy of it."""
    present = (name for folder in folders for name in paths.files_under(root, folder))
    if files == {name: (root / name).read_bytes() for name in present}:
        yield root
        return
    with temporary_folder() as name:
        if root.exists():
            skipped = {root / ".git", *(root / folder for folder in folders)}

            def ignored(at: str, names: list[str]) -> list[str]:
                return [one for one in names if Path(at, one) in skipped]

            shutil.copytree(root, name, symlinks=True, ignore=ignored, dirs_exist_ok=True)
        write_new(Path(name), files)
        yield Path(name)
