"""Finding a program: by its environment variable, then on PATH, then in the cache, and last by installing it.

Versions of Helm and of Kustomize differ in what they render, so a copy on PATH counts only if it is the pinned version.
"""

from __future__ import annotations

import contextlib
import functools
import hashlib
import logging
import os
import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from gitops_gen.errors import Advice, HostError, Problem
from gitops_gen.support.cache import read_entry, write_entry
from gitops_gen.support.kube.version import Version
from gitops_gen.support.paths import cache_dir
from gitops_gen.support.programs.installer import install, installed
from gitops_gen.support.programs.pins import PINS, Pin
from gitops_gen.support.programs.process import run


class FoundProgram(NamedTuple):
    path: Path
    source: Literal["setting", "PATH", "cache"]


def find(name: str) -> Path:
    """Return the path of the program `name`, and install it first if this machine has no suitable copy."""
    return provide(PINS[name])


def fingerprint(name: str) -> str:
    """Return text that changes when `find(name)` would give another program."""
    return _file_key(find(name))


def provide(pin: Pin) -> Path:
    return _provide(pin, os.environ.get(pin.setting), os.environ.get("PATH"), cache_dir())


@functools.cache
def _provide(pin: Pin, *_what_the_answer_depends_on: object) -> Path:
    if found := look_for(pin):
        return found.path
    try:
        return _install(pin)
    except HostError as error:
        if not (other := _on_path(pin, pin.accepts)):
            raise
        message = f"{error.problems[0].message}\n{_substitute(pin, other)}"
        logging.getLogger("gitops_gen").warning("%s; to choose that copy, set %s to its path", message, pin.setting)
        return other


def _install(pin: Pin) -> Path:
    if not _runs(pin, program := install(pin, functools.partial(_runs, pin))):
        hint = f"Put {pin.name} {pin.version} on PATH, or set {pin.setting} to its path."
        raise HostError(Problem(f"{program} does not run on this machine", hint=hint))
    return program


def substitutes() -> Iterator[Advice]:
    """Yield a warning for each environment variable that names a Helm or Kustomize other than the pinned version."""
    for pin in PINS.values():
        chosen = pin.shapes_output and shutil.which(os.environ.get(pin.setting, ""))
        if chosen and version_of(pin, Path(chosen).absolute()) != Version.parse(pin.version):
            hint = f"To render with the pinned version, unset {pin.setting}."
            yield Advice(_substitute(pin, Path(chosen).absolute()), hint=hint)


def _substitute(pin: Pin, path: Path) -> str:
    version = version_of(pin, path) or "of an unknown version"
    return f"this run uses {pin.name} {version} at {path}, which may render differently from v{pin.version}"


def look_for(pin: Pin) -> FoundProgram | None:
    """Return the copy of the program that would be used, or None. Nothing is installed."""
    if setting := os.environ.get(pin.setting):
        if not (program := shutil.which(setting)):
            message = f"{pin.setting} is {setting}, which is not a program"
            raise HostError(Problem(message, hint=f"Set {pin.setting} to the path of {pin.name}, or unset it."))
        return FoundProgram(Path(program).absolute(), "setting")
    will_do = (lambda version: version == Version.parse(pin.version)) if pin.shapes_output else pin.accepts
    if on_path := _on_path(pin, will_do):
        return FoundProgram(on_path, "PATH")
    cached = installed(pin)
    return FoundProgram(cached, "cache") if cached and _runs(pin, cached) else None


def _on_path(pin: Pin, will_do: Callable[[Version | None], bool]) -> Path | None:
    # A relative entry would run whatever the repository under review holds by that name.
    for folder in filter(os.path.isabs, os.get_exec_path()):
        if (found := shutil.which(pin.name, path=folder)) and will_do(version_of(pin, Path(found))):
            return Path(found)
    return None


def version_of(pin: Pin, path: Path) -> Version | None:
    return _version_in(_answer(pin, path) or b"")


def _runs(pin: Pin, path: Path) -> bool:
    return _answer(pin, path) is not None


def _answer(pin: Pin, path: Path) -> bytes | None:
    """Return what the program prints when asked for its version, or None if it does not run.

    The answer is cached by the program's path, size and modification time.
    """
    note = cache_dir() / "versions" / f"{pin.name}-{_file_key(path)}"
    if (noted := read_entry(note)) is not None:
        return noted
    try:
        answer = run([path, *pin.version_args], timeout=60)
    except HostError:
        return None
    if answer.returncode or not answer.stdout:
        return None
    with contextlib.suppress(HostError):  # a read-only cache only costs time
        write_entry(note, answer.stdout)
    return answer.stdout


def _file_key(path: Path) -> str:
    status = path.stat()
    return hashlib.sha256(os.fsencode(f"{path}\0{status.st_size}\0{status.st_mtime_ns}")).hexdigest()[:24]


def _version_in(output: bytes) -> Version | None:
    match = re.search(rb"(\d+)\.(\d+)\.(\d+)", output)
    return Version(*map(int, match.groups())) if match else None
