"""Where things are: the bundled data, the cache, and paths inside a user's repository."""

from __future__ import annotations

import os
import posixpath
import re
from pathlib import Path

from gitops_gen.errors import InputError, Location, Problem

CONFIG_FILE = "cluster.yaml"
INHERITED_FILE = "inherited.yaml"
INHERITED_FOLDER = "inherited"
LOCK_FILE = "gitops-gen.lock"
EDITOR_SCHEMA_FILE = "cluster.schema.json"
IMPORTED = "imported"
OWN_BLUEPRINT = "blueprint"
PATCHES = "patches"
VENDORED = "vendored"
WORK_FOLDER = ".gitops-gen"

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the data inside the package; a checkout keeps it at the top.
_DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parents[1]
BLUEPRINTS = _DATA / "blueprints"
CHARTS = _DATA / "charts"
OVERLAYS = _DATA / "overlays"


def cache_dir() -> Path:
    """Return the folder of installed programs, schemas and chart output. The folder may not exist yet."""
    if moved := os.environ.get("GITOPS_GEN_CACHE"):
        return Path(moved).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gitops-gen"


def is_generated(name: str) -> bool:
    """Return whether a render may write, and so delete, the file at this path."""
    return name == EDITOR_SCHEMA_FILE or (
        name.startswith(("rendered/", "charts/", f"{VENDORED}/")) and _is_writable(name)
    )


def is_inherited(name: str) -> bool:
    """Return whether a fleet may write, and so delete, the file at this path."""
    return name == INHERITED_FILE or (name.startswith(f"{INHERITED_FOLDER}/") and _is_writable(name))


def _is_writable(name: str) -> bool:
    """Return whether `name` is the only spelling of its path, on any system, and is no part of git's own folder."""
    is_odd = "\\" in name or "\0" in name or "/.git/" in f"{name}/".lower()
    return stays_below(name) and posixpath.normpath(name) == name and not is_odd


def stays_below(name: str) -> bool:
    """Return whether the path, as it is written, is relative and has no `..`."""
    return not name.startswith("/") and ".." not in name.split("/")


def is_inside(root: Path, name: str | Path) -> bool:
    """Return whether `name` stays below `root`, both as it is written and once symbolic links are followed."""
    try:
        return stays_below(str(name)) and (root / name).resolve().is_relative_to(root.resolve())
    except (OSError, RuntimeError, ValueError):  # a loop of links, or a NUL in the name
        return False


def check_utf8(name: str) -> str:
    """Return `name`, or raise InputError if it is not UTF-8 and so cannot be written into YAML.

    Python reads each byte that is not UTF-8 as a surrogate.
    """
    if not name.isascii() and re.search("[\udc80-\udcff]", name):
        shown = name.encode(errors="surrogateescape").decode(errors="backslashreplace")
        raise InputError(Problem("this path is not UTF-8", Location(shown), hint="Rename the file or its folder."))
    return name


def files_under(root: Path, folder: str | Path) -> list[str]:
    """Return every file below `root/folder`, sorted and relative to `root`.

    Raise InputError for a symbolic link, unless it leads to a file inside `root`.
    """
    if not (root / folder).is_dir():
        return []
    if not is_inside(root, folder):
        hint = "Replace the path with a copy of the folder that it leads to."
        raise InputError(Problem(f"{folder} leads out of the repository", hint=hint))
    top = (root / folder).relative_to(root).as_posix()
    if (root / folder).is_symlink():
        raise _bad_link(top)
    found, pending = [], ["" if top == "." else f"{top}/"]
    while pending:
        prefix = pending.pop()
        for entry in list(os.scandir(root / prefix)):
            name = prefix + entry.name
            if entry.is_symlink() and not (is_inside(root, name) and (root / name).is_file()):
                raise _bad_link(name)
            if entry.is_dir():
                pending.append(f"{name}/")
            elif entry.is_file():
                found.append(name)
    return sorted(found)


def _bad_link(name: str) -> InputError:
    message = f"{name} is a symbolic link that does not lead to a file of this repository"
    return InputError(Problem(message, hint="Replace the link with a copy of its target."))


def find_repository(folder: Path | None) -> Path:
    """Return `folder` if it is given, or else the repository around the current folder.

    Raise InputError if no cluster.yaml is found there.
    """
    here = Path.cwd()
    for candidate in [folder] if folder else [here, *here.parents]:
        if (candidate / CONFIG_FILE).is_file():
            return candidate.absolute()
    where = f"in {folder}" if folder else "in this folder or above it"
    raise InputError(
        Problem(
            f"there is no {CONFIG_FILE} {where}",
            hint="Name a cluster's repository, or create one with: gitops-gen new-cluster NAME",
        )
    )
