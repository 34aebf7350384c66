"""The merge of a newer CI workflow with the user's edits to the workflow that a repository has."""

from __future__ import annotations

from pathlib import Path
from typing import Literal, NamedTuple

from gitops_gen import pipeline
from gitops_gen.errors import InputError, Location, Problem
from gitops_gen.scaffold import first_commit, skeleton
from gitops_gen.support import yamlio
from gitops_gen.support.conflicts import refuse_conflict
from gitops_gen.support.disk import replace_text, writing_to
from gitops_gen.support.programs import git

FILES = {"github": ".github/workflows/gitops-gen.yaml", "gitlab": ".gitlab-ci.yml"}


class Taken(NamedTuple):
    file: Path
    state: Literal["created", "updated", "unchanged", "conflicts"]


def update(root: Path, file: Path | None = None) -> Taken:
    """Merge the newest workflow into the repository's. `file` is the workflow's path, if the user has moved it."""
    build = pipeline.generate(root).build
    if not (name := FILES.get(build.config.keys["review"]["ci"])):
        raise InputError(
            build.config.problem(("review", "ci"), "this repository has no CI", "Set review.ci to github or gitlab.")
        )
    first = git.file_in_first_commit(root, name, first_commit.message(build.config.name))
    return take(file or root / name, skeleton.text_of(build, name), first.decode(errors="replace"))


def original_of(file: Path) -> Path:
    """Return the path of the workflow as gitops-gen last generated it.

    A merge needs this copy to tell the user's edits from the changes of gitops-gen. No git host runs it.
    """
    return file.with_name(f"{file.name}.base")


def take(file: Path, newest: str, first: str = "") -> Taken:
    """Merge `newest` into `file`, and record it as the original for the next merge.

    `first` stands in for a missing original. With neither, every difference is a conflict.
    """
    original = original_of(file)
    for link in filter(Path.is_symlink, (file, original)):
        raise InputError(Problem("gitops-gen does not write through a symbolic link", Location(str(link))))
    data = yamlio.read_bytes(file, str(file)) if file.exists() else None
    refuse_conflict(data or b"", str(file))
    own, base = (
        yamlio.decode(data or b"", str(file)),
        yamlio.read_text(original, str(original)) if original.exists() else first,
    )
    merged, has_conflicts = (newest, False) if data is None else git.merged(own, base, newest)
    with writing_to(file.parent, "Fix the cause, and run the command again."):
        file.parent.mkdir(parents=True, exist_ok=True)
        if data is None:
            file.write_text(merged, "utf-8")
        elif merged != own:
            replace_text(file, merged, like=data)
        original.write_text(newest, "utf-8")
    return Taken(
        file,
        "conflicts" if has_conflicts else "created" if data is None else "updated" if merged != own else "unchanged",
    )
