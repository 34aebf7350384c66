"""Writing all of a render or none of it.

Every new file is staged first, so a full disk changes nothing. A journal then records each content
that a path may have, and only then are files renamed into place, the lock last. After an error they are
renamed back. After a kill, the journal tells the next render that none of them is a hand edit.
"""

from __future__ import annotations

import contextlib
import fcntl
import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from gitops_gen.errors import HostError, InputError, Problem
from gitops_gen.render.files.compare import JOURNAL, Changes
from gitops_gen.support import paths
from gitops_gen.support.digests import digest
from gitops_gen.support.disk import writing_to

BACKUPS = f"{paths.WORK_FOLDER}/overwritten"
_NOTHING_CHANGED = "Nothing was changed. Fix the cause, and run the command again."


@contextlib.contextmanager
def exclusive(root: Path) -> Iterator[os.stat_result]:
    """Lock the folder, so that other commands wait until this one is done. Yield the locked folder's stat result."""
    descriptor = os.open(root, os.O_RDONLY)
    try:
        with contextlib.suppress(OSError):  # some network file systems have no locks
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield os.fstat(descriptor)
    finally:
        os.close(descriptor)


@contextlib.contextmanager
def new_folder(root: Path) -> Iterator[Path]:
    """Yield an empty folder to fill, and then rename it to `root`. Files that a killed run left in it are removed."""
    draft = root.with_name(f".{root.name}{paths.WORK_FOLDER}")
    with writing_to(root, _NOTHING_CHANGED), _claimed(draft):
        try:
            if root.exists():
                raise InputError(Problem(f"another run created {root} while this one was working"))
            for entry in draft.iterdir():
                _remove(entry)
            yield draft
            draft.rename(root)
        except BaseException:
            shutil.rmtree(draft, ignore_errors=True)
            raise


@contextlib.contextmanager
def _claimed(draft: Path) -> Iterator[None]:
    """Create and lock the folder `draft`. If the run that held it has renamed or removed it, create it again."""
    if draft.is_symlink():
        draft.unlink()
    while True:
        draft.mkdir(parents=True, exist_ok=True)
        with contextlib.ExitStack() as stack:
            try:
                is_still_there = os.path.samestat(stack.enter_context(exclusive(draft)), draft.stat())
            except FileNotFoundError:
                continue
            if is_still_there:
                yield
                return


def write_new(folder: Path, files: dict[str, bytes]) -> None:
    """Write `files` into a new folder. It holds nothing that could be lost, so no journal is kept."""
    for parent in sorted({name.rpartition("/")[0] for name in files}):
        (folder / parent).mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        _create(f"{folder}/{name}", content, executable=name.endswith(".sh"))


def write(root: Path, changes: Changes) -> Path | None:
    """Make the changes. If they overwrite hand edits, return the folder that holds copies of the edited files."""
    stage = root / paths.WORK_FOLDER / "stage"
    try:
        _remove(stage)
        backup = _back_up(root, changes.edited) if changes.edited else None
        if changes:
            _swap(root, stage, changes)
    except OSError as error:
        with contextlib.suppress(OSError):
            _remove(stage)
            stage.parent.rmdir()
        raise HostError(
            Problem(f"gitops-gen cannot write to {root}: {error.strerror}", hint=_NOTHING_CHANGED)
        ) from None
    with contextlib.suppress(OSError):  # leftovers do no harm, and the next render removes them
        _remove_empty_folders(root, changes.delete)
        _remove(stage)
        (root / JOURNAL).unlink(missing_ok=True)
        stage.parent.rmdir()
    return backup


def _swap(root: Path, stage: Path, changes: Changes) -> None:
    stage.mkdir(parents=True)
    names = sorted([*changes.delete, *changes.write], key=_inputs_first_and_lock_last)
    for number, name in enumerate(names):
        if name in changes.write:
            _create(f"{stage}/{number}", changes.write[name], executable=name.endswith(".sh"))
    journal = {name: sorted(digests) for name, digests in changes.known.items()}
    for name, content in changes.write.items():
        journal.setdefault(name, []).append(digest(content))
    _create(f"{stage}/journal", json.dumps(journal).encode())
    (stage / "journal").replace(root / JOURNAL)
    done: list[tuple[int, str]] = []
    try:
        for folder in sorted({name.rpartition("/")[0] for name in changes.added}):
            (root / folder).mkdir(parents=True, exist_ok=True)
        for number, name in enumerate(names):
            if name not in changes.added:
                shutil.copy2(root / name, f"{stage}/{number}.old")
            done.append((number, name))
            if name in changes.write:
                os.replace(f"{stage}/{number}", f"{root}/{name}")  # noqa: PTH105
            else:
                (root / name).unlink()
    except BaseException:
        _undo(root, stage, done, changes)
        raise


def _inputs_first_and_lock_last(name: str) -> tuple[bool, bool]:
    return name == paths.LOCK_FILE, paths.is_generated(name)


def _undo(root: Path, stage: Path, done: list[tuple[int, str]], changes: Changes) -> None:
    for number, name in reversed(done):
        with contextlib.suppress(OSError):  # the journal stays, and covers whatever cannot be put back
            if name in changes.added:
                (root / name).unlink()
            else:
                (stage / f"{number}.old").replace(root / name)
    _remove_empty_folders(root, sorted(changes.added))


def _create(path: str, content: bytes, *, executable: bool = False) -> None:
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o777 if executable else 0o666)
    try:
        while content:
            content = content[os.write(descriptor, content) :]
    finally:
        os.close(descriptor)


def _back_up(root: Path, names: list[str]) -> Path:
    number = 1
    while os.path.lexists(folder := root / f"{BACKUPS}-{number}"):
        number += 1
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(root / name, folder / name)
    return folder


def _remove(path: Path) -> None:
    if path.is_symlink() or path.is_file():
        path.unlink()
    elif path.exists():
        shutil.rmtree(path)


def _remove_empty_folders(root: Path, names: list[str]) -> None:
    folders = {folder for name in names for folder in Path(name).parents[:-1]}
    for folder in sorted(folders, reverse=True):
        with contextlib.suppress(OSError):
            (root / folder).rmdir()
