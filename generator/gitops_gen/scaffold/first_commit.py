"""A repository's first commit, which takes what gitops-gen wrote and the inputs that it was rendered from."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from gitops_gen.blueprint import Blueprint
from gitops_gen.model.generated import Generated
from gitops_gen.render import inputs
from gitops_gen.scaffold import place
from gitops_gen.support import paths
from gitops_gen.support.programs.git_commit import first_commit

_CHART_SETTINGS = (".helmignore", ".gitignore", ".gitattributes")


def make(root: Path, generated: Generated, copied: Iterable[str] = ()) -> None:
    """Make the first commit. Any other file in the folder, such as a kubeconfig, stays out of it.

    `copied` are the user's files that gitops-gen copied into the folder.
    """
    config = generated.build.config
    # A global ignore file must not drop the lock or a chart.
    ours = {paths.CONFIG_FILE, paths.INHERITED_FILE, *_skeleton(Blueprint.bundled())}
    ours |= {name for name in generated.files if not paths.is_inherited(name)}
    copies = (name for name in (*copied, *generated.files) if "/." not in name or name.endswith(_CHART_SETTINGS))
    theirs = {*inputs.files_read(generated.build), *_skeleton(config.blueprint), *copies} - ours
    always, unless_ignored = (sorted(name for name in names if (root / name).is_file()) for names in (ours, theirs))
    first_commit(root, place.branch_for(config), message(config.name), always, unless_ignored)


def message(cluster: str) -> str:
    return f"Create the cluster {cluster}"


def _skeleton(blueprint: Blueprint) -> list[str]:
    return [name.removeprefix("skeleton/") for name in blueprint.under("skeleton")]
