"""The folder that a new repository goes in, and what git already says about it."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gitops_gen.engines import CONTROLLERS
from gitops_gen.errors import InputError, Problem
from gitops_gen.spec import Config
from gitops_gen.spec.git_names import as_ssh_url, branch_named
from gitops_gen.spec.layers.settings import Setting
from gitops_gen.support import paths
from gitops_gen.support.programs import git
from gitops_gen.support.urls import has_credential, is_url
from gitops_gen.support.yamlio import Node


class Site(NamedTuple):
    root: Path
    top: Path | None  # the top of the git repository around `root`, which may be a fresh clone at `root`
    work_tree: Path | None  # the same as `top`, but None if gitops-gen is to make the first commit


def inspect(root: Path) -> Site:
    if root.exists() and not root.is_dir():
        raise InputError(Problem(f"{root} is a file", hint="Choose another folder with --output."))
    if root.exists() and (held := sorted(entry.name for entry in root.iterdir() if entry.name != ".git")):
        is_ours = "cluster.yaml" in held
        hint = (
            "To update the repository in this folder, run: gitops-gen render"
            if is_ours
            else "Choose a new or empty folder with --output."
        )
        raise InputError(Problem(f"{root} is not empty: it holds {held[0]}", hint=hint))
    top = git.tracking_tree(root) if shutil.which("git") else None  # With --no-git, git need not be installed.
    is_fresh_clone = top == root.resolve() and not git.has_commits(root)
    return Site(root, top, None if is_fresh_clone else top)


def derived_settings(site: Site, written: Node) -> Iterator[Setting]:
    """Yield the `gitops.path`, `repoURL` and `revision` that git implies, where the user has not set them."""
    if site.top is None:
        return
    path = site.root.resolve().relative_to(site.top).as_posix()
    if path != "." and not written.text_at("gitops", "path"):
        yield Setting.of("gitops.path", paths.check_utf8(path), "git")
    url = as_ssh_url(git.origin(site.top))
    controller = CONTROLLERS.get(written.text_at("gitops", "engine").lower())
    lacks_key = controller and controller.needs_key_for_ssh and not written.text_at("gitops", "secretRef")
    is_usable = (is_url(url, "https", "http") or (is_url(url, "ssh") and not lacks_key)) and not has_credential(url)
    if is_usable and not written.text_at("gitops", "repoURL"):
        yield Setting.of("gitops.repoURL", url, "git's origin")
    trunk = git.trunk(site.top) if site.work_tree and not written.text_at("gitops", "revision") else ""
    if trunk not in ("", "main"):
        yield Setting.of("gitops.revision", trunk if branch_named(trunk) == trunk else f"refs/heads/{trunk}", "git")


def branch_for(config: Config) -> str:
    """Return the branch of the first commit, which is the branch that the engine will follow."""
    return branch_named(config.keys["gitops"]["revision"]) or "main"
