"""`doctor`: which programs and schemas this machine would use."""

from __future__ import annotations

import os
import shutil
from typing import Literal, NamedTuple

from gitops_gen.errors import GitopsGenError
from gitops_gen.review import schemas
from gitops_gen.support import programs
from gitops_gen.support.paths import cache_dir
from gitops_gen.support.programs import platforms
from gitops_gen.support.programs.finder import look_for, version_of
from gitops_gen.support.programs.installer import lack_of_build, source
from gitops_gen.support.programs.pins import CHANNEL, PINS, Pin


class Diagnosis(NamedTuple):
    state: Literal["ok", "later", "missing", "problem", "unknown"]
    subject: str
    detail: str


def examine(*, install: bool = False) -> list[Diagnosis]:
    return [_git(), _cache(), *(_program(pin, install) for pin in PINS.values()), _schemas()]


def _git() -> Diagnosis:
    if not (path := shutil.which("git")):
        return Diagnosis("problem", "git", "git is not on PATH. Install it, because new-cluster and plan need it.")
    try:
        return Diagnosis("ok", "git", f"{programs.run([path, '--version']).stdout.decode().split()[2]}, {path}")
    except (GitopsGenError, IndexError):
        return Diagnosis("problem", "git", f"{path} does not run.")


def _cache() -> Diagnosis:
    folder = cache_dir()
    nearest = next(above for above in (folder, *folder.parents) if above.exists())
    if nearest.is_dir() and os.access(nearest, os.W_OK):
        return Diagnosis("ok", "cache", str(folder))
    return Diagnosis(
        "problem", "cache", f"gitops-gen cannot write to {folder}. Set GITOPS_GEN_CACHE to a writable folder."
    )


def _program(pin: Pin, install: bool) -> Diagnosis:
    try:
        if install:
            programs.find(pin.name)
        found = look_for(pin)
    except GitopsGenError as error:
        message, _, hint = str(error).partition("\n")
        return Diagnosis("problem", pin.name, " ".join([f"{message}.", *hint.split()]))
    if not found and (lack := lack_of_build(pin)):
        return Diagnosis("missing", pin.name, f"{lack.message}, so verify cannot run. {lack.hint}")
    if not found and (here := platforms.current()) not in pin.platforms:
        return Diagnosis(
            "missing",
            pin.name,
            f"{CHANNEL} may have no build for {here}. To try anyway, run: gitops-gen doctor --install",
        )
    if not found:
        return Diagnosis("later", pin.name, f"{pin.version} will be installed from {source()} on first use.")
    if not (version := version_of(pin, found.path)):
        return Diagnosis("problem", pin.name, f"{found.path} does not run.")
    return Diagnosis("ok", pin.name, f"{version}, {found.path} ({found.source})")


def _schemas() -> Diagnosis:
    try:
        count = len(schemas.available_crds())
    except GitopsGenError as error:
        return Diagnosis("problem", "schemas", error.problems[0].message)
    if not count:
        return Diagnosis(
            "later", "schemas", "No CRDs are cached yet, and validate needs them. Run: gitops-gen schemas pull"
        )
    return Diagnosis("ok", "schemas", f"{count} CRDs")
