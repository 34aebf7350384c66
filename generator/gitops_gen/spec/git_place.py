"""The check that gitops.path names the cluster's folder. In a copied folder, the key still names the original."""

from __future__ import annotations

import posixpath
from pathlib import Path

from gitops_gen.errors import Problem
from gitops_gen.spec.config import Config
from gitops_gen.spec.git_names import normal_address
from gitops_gen.support import paths
from gitops_gen.support.programs import git


def misplaced(root: Path, config: Config, *, in_fleet: bool = False) -> list[Problem]:
    """Return a warning if gitops.path is not the path of `root` in its git repository.

    `root` is the cluster's real folder. `config.root` may be a temporary copy of it.
    """
    path = posixpath.normpath(config.keys["gitops"]["path"])
    in_fleet = in_fleet or (root / paths.INHERITED_FILE).exists()
    # A fleet's output may lie in one work tree and be pushed to others.
    if (in_fleet and path == ".") or not (top := git.work_tree_if_known(root)):
        return []
    place = root.resolve().relative_to(top).as_posix()
    is_taken = (top / path / paths.CONFIG_FILE).is_file()
    if place == path or (in_fleet and not (is_taken or _syncs_from(top, config))):
        return []
    if not git.tracking_tree(root):
        return []
    message = f"this is {path}, but the folder is at {place} in its git repository"
    if config.keys["gitops"]["engine"] != "none":
        synced = "another cluster's files" if is_taken else "a folder that does not hold its files"
        message += f", so {config.name} would sync {synced}"
    hint = f"Set gitops.path to {place}, then run: gitops-gen render"
    if in_fleet:
        hint = "Correct or remove gitops.path wherever you set it, then run: gitops-gen fleet render"
    return [config.advice(("gitops", "path"), message, hint)]


def _syncs_from(top: Path, config: Config) -> bool:
    url = normal_address(config.keys["gitops"]["repoURL"] or "")
    return bool(url) and url == normal_address(git.origin(top))
