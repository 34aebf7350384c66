"""The changes that would make the disk match a render, and the hand edits that they would overwrite."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from gitops_gen.errors import InputError, Location, Problem
from gitops_gen.support import paths
from gitops_gen.support.conflicts import conflict_line
from gitops_gen.support.digests import as_text, digest

JOURNAL = f"{paths.WORK_FOLDER}/journal.json"

Digests = dict[str, set[str]]  # by path: the digest of every content that gitops-gen may have left there


@dataclass
class Changes:
    write: dict[str, bytes] = field(default_factory=dict)
    delete: list[str] = field(default_factory=list)
    added: set[str] = field(default_factory=set)  # the paths in `write` that do not exist yet
    # The paths in `write` and `delete` whose content gitops-gen did not write.
    edited: list[str] = field(default_factory=list)
    known: Digests = field(default_factory=dict)
    # The paths in `edited` that have a merge conflict, with its line.
    conflicts: dict[str, int] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.write or self.delete)

    def hand_edits(self) -> list[Problem]:
        problems = [
            Problem("this file has a merge conflict", Location(name, self.conflicts[name]))
            if name in self.conflicts
            else Problem(
                "this file was edited by hand"
                if name in self.known
                else "gitops-gen generates a file at this path, but did not write the file that is there",
                Location(name),
            )
            for name in self.edited
        ]
        hint = "Move what you want to keep to cluster.yaml or patches/, and then run: gitops-gen render --force"
        return [*problems, Problem("a render would overwrite or delete these files", hint=hint)] if problems else []

    def differences(self) -> list[Problem]:
        return [*self.hand_edits(), *self._staleness()]

    def _staleness(self) -> list[Problem]:
        states = {name: "missing" if name in self.added else "out of date" for name in self.write}
        states |= dict.fromkeys(self.delete, "no longer generated")
        problems = [
            Problem(f"this file is {state}", Location(name))
            for name, state in sorted(states.items())
            if name not in self.edited
        ]
        return [*problems, Problem("the output is not up to date", hint="Run: gitops-gen render")] if problems else []


def compare(root: Path, files: dict[str, bytes], recorded: dict[str, str], spared: Iterable[str] = ()) -> Changes:
    """Return the changes that make `root` hold `files`.

    `recorded` has the digests that the lock recorded for the last render. Nothing below a `spared` folder is deleted.
    """
    known = known_digests(root, recorded)
    changes = Changes(known=known)
    prefixes = tuple(f"{folder}/" for folder in spared)
    ours = (name for name in known if name in recorded or paths.is_generated(name))
    names = sorted(files.keys() | {name for name in ours if not name.startswith(prefixes)})
    _refuse_links(root, [*names, JOURNAL])
    for name in names:
        found, wanted = _read(root, name), files.get(name)
        if found == wanted or (found is not None and wanted is not None and digest(found) == digest(wanted)):
            continue
        if wanted is None:
            changes.delete.append(name)
        else:
            changes.write[name] = wanted
        if found is None:
            changes.added.add(name)
        elif name != paths.LOCK_FILE and known.get(name, set()).isdisjoint(map(digest, (found, as_text(found)))):
            changes.edited.append(name)
            if line := conflict_line(found):
                changes.conflicts[name] = line
    return changes


def known_digests(root: Path, recorded: dict[str, str]) -> Digests:
    """Return the digests that the lock recorded, and those of the files that an interrupted render may have written."""
    known = _journal(root)
    for name, recorded_digest in recorded.items():
        known.setdefault(name, set()).add(recorded_digest)
    return known


def _read(root: Path, name: str) -> bytes | None:
    try:
        with open(f"{root}/{name}", "rb", opener=_without_following) as stream:
            return stream.read()
    except FileNotFoundError:
        return None
    except (IsADirectoryError, NotADirectoryError):
        message = "gitops-gen cannot write this file, because the path is a folder or one of its parents is a file"
        raise InputError(Problem(message, Location(name), hint="Move that folder or file elsewhere.")) from None
    except OSError:
        if (root / name).is_symlink():
            raise _link(name) from None
        raise


def _without_following(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_NOFOLLOW | os.O_NONBLOCK)


def _refuse_links(root: Path, names: list[str]) -> None:
    folders = {name.rpartition("/")[0] for name in names}
    while folders := folders - {""}:
        for folder in sorted(folders):
            if (root / folder).is_symlink():
                raise _link(folder)
        folders = {folder.rpartition("/")[0] for folder in folders}


def _link(name: str) -> InputError:
    return InputError(
        Problem("gitops-gen does not write through a symbolic link", Location(name), hint="Remove the link.")
    )


def _journal(root: Path) -> Digests:
    """Return the digests of what an interrupted render was about to write, and of what was there before it."""
    try:
        entries = json.loads((root / JOURNAL).read_bytes())
        return {
            name: set(digests)
            for name, digests in entries.items()
            if paths.is_generated(name) or paths.is_inherited(name)
        }
    except (FileNotFoundError, NotADirectoryError, AttributeError, TypeError, ValueError):
        return {}
