"""The one CI workflow of a fleet whose file and clusters are in one git repository."""

from __future__ import annotations

import re
from pathlib import Path

from gitops_gen.blueprint import Blueprint
from gitops_gen.errors import InputError, Problem
from gitops_gen.fleet.definition import Fleet
from gitops_gen.scaffold.workflow import Taken, original_of, take
from gitops_gen.support import paths
from gitops_gen.support.programs import git

# The top kustomization lists only the clusters that are still in the fleet, so the first has the newest install.sh.
_FIRST_CLUSTER = r"""$(sed -n 's|^ *- "*\([^/]*\)/.*|\1|p' "$OUTPUT/kustomization.yaml" | head -n 1)"""
_INSTALL = f'sh "$OUTPUT/{_FIRST_CLUSTER}/rendered/ci/install.sh"'


def update(fleet: Fleet) -> Taken:
    top, file = git.tracking_tree(fleet.output), fleet.file.resolve()
    if not (top and file.is_relative_to(top) and any(not member.has_own_repository for member in fleet.members)):
        message = "the fleet file and its clusters are not in one git repository"
        raise InputError(Problem(message, hint="In each cluster's own repository, run: gitops-gen workflow"))
    host = (fleet.defaults.text_at("review", "ci").lower() if fleet.defaults else "") or "github"
    if host not in ("github", "gitlab"):
        raise InputError(
            fleet.top.problem(
                "this fleet names no CI host to write a workflow for",
                "Set this key to github or gitlab.",
                ("defaults", "review", "ci"),
            )
        )
    places = {
        key: paths.check_utf8(f"./{path.relative_to(top)}")
        for key, path in (("file", file), ("output", fleet.output.resolve()))
    }
    name = re.sub(r"[^A-Za-z0-9]+", "-", str(file.relative_to(top).with_suffix(""))).strip("-")[-60:] or "fleet"
    target = top / (f".github/workflows/gitops-gen-{name}.yaml" if host == "github" else ".gitlab-ci.yml")
    own_name = top / f"gitops-gen-{name}.gitlab-ci.yml"
    if host == "gitlab" and (own_name.exists() or (target.exists() and not _is_of(name, original_of(target)))):
        target = own_name
    return take(
        target, Blueprint.bundled().text(f"ci/fleet-{host}.yaml.j2", places | {"name": name, "install": _INSTALL})
    )


def _is_of(name: str, original: Path) -> bool:
    return original.is_file() and f"\ngitops-gen-{name}:" in original.read_text(errors="replace")
