"""`controlPlane.patches`: the user's patches for static pods, as the files of a kubeadm patches directory."""

from __future__ import annotations

from collections import Counter

from gitops_gen import yamlio
from gitops_gen.config import Config
from gitops_gen.errors import raise_if_any
from gitops_gen.static_pods.rules import problems_of
from gitops_gen.static_pods.sources import read_patches

__all__ = ["kubeadm_files"]


def kubeadm_files(config: Config) -> dict[str, str]:
    """File names and contents. kubeadm applies them in the order of their names; 000 is for ours."""
    patches, problems = read_patches(config)
    raise_if_any([*problems, *(problem for patch in patches for problem in problems_of(patch, config))])
    counts: Counter[str] = Counter()
    files = {}
    for patch in patches:
        counts[patch.target] += 1
        files[f"{patch.target}{counts[patch.target]:03}+{patch.type}.yaml"] = yamlio.dump(patch.node.plain())
    return files
